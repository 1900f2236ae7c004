"""Embeddings of logged texts and examples, by encoder."""

from collections.abc import Mapping, Sequence

from labeling.batches import batched
from storage.db import Database
from storage.db.values import IN_LIST, as_list

_DROPPED_AT_ONCE = 1_000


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
