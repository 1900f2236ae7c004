"""A small classifier on groups of features, such as what the encoder makes of a sentence."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, fit_logistic, fit_ridge, softmax
from labeling.text.vectors import unit_length

Block = tuple[np.ndarray, float]
"""A group of features (rows, columns), and its weight. NaN stands for nothing to measure."""

_PENALTY = 0.75
_VERSION = 2


@dataclass(frozen=True)
class Probe:
    centre: np.ndarray
    scale: np.ndarray
    linear: Linear

    @classmethod
    def fit(
        cls,
        blocks: Sequence[Block],
        labels: np.ndarray,
        n_classes: int,
        seed: int,
        balance: float = 0,
        groups: Sequence[Hashable] | None = None,
    ) -> "Probe":
        """Ridge regression, with its scores turned into probabilities out of fold.

        `balance` goes from 0 (true probabilities) to 1 (as if all classes were equally common).
        Rows of one of the `groups` share a fold.
        """
        centre, scale = (np.concatenate(p) for p in zip(*map(_spread, blocks), strict=True))
        rows, targets = _standardize(blocks, centre, scale), np.eye(n_classes, dtype="f4")[labels]

        def ridge(seen: np.ndarray) -> Linear:
            return fit_ridge(rows[seen], targets[seen], _PENALTY)

        folds = assign_folds(labels, 5, seed, groups)
        scores = out_of_fold(folds, lambda seen, unseen: ridge(seen).scores(rows[unseen]))
        weights = (np.bincount(labels)[labels] / len(labels)) ** -balance
        outer = fit_logistic(scores, labels, n_classes, c=10, sample_weight=weights)
        inner = ridge(np.arange(len(labels)))
        return cls(centre, scale, Linear(inner.weights @ outer.weights, outer.scores(inner.bias)))

    def probabilities(self, blocks: Sequence[Block]) -> np.ndarray:
        """(rows, classes)"""
        return softmax(self.scores(blocks))

    def scores(self, blocks: Sequence[Block]) -> np.ndarray:
        return self.linear.scores(_standardize(blocks, self.centre, self.scale))

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        own = {"centre": self.centre, "scale": self.scale, **vars(self.linear)}
        return {f"{name} {key}": array.astype(np.float32) for key, array in own.items()}

    @classmethod
    def of(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Probe":
        linear = Linear(arrays[f"{name} weights"], arrays[f"{name} bias"])
        return cls(arrays[f"{name} centre"], arrays[f"{name} scale"], linear)


def _spread(block: Block) -> tuple[np.ndarray, np.ndarray]:
    """Each column's centre, and a scale that gives the whole block about its weight in variance."""
    values, weight = np.ma.masked_invalid(block[0].astype(np.float32)), block[1]
    variance = values.var(axis=0).filled(0)
    # Halfway to the block's mean, so that a column that hardly varies is not blown up.
    variance = (variance + variance.mean()) / 2 + 1e-6
    scale = np.sqrt(weight / variance / len(variance))
    return values.mean(axis=0).filled(0).astype(np.float32), scale.astype(np.float32)


def _standardize(blocks: Sequence[Block], centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    rows = np.nan_to_num((np.hstack([values for values, _ in blocks], dtype="f4") - centre) * scale)
    return unit_length(rows)
