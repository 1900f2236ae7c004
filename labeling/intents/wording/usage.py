"""Which words each intent's texts use, and which they negate. Words are kept as hashes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from labeling.intents.wording.negation import NEGATES, UNDOES, negations, terms, undoes
from labeling.text.hashing import buckets, count_columns

_TELLING = 1.5
"""How many times as often as the others an intent must use a word for it to be its own."""
_FEW_TEXTS, _FEW_OF_THEM = 3, 0.2
_SMOOTHING, _LEAST_RATE = 0.15, 0.003


@dataclass(frozen=True)
class Usage:
    hashes: np.ndarray
    """(terms,) sorted."""
    shown: sparse.csr_array
    """(terms, intents) how many examples have each term. An intent's name counts as one."""
    used: sparse.csr_array
    """The same, with the pool's confidently labelled texts."""
    sizes: np.ndarray
    """(intents,) the texts behind `used`."""

    @classmethod
    def fit(
        cls, texts: Sequence[str], labels: np.ndarray, is_example: np.ndarray, n_intents: int
    ) -> "Usage":
        found = [terms(text.lower()) for text in texts]
        every = np.array(buckets(chain.from_iterable(found), 2**32), dtype=np.int64)
        hashes, columns = np.unique(np.append(every, 2**32), return_inverse=True)
        held = count_columns(columns[:-1], map(len, found), len(hashes))
        of_intent = count_columns(labels, [1] * len(labels), n_intents)
        shown = held[is_example].T @ of_intent[is_example]
        return cls(hashes, shown.tocsr(), (held.T @ of_intent).tocsr(), of_intent.sum(axis=0))

    def contradicts(self, text: str, intent: int) -> bool:
        """Whether the text negates or takes back what the intent's texts ask for."""
        text = text.lower()
        if undoes(text) and not self._count(self.shown, UNDOES, intent):
            return True
        for scope, refuses in negations(text):
            is_usual = not refuses and self._is_usual(NEGATES, self.sizes[intent], intent)
            if not scope:
                if not is_usual:
                    return True
                continue
            negated, affirmed = NEGATES + scope[0], self._count(self.used, scope[0], intent)
            if self._count(self.shown, negated, intent):
                continue
            if not refuses and self._is_usual(negated, affirmed, intent):
                continue
            at_stake = scope[:1] if is_usual else scope
            if any(self._count(self._lifts, stem, intent) > _TELLING for stem in at_stake):
                return True
        return False

    def evidence(self, parts: Sequence[Collection[str]]) -> np.ndarray:
        """(parts, intents) naive Bayes log odds, from each part's stems."""
        rows = self._rows([stem for part in parts for stem in part])
        held = count_columns(rows, map(len, parts), len(self.hashes))
        return (held @ self._log_odds).toarray()

    @cached_property
    def _log_odds(self) -> sparse.csr_array:
        return (_SMOOTHING * self._lifts).log1p()

    @cached_property
    def _lifts(self) -> sparse.csr_array:
        """(terms, intents) how many times as often an intent uses a term as the others do."""
        cells = self.used.tocoo()
        rates = cells.data / (self.sizes[cells.col] + 1)
        others = (np.bincount(cells.row, rates)[cells.row] - rates) / max(len(self.sizes) - 1, 1)
        return sparse.csr_array((rates / (others + _LEAST_RATE), cells.coords), cells.shape)

    def _rows(self, wanted: Sequence[str]) -> np.ndarray:
        """The last row, which is empty, for a term that is not known."""
        hashes = np.array(buckets(wanted, 2**32), dtype=np.int64)
        rows = np.searchsorted(self.hashes, hashes)
        return np.where(self.hashes[rows] == hashes, rows, len(self.hashes) - 1)

    def _count(self, counts: sparse.csr_array, term: str, intent: int) -> float:
        (row,) = self._rows([term])
        cells = slice(counts.indptr[row], counts.indptr[row + 1])
        return float(counts.data[cells][counts.indices[cells] == intent].sum())

    def _is_usual(self, term: str, among: float, intent: int) -> bool:
        is_shown = self._count(self.shown, term, intent) > 0
        return is_shown or self._count(self.used, term, intent) >= max(
            _FEW_TEXTS, _FEW_OF_THEM * among
        )
