"""An encoder that embeds a text once, however many calls ask for it."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from labeling.encoder import Encoder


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
