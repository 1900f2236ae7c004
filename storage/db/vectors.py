"""Embeddings of logged texts and examples, by encoder."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from labeling.batches import batched
from labeling.encoder import Encoder
from storage.db import Database
from storage.db.values import IN_LIST, as_list, key_of

_DROPPED_AT_ONCE = 1_000
_CHUNK = 2_000
_MOST_IN_MEMORY = 30_000


def fetch(db: Database, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
    rows = db.rows(
        f"SELECT key, CAST(vector AS BLOB) AS vector FROM vectors "
        f"WHERE key {IN_LIST} AND encoder = ?",
        [as_list(keys), encoder],
    )
    return {row["key"]: row["vector"] for row in rows}


def keep(db: Database, encoder: str, vectors: Mapping[str, bytes]) -> None:
    """Only vectors of stored texts are kept, so one whose text was erased meanwhile is not."""
    db.write_many(
        """INSERT OR REPLACE INTO vectors SELECT :encoder, :key, :vector
        WHERE EXISTS (SELECT 1 FROM texts WHERE key = :key)
            OR EXISTS (SELECT 1 FROM examples WHERE key = :key)""",
        ({"encoder": encoder, "key": key, "vector": vector} for key, vector in vectors.items()),
    )


def drop_unused(db: Database, encoder: str) -> int:
    """Drop the vectors of other encoders, and of examples that are gone. Returns how many."""
    # Not by rowid, which compacting the file changes.
    unused = db.rows(
        """SELECT key, encoder FROM vectors v WHERE encoder != ?
            OR NOT EXISTS (SELECT 1 FROM texts WHERE key = v.key)
            AND NOT EXISTS (SELECT 1 FROM examples WHERE key = v.key)""",
        [encoder],
    )
    for chunk in batched(map(tuple, unused), _DROPPED_AT_ONCE):
        db.write_many("DELETE FROM vectors WHERE key = ? AND encoder = ?", chunk)
    return len(unused)


class CachingEncoder:
    """Vectors of texts that are not stored, such as one without its signature, stay in memory."""

    def __init__(self, encoder: Encoder, db: Database) -> None:
        self._encoder = encoder
        self._db = db
        self._in_memory: dict[str, bytes] = {}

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
        kept = self._undamaged(fetch(self._db, self.identity, keys))
        kept = {key: self._in_memory[key] for key in keys if key in self._in_memory} | kept
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in kept}:
            embedded = self._encoder.encode(list(missing.values()))
            new = {key: vector.tobytes() for key, vector in zip(missing, embedded, strict=True)}
            self._keep(new)
            kept |= new
        return self._as_rows([kept[key] for key in keys])

    def _keep(self, new: Mapping[str, bytes]) -> None:
        keep(self._db, self.identity, new)
        stored = fetch(self._db, self.identity, list(new))
        if len(self._in_memory) > _MOST_IN_MEMORY:
            self._in_memory = {}
        self._in_memory |= {key: vector for key, vector in new.items() if key not in stored}

    def _undamaged(self, stored: dict[str, bytes]) -> dict[str, bytes]:
        """Those of the right size and of length one."""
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
