"""Whether a dialog reports a bug."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from labeling import saved
from labeling.batches import batched
from labeling.dialogs import WEIGHTS
from labeling.dialogs.cleanup import clean
from labeling.dialogs.cues import cues
from labeling.dialogs.hashing import count, phrases, rarity_of, side_by_side, tf_idf
from labeling.dialogs.messages import Dialog
from labeling.encoder import Encoder, load_encoder
from labeling.linear import Linear, fit_logistic
from labeling.progress import track
from labeling.sentences import split_sentences

BUG = 0.4
"""From this probability on, a dialog counts as a bug report."""
HIGH_CONFIDENCE = 0.8

_BUCKETS = 2**16
_KIND, _VERSION = "bug detector", 1


@dataclass(frozen=True)
class Detector:
    encoder: Encoder
    rarity: np.ndarray
    linear: Linear

    @classmethod
    def fit(cls, dialogs: Sequence[Dialog], is_bug: Sequence[bool], seed: int = 0) -> "Detector":
        encoder = load_encoder()
        counts, dense = _describe(dialogs, encoder)
        rarity = rarity_of(counts)
        features = side_by_side([tf_idf(counts, rarity), dense])
        return cls(encoder, rarity, fit_logistic(features, np.array(is_bug, dtype=int), 2, c=3))

    def probabilities(self, dialogs: Sequence[Dialog]) -> np.ndarray:
        found = [np.empty(0)]
        for batch in batched(track(dialogs, "Detecting"), 256):
            counts, dense = _describe(batch, self.encoder)
            features = side_by_side([tf_idf(counts, self.rarity), dense])
            found.append(self.linear.probabilities(features)[:, 1])
        return np.concatenate(found)

    def save(self, path: Path) -> None:
        arrays = {"rarity": self.rarity, "weights": self.linear.weights, "bias": self.linear.bias}
        saved.save(path, _KIND, _VERSION, {}, {k: v.astype(np.float16) for k, v in arrays.items()})

    @classmethod
    def load(cls, path: Path = WEIGHTS / "bugs.safetensors") -> "Detector":
        arrays = {k: v.astype(np.float32) for k, v in saved.load(path, _KIND, _VERSION)[1].items()}
        return cls(load_encoder(), arrays["rarity"], Linear(arrays["weights"], arrays["bias"]))


def _describe(dialogs: Sequence[Dialog], encoder: Encoder) -> tuple[sparse.csr_array, np.ndarray]:
    wholes, dense = [], []
    for dialog in dialogs:
        texts = [clean(message.text)[:2000] for message in dialog[:30]]
        own = [t for t, m in zip(texts, dialog, strict=False) if m.author == dialog[0].author]
        others = [t for t, m in zip(texts, dialog, strict=False) if m.author != dialog[0].author]
        vectors = encoder.encode([s for t in own for s in split_sentences(t)][:20] or [""])
        wholes.append(" ".join(texts))
        counted = [np.log1p(cues(" ".join(part))) / 4 for part in (texts, own, others)]
        dense.append(np.concatenate([*counted, vectors.mean(axis=0), vectors.max(axis=0)]))
    return count(map(phrases, wholes), _BUCKETS), np.array(dense)
