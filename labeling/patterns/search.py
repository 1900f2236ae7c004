"""Sequential covering: a group of patterns that together match a class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from random import Random

import numpy as np

from labeling.encoder import Encoder
from labeling.models.folds import assign_folds
from labeling.patterns import tree
from labeling.patterns.corpus import Corpus, Gazetteer
from labeling.patterns.evolution import Fitness, Settings, evolve, f_beta
from labeling.patterns.tree import Pattern, factor

_PREFIX_LENGTHS = (4, 5, 6)
_MOST_TERMINALS = 3000
_SHARE_KEPT_BY_MEANING = 0.3


@dataclass(frozen=True)
class Found:
    pattern: Pattern
    held_out_right: int
    held_out_matched: int
    """Of the examples that it was not evolved on and that no earlier pattern matches."""

    def is_unrefuted(self, settings: Settings) -> bool:
        return self.held_out_right >= settings.least_precision * self.held_out_matched

    def holds(self, settings: Settings) -> bool:
        return self.held_out_right > 0 and self.is_unrefuted(settings)


def sample(
    texts: Sequence[str], most_characters: int, seed: int, first: np.ndarray | None = None
) -> np.ndarray:
    """The rows of as many random texts as a search can afford, those flagged `first` first."""
    rows = np.random.default_rng(seed).permutation(len(texts))
    if first is not None:
        rows = rows[np.argsort(~first[rows], kind="stable")]
    return np.sort(rows[np.cumsum([len(texts[row]) for row in rows]) <= most_characters])


def search(
    corpus: Corpus,
    labels: np.ndarray,
    terminals: Sequence[Pattern],
    settings: Settings,
    seed: int = 0,
    *,
    confirmed: np.ndarray | None = None,
    known: Sequence[Pattern] = (),
) -> Iterator[Found]:
    """Patterns for the texts whose label is true, each as it is found.

    Each is evolved without a fresh share of the confirmed texts, and kept if it holds on those and
    raises the group's F1. Labels that are not `confirmed` are guesses: they train but never check.
    `known` patterns come first, on the same terms; no text was used to evolve them.
    """
    rng = Random(seed)
    checkers = np.arange(len(corpus)) if confirmed is None else np.flatnonzero(confirmed)
    hits = {terminal: corpus.hits(terminal) for terminal in terminals}
    positive, everything = corpus.subset(labels), corpus.subset(np.arange(len(corpus)))

    def group_f1(texts: int) -> float:
        return f_beta((texts & positive).bit_count(), texts.bit_count(), positive.bit_count())

    def raises_f1(pattern: Pattern) -> bool:
        return group_f1(covered | corpus.hits(pattern)) > group_f1(covered)

    covered = n_found = failures = 0
    while known and n_found < settings.max_known:
        best = max(known, key=Fitness(corpus, everything & ~covered, positive, settings).of_known)
        known = [pattern for pattern in known if pattern != best]
        ready = _tried(best, corpus, corpus.subset(checkers) & ~covered, positive)
        if ready.holds(settings) and raises_f1(best):
            covered |= corpus.hits(best)
            n_found += 1
            yield ready
    while n_found < settings.max_patterns and failures < settings.patience:
        folds = assign_folds(labels[checkers], settings.held_out_folds, rng.getrandbits(32))
        held_out = corpus.subset(checkers[folds == 0]) & ~covered
        texts = everything & ~covered & ~held_out
        fitness = Fitness(corpus, texts, positive, settings)
        pattern = evolve(fitness, hits, settings, rng)
        found = _checked(pattern, corpus, held_out, positive, settings) if pattern else None
        if found and raises_f1(found.pattern):
            covered |= corpus.hits(found.pattern)
            n_found, failures = n_found + 1, 0
            yield found
        else:
            failures += 1


def _checked(
    pattern: Pattern, corpus: Corpus, held_out: int, positive: int, settings: Settings
) -> Found | None:
    """What holds of the pattern. Each alternative is tried alone, so no bad one rides along."""
    alternatives = pattern.parts if isinstance(pattern, tree.Or) else (pattern,)
    tried = (_tried(part, corpus, held_out, positive) for part in alternatives)
    unrefuted = [found.pattern for found in tried if found.is_unrefuted(settings)]
    if not unrefuted:
        return None
    found = _tried(factor(tree.join(tree.Or, unrefuted)), corpus, held_out, positive)
    return found if found.holds(settings) else None


def _tried(pattern: Pattern, corpus: Corpus, held_out: int, positive: int) -> Found:
    matched = corpus.hits(pattern) & held_out
    return Found(pattern, (matched & positive).bit_count(), matched.bit_count())


def class_terminals(corpus: Corpus, labels: np.ndarray, tagged: bool) -> list[Pattern]:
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


def meaning_terminals(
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
