"""What the encoder's middle layers make of a sentence.

The last layer is trained to keep a sentence's topic and forget its form. Whether someone tells of
a failure, states a goal or asks a question lies in the form, which the middle layers keep.
"""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from labeling.encoder.english import english_encoder
from labeling.encoder.int8 import Int8Encoder
from labeling.text.vectors import unit_length

_MIDDLE_LAYERS = (2, 3, 4)
_CHARACTERS_READ = 400


class LayerEncoder(Protocol):
    def encode_layers(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, layers, dimensions)"""


class MemoLayers:
    """Lets several models read the same texts for the price of one. It keeps 9 kB a text."""

    def __init__(self, encoder: Int8Encoder, capacity: int | None = None) -> None:
        """Beyond `capacity` texts, it forgets those that were asked for longest ago."""
        self.name, self.identity = encoder.name, encoder.identity
        self._encoder, self._capacity = encoder, capacity
        self._kept: OrderedDict[str, np.ndarray] = OrderedDict()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return unit_length(self.encode_layers(texts)[:, -1])

    def encode_layers(self, texts: Sequence[str]) -> np.ndarray:
        kept = self._kept
        new = [text for text in dict.fromkeys(texts) if text not in kept]
        layers = self._encoder.encode_layers(new)
        # A view would keep its whole batch in memory.
        kept.update(zip(new, map(np.copy, layers), strict=True))
        rows = np.array([kept[text] for text in texts]) if texts else layers
        for text in texts:
            kept.move_to_end(text)
        while self._capacity is not None and len(kept) > self._capacity:
            kept.popitem(last=False)
        return rows


def middle_layers(
    cleaned: Sequence[str],
    encoder: LayerEncoder | None = None,
    numbers: Sequence[int] = _MIDDLE_LAYERS,
) -> np.ndarray:
    """(sentences, features)"""
    layers = (encoder or english_encoder()).encode_layers(
        [text[:_CHARACTERS_READ] for text in cleaned]
    )
    return np.hstack([layers[:, number] for number in numbers])
