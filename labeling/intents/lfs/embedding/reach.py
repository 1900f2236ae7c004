"""Topics that have no intent, though they lie right beside one.

Such a topic looks familiar, but its texts are mostly each other's neighbours, and short walks among
them meet no example. Among the texts of a known intent, the examples lie evenly.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.text.vectors import shares

_STEPS = 3
_CHANCE = 0.01
"""Where examples are rarer than this, their absence says little."""


def mutual(closeness: sparse.csr_array, one_way: float) -> sparse.csr_array:
    """(texts, texts) the chances of a step. `one_way` weighs a neighbour that is none in return."""
    weights = closeness.power(3)
    return shares(one_way * weights.maximum(weights.T) + (1 - one_way) * weights.minimum(weights.T))


@dataclass(frozen=True)
class Reach:
    met: np.ndarray
    """(members,) the chance that a walk from each ends at an example."""
    usual: np.ndarray
    """(intents,) that chance for a text that has the intent."""

    @classmethod
    def fit(
        cls, walk: sparse.csr_array, is_example: np.ndarray, memberships: np.ndarray
    ) -> "Reach":
        met = is_example.astype(np.float32)
        # A popular intent has few examples for its texts, and is no less known for that.
        usual = np.minimum(2 * (met @ memberships) / (memberships.sum(axis=0) + 1e-6), met.mean())
        for _ in range(_STEPS):
            met = walk @ met
        return cls(met, usual)

    def lack(self, links: sparse.csr_array, intents: np.ndarray) -> np.ndarray:
        """(texts,) the logarithm of how many times fewer examples are in reach than usual."""
        return np.maximum(np.log((self.usual[intents] + _CHANCE) / (links @ self.met + _CHANCE)), 0)
