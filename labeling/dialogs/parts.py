"""Which part of a bug report a sentence belongs to."""

import re
from collections.abc import Sequence

import numpy as np

from labeling.batches import batched
from labeling.dialogs import WEIGHTS
from labeling.dialogs.probe import Probe, ProbeModel, middle_layers
from labeling.text.cleanup import clean

PARTS = ("observed", "expected", "steps", "environment", "description")

_LEARNED = ("observed", "expected", "steps", "description")

BALANCE = 0.3
"""Expected behaviour and steps are rare, and to miss one makes the bot ask for it in vain."""

# In the labelled chats people rarely name a part outright, so the model has not learned it.
_OUTRIGHT = {
    "expected": re.compile(
        r"^\W*expected\b[\w ]{0,12}:|\b(?:i|we) (?:would |was |were |am |had )?expect(?:ed|ing)?\b"
        r"|^(?:it|this|that|the(?: \w+){1,3}) (?:should(?! (?:work|do|help|be (?:fine|ok|easy)))"
        r"|is supposed to)\b"
    ),
    "steps": re.compile(r"^\d{1,2}[.)] \w[^?]*$|^\W*(?:steps|to repro(?:duce)?)\b|steps to repro"),
}
_BATCH = 2000


class Sorter(ProbeModel):
    KIND = "sentence sorter"
    SHIPPED = WEIGHTS / "parts.safetensors"

    @classmethod
    def fit(cls, sentences: Sequence[str], parts: Sequence[str], seed: int = 0) -> "Sorter":
        labels = np.array([_LEARNED.index(part) for part in parts])
        vectors = middle_layers([clean(sentence) for sentence in sentences])
        return cls(Probe.fit([(vectors, 1)], labels, len(_LEARNED), seed, BALANCE))

    def probabilities(self, sentences: Sequence[str]) -> np.ndarray:
        """(sentences, PARTS)"""
        texts = [clean(sentence) for sentence in sentences]
        learned = (
            self.probe.probabilities([(middle_layers(b, self.encoder), 1)])
            for b in batched(texts, _BATCH)
        )
        chances = np.insert(np.vstack([np.empty((0, len(_LEARNED))), *learned]), 3, 0, axis=1)
        for part, pattern in _OUTRIGHT.items():
            named = [pattern.search(text) is not None for text in texts]
            chances[named] = np.eye(len(PARTS))[PARTS.index(part)]
        return chances
