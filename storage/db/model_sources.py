"""What each embedded model learnt from besides its examples, by id."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from storage.db import Database
from storage.db.values import IN_LIST, as_list


@dataclass(frozen=True)
class Sources:
    pool: list[int]
    """Texts."""
    hints: list[tuple[int, str]]
    """Texts, each with the intent that its askers chose."""
    decisions: list[int]
    rules: list[str]
    """The maintainers' choices about labeling functions."""
    fingerprint: str = ""
    """Of all that these ids and the examples stood for at the last fit."""


def keep(db: Database, model: str, sources: Sources) -> None:
    with db.transaction():
        db.write(
            """DELETE FROM model_sources WHERE model IN (
                SELECT id FROM models WHERE id NOT IN (SELECT model FROM model_examples))"""
        )
        db.write(
            "INSERT OR REPLACE INTO model_sources VALUES (?, ?)",
            [model, json.dumps(asdict(sources))],
        )


def find(db: Database, model: str) -> Sources | None:
    """None for a model of the first release, which learnt from its examples alone."""
    content = db.value("SELECT content FROM model_sources WHERE model = ?", [model])
    return Sources(**json.loads(content)) if content else None


def models(db: Database) -> list[str]:
    return db.column("SELECT model FROM model_sources")


def unerased_texts(db: Database, ids: Sequence[int]) -> dict[int, str]:
    sql = f"SELECT id, text FROM texts WHERE id {IN_LIST} AND asked > 0 AND problem IS NULL"
    return {row["id"]: row["text"] for row in db.rows(sql, [as_list(ids)])}


def ids_of_texts(db: Database, keys: Sequence[str]) -> dict[str, int]:
    rows = db.rows(f"SELECT key, id FROM texts WHERE key {IN_LIST}", [as_list(keys)])
    return {row["key"]: row["id"] for row in rows}
