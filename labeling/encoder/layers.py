"""What the encoder's middle layers make of a sentence.

The last layer is trained to keep a sentence's topic and forget its form. Whether someone tells of
a failure, states a goal or asks a question lies in the form, which the middle layers keep.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from labeling.encoder.english import english_encoder

_MIDDLE_LAYERS = (2, 3, 4)
_CHARACTERS_READ = 400


class LayerEncoder(Protocol):
    def encode_layers(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, layers, dimensions)"""


class MemoLayers:
    """Lets several models read the same sentences for the price of one. It keeps 9 kB a text."""

    def __init__(self, encoder: LayerEncoder) -> None:
        self._encoder = encoder
        self._kept: dict[str, np.ndarray] = {}

    def encode_layers(self, texts: Sequence[str]) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in self._kept]
        layers = self._encoder.encode_layers(new)
        self._kept.update(zip(new, layers, strict=True))
        return np.array([self._kept[text] for text in texts]) if texts else layers


def middle_layers(cleaned: Sequence[str], encoder: LayerEncoder | None = None) -> np.ndarray:
    """(sentences, features)"""
    layers = (encoder or english_encoder()).encode_layers(
        [text[:_CHARACTERS_READ] for text in cleaned]
    )
    return np.hstack([layers[:, number] for number in _MIDDLE_LAYERS])
