"""How much of a text's meaning an intent's examples, title and answer hold between them.

The labeler asks which intent fits best. A question beside a known topic has no rival intent, and so
looks certain, though a part of its meaning lies in none of that intent's texts.
"""

from dataclasses import dataclass

import numpy as np

_NEAREST = 16
_LEFT_OUT = 8
"""So many examples of each intent show how like the others one of them is."""


@dataclass(frozen=True)
class Likeness:
    vectors: np.ndarray
    """(texts, dimensions), by intent."""
    starts: np.ndarray
    """(intents + 1,) where each intent's begin."""
    usual: np.ndarray
    """(intents,) the likeness of an example to the others."""
    trust: np.ndarray
    """(intents,) from 0, with one example, towards 1: how well they show what is usual."""

    @classmethod
    def fit(cls, examples: list[np.ndarray], descriptions: list[np.ndarray]) -> "Likeness":
        """Both have the vectors of each intent. Descriptions say nothing of how people ask."""
        each = [np.vstack(pair) for pair in zip(examples, descriptions, strict=True)]
        counts = np.array([len(vectors) for vectors in examples])
        return cls(
            np.vstack(each) if each else np.zeros((0, 1), np.float32),
            np.cumsum([0, *map(len, each)]),
            np.array([_usual(vectors) for vectors in examples]),
            np.maximum(counts - 1, 0) / (counts + 1),
        )

    def of(self, vector: np.ndarray, intent: int) -> float:
        return _likeness(vector, self.vectors[self.starts[intent] : self.starts[intent + 1]])


def _usual(vectors: np.ndarray) -> float:
    if len(vectors) < 2:
        return 0.0
    rows = np.linspace(0, len(vectors) - 1, min(len(vectors), _LEFT_OUT)).astype(int)
    return float(np.mean([_likeness(vectors[row], np.delete(vectors, row, 0)) for row in rows]))


def _likeness(vector: np.ndarray, others: np.ndarray) -> float:
    """The cosine to the closest blend of the others."""
    from scipy.optimize import nnls

    nearest = others[np.argsort(-(others @ vector))[:_NEAREST]]
    left = nnls(nearest.T, vector, maxiter=100 * _NEAREST)[1]
    return float(np.sqrt(max(1 - left**2, 0)))
