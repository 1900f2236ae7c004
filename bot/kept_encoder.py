"""An encoder that embeds each stored text once, and again if its vector is damaged."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from labeling.batches import batched
from labeling.encoder import Encoder
from storage.db import Database, vectors
from storage.db.values import key_of

_CHUNK = 2_000


class KeptEncoder:
    def __init__(self, encoder: Encoder, db: Database) -> None:
        self._encoder = encoder
        self._db = db

    @property
    def name(self) -> str:
        return self._encoder.name

    @property
    def identity(self) -> str:
        return self._encoder.identity

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        if not texts:
            return self._encoder.encode([])
        return np.concatenate([self._encode_chunk(chunk) for chunk in batched(texts, _CHUNK)])

    def _encode_chunk(self, texts: Sequence[str]) -> np.ndarray:
        keys = [key_of(text) for text in texts]
        kept = self._sound(vectors.fetch(self._db, self.identity, keys))
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}:
            embedded = self._encoder.encode(list(missing.values()))
            new = {key: vector.tobytes() for key, vector in zip(missing, embedded, strict=True)}
            vectors.keep(self._db, self.identity, new)
            kept |= new
        return self._as_rows([kept[key] for key in keys])

    def _sound(self, stored: dict[str, bytes]) -> dict[str, bytes]:
        """Those of the right size and of length one. The others are damaged."""
        size = self._dimensions * np.dtype(np.float32).itemsize
        whole = {key: vector for key, vector in stored.items() if len(vector) == size}
        rows = self._as_rows(list(whole.values()))
        with np.errstate(all="ignore"):
            is_unit = np.abs(np.einsum("ij,ij->i", rows, rows) - 1) < 1e-4
        return dict(compress(whole.items(), is_unit.tolist()))

    def _as_rows(self, stored: Sequence[bytes]) -> np.ndarray:
        return np.frombuffer(b"".join(stored), np.float32).reshape(-1, self._dimensions)

    @cached_property
    def _dimensions(self) -> int:
        return self._encoder.encode([]).shape[1]
