"""Sentence embeddings."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np

from labeling.errors import InputError
from labeling.extras import require

INT8 = "int8:"
"""Before the name of a BERT-type model: run it on ONNX Runtime, without torch."""

DEFAULT_ENCODER = INT8 + "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = INT8 + "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_ALIASES = {
    "default": DEFAULT_ENCODER,
    "multilingual": MULTILINGUAL_ENCODER,
    "Xenova/all-MiniLM-L6-v2": DEFAULT_ENCODER,  # the same weights, published for ONNX
}


class Encoder(Protocol):
    @property
    def name(self) -> str:
        """What `load_encoder` takes to give this encoder again."""

    @property
    def identity(self) -> str:
        """Changes whenever the vectors would. Keep vectors under this, not under the name."""

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, dimensions) float32, each row of length one and the same in any company."""


def encoder_for(language: str | None) -> str:
    """The name of the encoder that suits a project's language."""
    is_english = (language or "en").lower().replace("_", "-").split("-")[0] == "en"
    return DEFAULT_ENCODER if is_english else MULTILINGUAL_ENCODER


@cache
def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """Load a sentence-transformers name or folder. Only the first use of a name needs the hub."""
    name = _ALIASES.get(name, name)
    source = name.removeprefix(INT8)
    if not source.strip():
        raise InputError("the encoder's name is empty")
    if Path(source).is_dir():
        source = str(Path(source).resolve())  # a saved labeler is loaded from anywhere
    if name.startswith(INT8):
        from labeling.encoder.int8 import Int8Encoder

        return Int8Encoder(INT8 + source, source)
    require("torch", f'the encoder {source}, unlike "default" and "multilingual",')
    from labeling.encoder.transformer import TransformerEncoder

    return TransformerEncoder(source)


class MemoEncoder:
    """Keeps the vectors of the first `capacity` distinct texts, at 1.5 kB each by default."""

    def __init__(self, encoder: Encoder, capacity: int = 50_000) -> None:
        self.name = encoder.name
        self.identity = encoder.identity
        self._encoder = encoder
        self._capacity = capacity
        self._kept: dict[str, np.ndarray] = {}

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in self._kept]
        vectors = self._encoder.encode(new)
        found = dict(zip(new, vectors, strict=True))
        self._kept.update(islice(found.items(), max(self._capacity - len(self._kept), 0)))
        rows = [found[text] if text in found else self._kept[text] for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(texts), vectors.shape[1])
