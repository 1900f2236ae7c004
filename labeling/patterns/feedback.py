"""The shipped model of English feedback: does a sentence ask for something, or report a fault?

It reads one sentence alone. The bug detector weighs a whole dialog with its replies, and triage
learns a project's own line between bugs and wishes, so none of the three can stand in for another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from labeling.encoder import Encoder
from labeling.encoder.english import english_encoder, is_default
from labeling.models import saved
from labeling.models.linear import Linear
from labeling.patterns.corpus import match
from labeling.patterns.parser import parse
from labeling.patterns.tree import Pattern
from labeling.text import hashing
from labeling.text.cleanup import clean
from labeling.text.sentences import split_sentences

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


class Sentences:
    """The sentences of some texts, end to end. An empty text has one empty sentence."""

    def __init__(self, texts: Sequence[str]) -> None:
        split = [split_sentences(text) or [""] for text in texts]
        self.verbatim = [sentence for sentences in split for sentence in sentences]
        self.starts = np.cumsum([0, *map(len, split)])[:-1]
        self.owners = np.repeat(np.arange(len(texts)), [len(sentences) for sentences in split])

    @cached_property
    def fired(self) -> dict[str, np.ndarray]:
        """For each kind, (sentences, cues) booleans."""
        return {kind: match(cues(kind), self.prose) for kind in KINDS}

    @property
    def cue_features(self) -> np.ndarray:
        """Each cue, and each kind's cues as one, scaled to stand beside vectors of length one."""
        each = list(self.fired.values())
        together = np.column_stack([flags.any(axis=1) for flags in each])
        return np.hstack([0.25 * np.hstack(each), 0.3 * together], dtype=np.float32)

    def features(self, encoder: Encoder) -> sparse.csr_array:
        """What the feedback model reads."""
        words = hashing.tf_idf(hashing.count_phrases(self.prose, _BUCKETS))
        return hashing.join_columns([words, encoder.encode(self.prose), self.cue_features])

    @cached_property
    def prose(self) -> list[str]:
        return [clean(sentence) for sentence in self.verbatim]

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each text, the highest of its sentences' values."""
        return np.maximum.reduceat(values, self.starts)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """For each text, the row of its sentence with the highest score."""
        return self.starts + [part.argmax() for part in np.split(scores, self.starts[1:])]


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
        if encoder is None or not is_default(encoder):
            encoder = english_encoder()
        arrays = saved.load(WEIGHTS, _KIND, _VERSION)[1]
        weights, bias, mean = (arrays[k].astype(np.float32) for k in ("weights", "bias", "mean"))
        return cls(encoder, Linear(weights, bias), mean)
