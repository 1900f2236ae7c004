"""How much of a text's meaning an intent's examples, title and answer hold between them.

The labeler asks which intent fits best. A question beside a known topic has no rival intent, and so
looks certain, though a part of its meaning lies in none of that intent's texts.
"""

from dataclasses import dataclass

import numpy as np

_NEAREST = 16


@dataclass(frozen=True)
class Likeness:
    vectors: np.ndarray
    """(texts, dimensions), by intent."""
    starts: np.ndarray
    """(intents + 1,) where each intent's begin."""

    @classmethod
    def fit(cls, each: list[np.ndarray]) -> "Likeness":
        """From the vectors of each intent's texts."""
        vectors = np.vstack(each) if each else np.zeros((0, 1), np.float32)
        return cls(vectors, np.cumsum([0, *map(len, each)]))

    def of(self, vector: np.ndarray, intent: int) -> float:
        """The cosine to the closest blend of the intent's texts."""
        from scipy.optimize import nnls

        own = self.vectors[self.starts[intent] : self.starts[intent + 1]]
        nearest = own[np.argsort(-(own @ vector))[:_NEAREST]]
        left = nnls(nearest.T, vector, maxiter=100 * _NEAREST)[1]
        return float(np.sqrt(max(1 - left**2, 0)))
