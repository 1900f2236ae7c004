"""Gazetteers that nobody has to write: from a project's entities, and from embedding neighbours."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from labeling.encoder import Encoder
from labeling.errors import InputError
from labeling.examples import TrainingData
from labeling.patterns.corpus import Gazetteer
from labeling.patterns.tokens import tokenize

_MOST_WORDS = 4000
_MOST_SEEDS = 400
_MOST_NEIGHBOURS = 10
_SAME_TYPE = 0.75
_ALIKE = 0.6


def validated(content: object) -> dict[str, tuple[str, ...]]:
    """A gazetteer from what a JSON or YAML file held."""
    if not isinstance(content, Mapping):
        raise InputError('a gazetteer maps types to lists of terms, as in {"device": ["phone"]}')
    for name, terms in content.items():
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"a gazetteer type needs a name in text, and {name!r} is none")
        if not isinstance(terms, list) or not terms:
            raise InputError(
                f"the gazetteer type {name!r} needs a list of terms, not {terms!r:.60}"
            )
        for term in terms:
            if not isinstance(term, str) or not tokenize(term):
                raise InputError(
                    f"the gazetteer type {name!r} holds {term!r:.60}, which is no term"
                )
    return {name: tuple(terms) for name, terms in content.items()}


def from_training_data(data: TrainingData) -> dict[str, tuple[str, ...]]:
    """A type for each lookup table and entity, with the synonyms of its terms.

    Synonyms of a value that no type holds make a type of their own.
    """
    types = {name: list(terms) for name, terms in data.lookups.items()}
    for example in data.examples:
        for entity in example.entities:
            span = example.text[entity.start : entity.end]
            types.setdefault(entity.entity, []).extend([span, entity.value])
    held = {name: set(terms) for name, terms in types.items()}
    for value, synonyms in data.synonyms.items():
        for name in [name for name, terms in held.items() if value in terms] or [value]:
            types.setdefault(name, []).extend([value, *synonyms])
    return {name: tuple(dict.fromkeys(terms)) for name, terms in types.items() if terms}


def grow(
    gazetteer: Gazetteer, texts: Iterable[str], seeds: Iterable[str], encoder: Encoder
) -> dict[str, tuple[str, ...]]:
    """Add to each type the words of `texts` that lie nearest its terms, and make new types.

    A word that several `seeds` texts share gives the type `like_WORD`, of it and its neighbours.
    """
    words = _frequent_words(texts, _MOST_WORDS)
    grown = {name: tuple(terms) for name, terms in gazetteer.items()}
    if not words:
        return grown
    vectors = encoder.encode(words)

    def nearest(similarity: np.ndarray, least: float, most: int) -> list[str]:
        best = np.argsort(-similarity, kind="stable")[:most]
        return [words[i] for i in best if similarity[i] >= least]

    for name, terms in grown.items():
        if sample := terms[:_MOST_SEEDS]:
            similarity = (vectors @ encoder.encode(sample).T).max(axis=1)
            added = nearest(similarity, _SAME_TYPE, len(sample) + 2 * _MOST_NEIGHBOURS)
            grown[name] = tuple(dict.fromkeys([*terms, *added]))
    row_of = {word: row for row, word in enumerate(words)}
    for word in _frequent_words(seeds, _MOST_SEEDS):
        if word in row_of:
            alike = nearest(vectors @ vectors[row_of[word]], _ALIKE, _MOST_NEIGHBOURS)
            if len(alike) > 1:
                grown.setdefault(f"like_{word}", tuple(alike))
    return grown


def _frequent_words(texts: Iterable[str], most: int) -> Sequence[str]:
    counts = Counter(token for text in texts for token in dict.fromkeys(tokenize(text)))
    # The embeddings of very short words say little about their meaning.
    words = [word for word, n in counts.most_common() if n > 1 and len(word) > 2 and word.isalpha()]
    return words[:most]
