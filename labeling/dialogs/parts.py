"""Which part of a bug report a sentence belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from labeling import saved
from labeling.dialogs import WEIGHTS
from labeling.dialogs.cleanup import clean
from labeling.dialogs.cues import cues
from labeling.dialogs.hashing import count, phrases, rarity_of, side_by_side, tf_idf
from labeling.encoder import Encoder, load_encoder
from labeling.linear import Linear, fit_logistic

PARTS = ("observed", "expected", "steps", "description")

_BUCKETS = 2**15
_KIND, _VERSION = "sentence sorter", 1


@dataclass(frozen=True)
class Sorter:
    encoder: Encoder
    rarity: np.ndarray
    linear: Linear

    @classmethod
    def fit(cls, sentences: Sequence[str], parts: Sequence[str], seed: int = 0) -> "Sorter":
        encoder = load_encoder()
        counts, dense = _describe(sentences, encoder)
        rarity = rarity_of(counts)
        features = side_by_side([tf_idf(counts, rarity), dense])
        labels = np.array([PARTS.index(part) for part in parts])
        return cls(encoder, rarity, fit_logistic(features, labels, len(PARTS), c=5, balanced=True))

    def probabilities(self, sentences: Sequence[str]) -> np.ndarray:
        """(sentences, PARTS)"""
        if not sentences:
            return np.empty((0, len(PARTS)))
        counts, dense = _describe(sentences, self.encoder)
        return self.linear.probabilities(side_by_side([tf_idf(counts, self.rarity), dense]))

    def save(self, path: Path) -> None:
        arrays = {"rarity": self.rarity, "weights": self.linear.weights, "bias": self.linear.bias}
        saved.save(path, _KIND, _VERSION, {}, {k: v.astype(np.float16) for k, v in arrays.items()})

    @classmethod
    def load(cls, path: Path = WEIGHTS / "parts.safetensors") -> "Sorter":
        arrays = {k: v.astype(np.float32) for k, v in saved.load(path, _KIND, _VERSION)[1].items()}
        return cls(load_encoder(), arrays["rarity"], Linear(arrays["weights"], arrays["bias"]))


def _describe(sentences: Sequence[str], encoder: Encoder) -> tuple[sparse.csr_array, np.ndarray]:
    texts = [clean(sentence)[:1000] for sentence in sentences]
    counted = np.log1p([[*cues(text), len(text.split()) / 8] for text in texts]) / 2
    return count(map(phrases, texts), _BUCKETS), np.hstack([counted, encoder.encode(texts)])
