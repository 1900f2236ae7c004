"""The shipped model of English feedback: does a sentence ask for something, or report a fault?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from labeling import saved
from labeling.dialogs import hashing
from labeling.dialogs.cleanup import clean
from labeling.encoder import DEFAULT_ENCODER, Encoder, load_encoder
from labeling.linear import Linear
from labeling.patterns.corpus import match
from labeling.patterns.parser import parse
from labeling.patterns.tree import Pattern
from labeling.sentences import split_sentences

KINDS = ("request", "defect")
SHIPPED = Path(__file__).with_name("shipped")
WEIGHTS = SHIPPED / "feedback.safetensors"

_BUCKETS = 2**14
_KIND, _VERSION = "feedback model", 1


@cache
def cues(kind: str) -> tuple[Pattern, ...]:
    """The shipped patterns for one of KINDS."""
    lines = (SHIPPED / f"{kind}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(parse(line) for line in lines if not line.startswith("#"))


@dataclass(frozen=True)
class Sentences:
    """The sentences of some texts, end to end, as the model reads them."""

    verbatim: list[str]
    starts: np.ndarray
    """(texts,) where each text's sentences begin. An empty text has one empty sentence."""
    fired: dict[str, np.ndarray]
    """For each kind, (sentences, cues) booleans."""
    features: sparse.csr_array

    @classmethod
    def of(cls, texts: Sequence[str], encoder: Encoder) -> "Sentences":
        split = [split_sentences(text) or [""] for text in texts]
        verbatim = [sentence for sentences in split for sentence in sentences]
        prose = [clean(sentence) for sentence in verbatim]
        fired = {kind: match(cues(kind), prose) for kind in KINDS}
        counts = hashing.count(map(hashing.phrases, prose), _BUCKETS)
        words = hashing.tf_idf(counts, np.zeros(_BUCKETS, dtype=np.float32))
        features = hashing.side_by_side([words, encoder.encode(prose), cue_features(fired)])
        return cls(verbatim, np.cumsum([0, *map(len, split)])[:-1], fired, features)

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each text, the highest of its sentences' values."""
        return np.maximum.reduceat(values, self.starts)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """For each text, the row of its sentence with the highest score."""
        return self.starts + [part.argmax() for part in np.split(scores, self.starts[1:])]


def cue_features(fired: dict[str, np.ndarray]) -> np.ndarray:
    """Each cue, and each kind's cues as one, scaled to stand beside vectors of length one."""
    together = np.column_stack([flags.any(axis=1) for flags in fired.values()])
    return np.hstack([0.25 * np.hstack(list(fired.values())), 0.3 * together], dtype=np.float32)


@dataclass(frozen=True)
class FeedbackModel:
    encoder: Encoder
    linear: Linear
    """The log-odds of each of KINDS."""
    ordinary: np.ndarray
    """(features,) the mean sentence of a help channel."""

    def save(self, path: Path) -> None:
        arrays = {"weights": self.linear.weights, "bias": self.linear.bias, "mean": self.ordinary}
        saved.save(path, _KIND, _VERSION, {}, {k: v.astype(np.float16) for k, v in arrays.items()})

    @classmethod
    def load(cls, encoder: Encoder | None = None) -> "FeedbackModel":
        """The weights belong to the default encoder, so `encoder` is used only if it is that."""
        if encoder is None or encoder.name != DEFAULT_ENCODER:
            encoder = load_encoder()
        arrays = saved.load(WEIGHTS, _KIND, _VERSION)[1]
        weights, bias, mean = (arrays[k].astype(np.float32) for k in ("weights", "bias", "mean"))
        return cls(encoder, Linear(weights, bias), mean)
