"""Which part of a bug report a sentence belongs to, if any.

One model reads each sentence by itself. A second weighs that against its context.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy import sparse

from labeling.batches import batched
from labeling.dialogs import WEIGHTS
from labeling.dialogs.context import in_context
from labeling.dialogs.probe import Probe
from labeling.dialogs.statements import Statement
from labeling.encoder.layers import LayerEncoder, middle_layers
from labeling.models import saved
from labeling.models.linear import Linear, softmax
from labeling.text.cleanup import clean
from labeling.text.hashing import count_phrases, join_columns, tf_idf
from labeling.text.vectors import unit_length

PARTS = ("observed", "expected", "steps", "environment", "description")
ROLES = (*PARTS, "me too", "aside")
"""An aside is a question, advice, an announcement or small talk."""

_BALANCE = 0.3
"""Expected behaviour and steps are rare, and to miss one makes the bot ask for it in vain."""

# Labelled chats hardly have sentences that name their part outright.
_OUTRIGHT = {
    "expected": re.compile(
        r"^\W*expected\b[\w ]{0,12}:|\b(?:i|we) (?:would |was |were |am |had )?expect(?:ed|ing)?\b"
        r"|^(?:it|this|that|the(?: \w+){1,3}) (?:should(?! (?:work|do|help|be (?:fine|ok|easy)))"
        r"|is supposed to)\b"
    ),
    "steps": re.compile(r"^\d{1,2}[.)] \w[^?]*$|^\W*(?:steps|to repro(?:duce)?)\b|steps to repro"),
    "observed": re.compile(r"^\W*(?:actual|observed|result|what happen(?:s|ed))\b[\w ]{0,12}:"),
}
_BATCH = 2000
_LAYERS = (1, 2, 3)
_CHARACTERS_READ = 400
_BUCKETS = 2**14
_WEIGHT_OF_WORDS = 0.7
_SHARPNESS = 6
_KIND, _VERSION = "sentence sorter", 3


@dataclass(frozen=True)
class Sorter:
    centre: np.ndarray
    wording: Linear
    context: Linear
    encoder: LayerEncoder | None = None
    own_parts: Probe | None = None
    """A user's own model. It chooses the part, and the shipped ones only whose words count."""

    SHIPPED: ClassVar[Path] = WEIGHTS / "parts.safetensors"

    @classmethod
    def fit(cls, sentences: Sequence[str], parts: Sequence[str], seed: int = 0) -> "Sorter":
        labels = np.array([PARTS.index(part) for part in parts])
        vectors = middle_layers([clean(sentence) for sentence in sentences])
        own = Probe.fit([(vectors, 1)], labels, len(PARTS), seed, _BALANCE)
        return replace(cls.load(), own_parts=own)

    def probabilities(self, talks: Sequence[Sequence[Statement]]) -> list[np.ndarray]:
        """For each talk, (statements, ROLES)."""
        texts = [said.cleaned for talk in talks for said in talk]
        if not texts:
            return [np.empty((0, len(ROLES))) for _ in talks]
        ends = np.cumsum([len(talk) for talk in talks])[:-1]
        scores = [
            self.wording.scores(features(batch, vectors_of(batch, self.encoder) - self.centre))
            for batch in batched(texts, _BATCH)
        ]
        chances = self.context.probabilities(context_features(talks, np.vstack(scores)))
        parts = chances[:, : len(PARTS)]
        in_report = parts.sum(axis=1, keepdims=True)
        if self.own_parts:
            in_report[[said.by_reporter for talk in talks for said in talk]] = 1
            chances[:, len(PARTS) :] *= in_report < 1
            parts[:] = in_report * self._own_parts(self.own_parts, texts)
        for part, pattern in _OUTRIGHT.items():
            named = [pattern.search(text) is not None for text in texts]
            parts[named] = in_report[named] * np.eye(len(PARTS))[PARTS.index(part)]
        return np.split(chances, ends)

    def _own_parts(self, probe: Probe, texts: Sequence[str]) -> np.ndarray:
        batches = (middle_layers(batch, self.encoder) for batch in batched(texts, _BATCH))
        return np.vstack([probe.probabilities([(vectors, 1)]) for vectors in batches])

    def save(self, path: Path) -> None:
        arrays = {"centre": self.centre}
        for name, linear in ("wording", self.wording), ("context", self.context):
            arrays |= {name: linear.weights.astype("f4"), f"{name} bias": linear.bias.astype("f4")}
        saved.save(path, _KIND, _VERSION, {}, arrays)

    @classmethod
    def load(cls, encoder: LayerEncoder | None = None) -> "Sorter":
        _, arrays = saved.load(cls.SHIPPED, _KIND, _VERSION)
        wording, context = (Linear(arrays[n], arrays[f"{n} bias"]) for n in ("wording", "context"))
        return cls(arrays["centre"], wording, context, encoder)


def vectors_of(cleaned: Sequence[str], encoder: LayerEncoder | None = None) -> np.ndarray:
    """From the encoder's earlier layers, which keep tense and mood."""
    return middle_layers(cleaned, encoder, _LAYERS)


def features(cleaned: Sequence[str], centred: np.ndarray) -> sparse.csr_array:
    words = tf_idf(count_phrases((text[:_CHARACTERS_READ] for text in cleaned), _BUCKETS))
    return join_columns([unit_length(centred), words * _WEIGHT_OF_WORDS])


def context_features(talks: Sequence[Sequence[Statement]], scores: np.ndarray) -> np.ndarray:
    """`scores` has what the first model made of each statement of the talks."""
    each = np.split(softmax(_SHARPNESS * scores), np.cumsum([len(talk) for talk in talks])[:-1])
    return np.vstack([in_context(t, own) for t, own in zip(talks, each, strict=True) if t])
