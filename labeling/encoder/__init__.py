"""Sentence embeddings."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Encoder(Protocol):
    @property
    def name(self) -> str:
        """What `load_encoder` takes to give this encoder again."""

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, dimensions) float32, each row of length one."""


def encoder_for(language: str | None) -> str:
    """The name of the encoder that suits a project's language."""
    is_english = (language or "en").lower().replace("_", "-").split("-")[0] == "en"
    return DEFAULT_ENCODER if is_english else MULTILINGUAL_ENCODER


@cache
def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    from labeling.encoder.onnx import OnnxEncoder

    return OnnxEncoder(name)
