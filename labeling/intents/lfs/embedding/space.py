"""One vector for a text's meaning and spelling, and its nearest neighbours by it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.intents.lfs.embedding.spelling import Spelling
from labeling.text.queries import Queries
from labeling.text.vectors import shares, similarities, unit_length

_SPELLING_SHARE = 0.55
_DIMENSIONS = 320
_SAME_TEXT = 0.01
"""The squared distance under which two vectors are of one text."""


@dataclass(frozen=True)
class Points:
    meaning: np.ndarray
    spelling: np.ndarray
    """The features as a short vector."""
    features: sparse.csr_array
    """The words, word pairs and character n-grams."""
    terms: sparse.csr_array
    """The words and word pairs."""
    joint: np.ndarray
    """Meaning and spelling together. It is shorter by as much as it lies outside the space."""


@dataclass(frozen=True)
class Space:
    spelling: Spelling
    axes: np.ndarray

    @classmethod
    def fit(
        cls, spelling: Spelling, queries: Queries, meaning: np.ndarray
    ) -> tuple["Space", Points]:
        features, terms = spelling.weigh(queries)
        spelt = features @ spelling.projection
        both = _joined(meaning, spelt)
        axes = np.linalg.eigh(both.T @ both)[1][:, -_DIMENSIONS:].copy()
        return cls(spelling, axes), Points(meaning, spelt, features, terms, both @ axes)

    def place(self, queries: Queries, meaning: np.ndarray) -> Points:
        features, terms = self.spelling.weigh(queries)
        spelt = features @ self.spelling.projection
        return Points(meaning, spelt, features, terms, _joined(meaning, spelt) @ self.axes)


def _joined(meaning: np.ndarray, spelt: np.ndarray) -> np.ndarray:
    return unit_length(np.hstack([meaning, _SPELLING_SHARE * spelt]))


def links(closeness: sparse.csr_array) -> sparse.csr_array:
    """Weights that favour the nearest neighbours, and sum to one in each row that has any."""
    return shares(closeness.power(3))


def neighbours(vectors: np.ndarray, members: np.ndarray, count: int) -> sparse.csr_array:
    """(vectors, members): how close each of the nearest members is.

    A text is not its own neighbour, so it is judged alike whether or not it was in the pool.
    """
    count = min(count + 1, len(members))
    columns = np.empty((len(vectors), count), dtype=np.int64)
    closeness = np.empty((len(vectors), count), dtype=np.float32)
    for rows, block in similarities(vectors, members):
        lines = np.arange(len(block))
        # For so few, this is several times as fast as a partial sort.
        for rank in range(count):
            columns[rows, rank] = best = block.argmax(axis=1)
            closeness[rows, rank] = block[lines, best]
            block[lines, best] = -np.inf
    # Only of those that were found: for one text, measuring them all is most of the work.
    found, place = np.unique(columns, return_inverse=True)
    lengths = (vectors**2).sum(axis=1, keepdims=True) + (members[found] ** 2).sum(axis=1)[place]
    weights = np.maximum(closeness, 0) * (lengths - 2 * closeness > _SAME_TEXT)
    starts = np.arange(len(vectors) + 1) * count
    shape = (len(vectors), len(members))
    return sparse.csr_array((weights.ravel(), columns.ravel(), starts), shape)
