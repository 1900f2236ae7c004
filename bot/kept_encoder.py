"""An encoder that embeds each stored text once."""

from collections.abc import Sequence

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
        kept = vectors.fetch(self._db, self.identity, keys)
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}:
            embedded = self._encoder.encode(list(missing.values()))
            new = {key: vector.tobytes() for key, vector in zip(missing, embedded, strict=True)}
            vectors.keep(self._db, self.identity, new)
            kept |= new
        return np.frombuffer(b"".join(kept[key] for key in keys), np.float32).reshape(len(keys), -1)
