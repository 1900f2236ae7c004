"""The models that `autolf patterns` reads texts with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.encoder import DEFAULT_ENCODER, INT8, Encoder, encoder_for, load_encoder
from labeling.encoder.memo import MemoEncoder
from labeling.patterns.feedback import FeedbackModel


class _E5:
    """MiniLM says what a text is about. This says more of what it does, such as complain."""

    def __init__(self) -> None:
        self._encoder = load_encoder(INT8 + "intfloat/e5-small-v2")
        self.name, self.identity = self._encoder.name, f"query {self._encoder.identity}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return self._encoder.encode([f"query: {text}" for text in texts])  # as it was trained


@dataclass(frozen=True)
class Reader:
    encoders: Sequence[Encoder]
    """The first also finds the neighbours of words."""
    feedback: FeedbackModel | None
    """None outside English, where there are no parts of speech or shipped patterns either."""

    @classmethod
    def for_language(cls, language: str | None = None, encoder: str | None = None) -> "Reader":
        usual = encoder_for(language)
        encoders = [MemoEncoder(load_encoder(encoder or usual))]
        if usual != DEFAULT_ENCODER:
            return cls(encoders, None)
        if not encoder:
            encoders.append(MemoEncoder(_E5()))
        return cls(encoders, FeedbackModel.load(encoders[0]))
