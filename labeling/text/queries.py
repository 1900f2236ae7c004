"""Texts with what labeling functions ask of them, each worked out once and only when asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from labeling.examples import Entity
from labeling.text import without_accents, words
from labeling.text.entities import EntityFinder
from labeling.text.hashing import count_columns

Entities = Sequence[Sequence[Entity] | None]
"""For each text, what the NLU found in it, or None where it was not asked."""


def plain_words(text: str) -> list[str]:
    return words(without_accents(text))


class Terms:
    """How often each term occurs in each text."""

    def __init__(self, terms_of_texts: Sequence[Sequence[str]]) -> None:
        every = list(chain.from_iterable(terms_of_texts))
        self.vocabulary = list(dict.fromkeys(every))
        self._columns = {term: column for column, term in enumerate(self.vocabulary)}
        columns = np.fromiter(map(self._columns.__getitem__, every), np.int64, len(every))
        self.counts = count_columns(columns, map(len, terms_of_texts), len(self.vocabulary))

    def selector(self, groups: Sequence[Sequence[str]]) -> sparse.csr_array:
        """(vocabulary, groups): which terms each group holds."""
        cells = [
            (self._columns[term], number)
            for number, group in enumerate(groups)
            for term in group
            if term in self._columns
        ]
        places = tuple(np.array(cells, dtype=np.int64).reshape(-1, 2).T)
        shape = (len(self.vocabulary), len(groups))
        return sparse.csr_array((np.ones(len(cells), np.float32), places), shape)

    def counts_of(self, vocabulary: Sequence[str]) -> sparse.csr_array:
        """(texts, vocabulary), for a vocabulary other than its own."""
        return self.counts @ self.selector([(term,) for term in vocabulary])


@dataclass(frozen=True)
class Queries:
    texts: Sequence[str]
    parsed: Entities | None = None
    finder: EntityFinder = field(default_factory=EntityFinder)

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: np.ndarray) -> "Queries":
        parsed = None if self.parsed is None else [self.parsed[row] for row in rows]
        return Queries([self.texts[row] for row in rows], parsed, self.finder)

    def reworded(self, texts: Sequence[str]) -> "Queries":
        return self if texts is self.texts else Queries(texts)

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [plain_words(text) for text in self.texts]

    @cached_property
    def words(self) -> Terms:
        return Terms(self.tokens)

    @cached_property
    def entities(self) -> Terms:
        """The entity types."""
        parsed = [None] * len(self) if self.parsed is None else self.parsed
        found = (
            self.finder.find(text) if spans is None else spans
            for text, spans in zip(self.texts, parsed, strict=True)
        )
        return Terms([sorted({span.entity for span in spans}) for spans in found])
