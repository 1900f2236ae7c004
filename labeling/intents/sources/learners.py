"""Three classifiers that are fitted in closed form, so that a refit takes seconds."""

from dataclasses import dataclass

import numpy as np

from labeling.intents.sources.space import similarities
from labeling.linear import Linear

_KERNEL_SHARPNESS = 1.6
_KERNEL_PENALTY = 0.04
_ROWS_IN_ONE_SOLVE = 5000
_SHRINKAGE = 0.35
_LEAST_SCATTER = 0.25


def _kernel(similarity: np.ndarray) -> np.ndarray:
    """Zero for unrelated texts. It overwrites its argument."""
    similarity *= _KERNEL_SHARPNESS
    np.exp(similarity, out=similarity)
    similarity -= 1
    similarity *= np.float32(np.exp(-_KERNEL_SHARPNESS))
    return similarity


def _solve(matrix: np.ndarray, penalty: float, targets: np.ndarray) -> np.ndarray:
    from scipy.linalg import cho_factor, cho_solve

    matrix[np.diag_indices_from(matrix)] += penalty
    return cho_solve(cho_factor(matrix, check_finite=False), targets, check_finite=False)


@dataclass(frozen=True)
class KernelRidge:
    """Its scores fall towards zero far from the examples, which tells unfamiliar texts."""

    examples: np.ndarray
    coefficients: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, targets: np.ndarray) -> "KernelRidge":
        # The mean of fits on interleaved parts, so that time grows linearly.
        n_parts = -(-len(vectors) // _ROWS_IN_ONE_SOLVE)
        order = np.argsort(targets.argmax(axis=1), kind="stable")
        coefficients = np.empty_like(targets)
        for rows in (order[part::n_parts] for part in range(n_parts)):
            kernel = _kernel(vectors[rows] @ vectors[rows].T)
            coefficients[rows] = _solve(kernel, _KERNEL_PENALTY, targets[rows])
        # An intent with very few examples is missing from some parts.
        parts_with_it = np.clip((targets > 0.5).sum(axis=0), 1, n_parts)
        return cls(vectors, coefficients / parts_with_it.astype(np.float32))

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        scores = np.empty((len(vectors), self.coefficients.shape[1]), dtype=np.float32)
        for rows, block in similarities(vectors, self.examples):
            scores[rows] = _kernel(block) @ self.coefficients
        return scores


def fit_ridge(vectors: np.ndarray, targets: np.ndarray, penalty: float) -> Linear:
    weights = _solve(vectors.T @ vectors, penalty, vectors.T @ targets)
    return Linear(weights, np.zeros(targets.shape[1], dtype=np.float32))


def fit_discriminant(vectors: np.ndarray, memberships: np.ndarray, moment: np.ndarray) -> Linear:
    """Shrunk linear discriminants, from (texts, intents) weighted memberships.

    `moment` is the sum of the vectors' outer products, each weighted by its row of memberships.
    """
    sizes = memberships.sum(axis=0) + np.float32(1e-6)
    means = vectors.T @ memberships / sizes
    scatter = (moment - (means * sizes) @ means.T) / sizes.sum()
    # Scaled so that the scores do not grow with the number of dimensions.
    spread = max(float(np.trace(scatter)), _LEAST_SCATTER)
    weights = _solve((1 - _SHRINKAGE) * len(scatter) * scatter, _SHRINKAGE * spread, means)
    return Linear(weights, -0.5 * (means * weights).sum(axis=0))
