"""The shipped model of English feedback: does a sentence ask for something, or report a fault?

It reads one sentence alone. The bug detector weighs its scores against the rest of the dialog.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from labeling.encoder.english import english_encoder
from labeling.encoder.layers import LayerEncoder, middle_layers
from labeling.models import saved
from labeling.models.linear import Linear
from labeling.patterns.corpus import match
from labeling.patterns.parser import parse
from labeling.patterns.tree import Pattern
from labeling.text import hashing
from labeling.text.cleanup import clean
from labeling.text.sentences import split_sentences

KINDS = ("request", "defect")
SIGNS = (*KINDS, "retraction")
"""A retraction says that what looked like a fault was none: "oh, I had a filter on"."""
NEVER = -50.0
"""Log-odds that stand for a probability of 0."""
SHIPPED = Path(__file__).with_name("shipped")
WEIGHTS = SHIPPED / "feedback.safetensors"

_BUCKETS = 2**14
_WEIGHT_OF_WORDS = 0.7
_KIND, _VERSION = "feedback model", 2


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

    @cached_property
    def prose(self) -> list[str]:
        return [clean(sentence) for sentence in self.verbatim]

    def highest(self, values: np.ndarray) -> np.ndarray:
        """For each text, the highest of its sentences' values."""
        return np.maximum.reduceat(values, self.starts)

    def pooled(self, scores: np.ndarray) -> np.ndarray:
        """For each text, the log-odds that any of its sentences is one: their odds add up."""
        return np.logaddexp.reduceat(scores, self.starts)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """For each text, the row of its sentence with the highest score."""
        return self.starts + [part.argmax() for part in np.split(scores, self.starts[1:])]


@dataclass(frozen=True)
class FeedbackModel:
    encoder: LayerEncoder
    centre: np.ndarray
    scale: np.ndarray
    linear: Linear
    """The log-odds of each of SIGNS."""

    def features(
        self, sentences: Sentences, layers: np.ndarray
    ) -> tuple[np.ndarray, sparse.csr_array]:
        """The vectors with the patterns that fired, and the words."""
        vectors = (layers - self.centre) * self.scale
        words = hashing.tf_idf(hashing.count_phrases(sentences.prose, _BUCKETS))
        return np.hstack([vectors, sentences.cue_features]), _WEIGHT_OF_WORDS * words

    def scores(self, sentences: Sentences, layers: np.ndarray | None = None) -> np.ndarray:
        """(sentences, SIGNS) log-odds. A sentence with no prose is a sign of nothing."""
        if layers is None:
            layers = middle_layers(sentences.prose, self.encoder)
        dense, words = self.features(sentences, layers)
        of_dense, of_words = np.split(self.linear.weights, [dense.shape[1]])
        scores = dense @ of_dense + words @ of_words + self.linear.bias
        scores[[not prose for prose in sentences.prose]] = NEVER
        return scores

    def save(self, path: Path) -> None:
        arrays = {"centre": self.centre, "scale": self.scale, **vars(self.linear)}
        saved.save(path, _KIND, _VERSION, {}, {k: v.astype(np.float16) for k, v in arrays.items()})

    @classmethod
    def load(cls, encoder: LayerEncoder | None = None) -> "FeedbackModel":
        """The weights belong to `english_encoder`, so `encoder` must give what that one does."""
        arrays = {k: v.astype("f4") for k, v in saved.load(WEIGHTS, _KIND, _VERSION)[1].items()}
        linear = Linear(arrays["weights"], arrays["bias"])
        return cls(encoder or english_encoder(), arrays["centre"], arrays["scale"], linear)
