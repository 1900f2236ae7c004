"""A small classifier on what the encoder's middle layers make of a sentence.

The encoder's last layer is trained to keep a sentence's topic and forget its form. Whether someone
tells of a failure, states a goal or asks a question lies in the form, which the middle layers keep.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from labeling.encoder.english import english_encoder
from labeling.encoder.int8 import Int8Encoder
from labeling.models import saved
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, fit_logistic, fit_ridge
from labeling.text.vectors import unit_length

Block = tuple[np.ndarray, float]
"""A group of features (rows, columns), and its weight. NaN stands for nothing to measure."""

_MIDDLE_LAYERS = (2, 3, 4)
_CHARACTERS_READ = 400
_PENALTY = 0.75
_VERSION = 2


def middle_layers(cleaned: Sequence[str], encoder: Int8Encoder | None = None) -> np.ndarray:
    """(sentences, features)"""
    layers = (encoder or english_encoder()).encode_layers(
        [text[:_CHARACTERS_READ] for text in cleaned]
    )
    return np.hstack([layers[:, number] for number in _MIDDLE_LAYERS])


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
        return self.linear.probabilities(_standardize(blocks, self.centre, self.scale))


@dataclass(frozen=True)
class ProbeModel:
    """A probe that autolf ships, with the encoder that it reads through."""

    probe: Probe
    encoder: Int8Encoder | None = None

    KIND: ClassVar[str]
    SHIPPED: ClassVar[Path]

    def save(self, path: Path) -> None:
        probe = self.probe
        arrays = {"centre": probe.centre, "scale": probe.scale, **vars(probe.linear)}
        saved.save(path, self.KIND, _VERSION, {}, arrays)

    @classmethod
    def load(cls, path: Path | None = None, encoder: Int8Encoder | None = None) -> Self:
        _, arrays = saved.load(path or cls.SHIPPED, cls.KIND, _VERSION)
        linear = Linear(arrays["weights"], arrays["bias"])
        return cls(Probe(arrays["centre"], arrays["scale"], linear), encoder)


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
