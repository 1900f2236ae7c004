"""The pieces that patterns are first built from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from labeling.encoder import Encoder
from labeling.patterns import tree
from labeling.patterns.corpus import Corpus, Gazetteer
from labeling.patterns.tree import Pattern

_PREFIX_LENGTHS = (4, 5, 6)
_MOST_TERMINALS = 3000
_SHARE_KEPT_BY_MEANING = 0.3


def of_class(corpus: Corpus, labels: np.ndarray, tagged: bool) -> list[Pattern]:
    """The gazetteer's types, and the unigrams and bigrams that several positive texts share."""
    counts: Counter[Pattern] = Counter()
    for row in np.flatnonzero(labels):
        tokens = corpus.tokens[row]
        tags = corpus.tags[row] if tagged else [None] * len(tokens)
        counts.update(dict.fromkeys(_grams(tokens, tags), 1))
    shared = [gram for gram, count in counts.most_common(_MOST_TERMINALS) if count > 1]
    return [*shared, *map(tree.Type, corpus.gazetteer)]


def _grams(tokens: Sequence[str], tags: Sequence[str | None]) -> Iterator[Pattern]:
    views: list[list[Pattern]] = [
        [tree.Literal(token), tree.Tag(tag)] if tag else [tree.Literal(token)]
        for token, tag in zip(tokens, tags, strict=True)
    ]
    for view in views:
        yield from view
    for left, right in pairwise(views):
        yield from map(tree.Seq, product(left, right))
    # After the literals, so that a prefix that adds no text gives way to its word.
    for token in filter(str.isalnum, tokens):
        yield from (tree.Prefix(token[:n]) for n in _PREFIX_LENGTHS if n <= len(token))


def by_meaning(
    terminals: Sequence[Pattern], gazetteer: Gazetteer, direction: np.ndarray, encoder: Encoder
) -> list[Pattern]:
    """The terminals whose own words lie furthest in the class's direction, and those with none.

    Among thousands of rare words, many occur in a few positive texts by chance alone.
    """
    if not terminals:
        return []
    spelt = [" ".join(_words(terminal, gazetteer)) for terminal in terminals]
    scores = encoder.encode(spelt) @ direction
    least = np.quantile(scores, 1 - _SHARE_KEPT_BY_MEANING)
    return [
        terminal
        for terminal, words, score in zip(terminals, spelt, scores, strict=True)
        if score >= least or not words
    ]


def _words(pattern: Pattern, gazetteer: Gazetteer) -> Iterator[str]:
    for node in tree.nodes(pattern):
        if isinstance(node, tree.Literal):
            yield node.token
        elif isinstance(node, tree.Prefix):
            yield node.start
        elif isinstance(node, tree.Type):
            yield from gazetteer[node.name][:1]
