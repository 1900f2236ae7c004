"""The labeling functions as last fitted, and what maintainers chose for them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from labeling.votes import Record
from storage.db import Database
from storage.db.values import IN_LIST, as_list

Origin = Literal["written", "pinned", "generated"]
"""`generated` also stands for the functions that the labeler and the Python file bring."""

_LISTED = """(
    SELECT c.*, texts, correct, incorrect, example_keys
    FROM function_choices c LEFT JOIN functions USING (id)
    UNION ALL
    SELECT id, name, description, intent, rule, 'generated', 0, NULL,
        texts, correct, incorrect, example_keys
    FROM functions WHERE id NOT IN (SELECT id FROM function_choices)
)"""
_HAS_THE_WORDS = """NOT EXISTS (
    SELECT 1 FROM json_each(?) WHERE NOT instr(lower(description || ' ' || name), lower(value)))"""


@dataclass(frozen=True, slots=True)
class Function:
    id: str
    name: str
    description: str
    intent: str | None
    rule: dict[str, Any] | None
    """In the paper's JSON. None for a function that may vote for any intent."""
    origin: Origin = "generated"
    off: bool = False
    maintainer: str | None = None
    """Who last chose for it."""
    record: Record | None = None
    """None when the last fit did not have it."""
    example_keys: Sequence[str] = ()


def replace(db: Database, fitted: Iterable[Function]) -> None:
    rows = [
        (
            *_identity(f),
            f.record.texts,
            f.record.correct,
            f.record.incorrect,
            as_list(f.example_keys),
        )
        for f in fitted
        if f.record
    ]
    with db.transaction():
        db.write("DELETE FROM functions")
        db.write_many("INSERT OR IGNORE INTO functions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def count(db: Database, words: Sequence[str]) -> int:
    return db.value(f"SELECT count(*) FROM {_LISTED} WHERE {_HAS_THE_WORDS}", [as_list(words)])


def page(db: Database, words: Sequence[str], offset: int, limit: int) -> list[Function]:
    """Those that name all the words: the maintainers' own first, then the busiest rules."""
    rows = db.rows(
        f"""SELECT * FROM {_LISTED} WHERE {_HAS_THE_WORDS}
        ORDER BY maintainer IS NULL, rule IS NULL, correct + incorrect DESC NULLS FIRST, name
        LIMIT ? OFFSET ?""",
        [as_list(words), limit, offset],
    )
    return [_load(row) for row in rows]


def find(db: Database, function_id: str) -> Function | None:
    row = db.row(f"SELECT * FROM {_LISTED} WHERE id = ?", [function_id])
    return _load(row) if row else None


def chosen(db: Database) -> list[Function]:
    rows = db.rows(f"SELECT * FROM {_LISTED} WHERE maintainer IS NOT NULL ORDER BY name")
    return [_load(row) for row in rows]


def choose(db: Database, function: Function) -> None:
    """Keep its origin, switch and maintainer. One left as generated and on needs no entry."""
    if function.origin == "generated" and not function.off:
        db.write("DELETE FROM function_choices WHERE id = ?", [function.id])
    else:
        db.write(
            "INSERT OR REPLACE INTO function_choices VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [*_identity(function), function.origin, function.off, function.maintainer],
        )


def delete(db: Database, ids: Sequence[str]) -> None:
    with db.transaction():
        for table in ("functions", "function_choices"):
            db.write(f"DELETE FROM {table} WHERE id {IN_LIST}", [as_list(ids)])


def _identity(function: Function) -> tuple[str | None, ...]:
    rule = json.dumps(function.rule) if function.rule else None
    return function.id, function.name, function.description, function.intent, rule


def _load(row: sqlite3.Row) -> Function:
    is_fitted = row["texts"] is not None
    return Function(
        **{name: row[name] for name in ("id", "name", "description", "intent")},
        rule=json.loads(row["rule"] or "null"),
        origin=row["origin"],
        off=bool(row["off"]),
        maintainer=row["maintainer"],
        record=Record(row["texts"], row["correct"], row["incorrect"]) if is_fitted else None,
        example_keys=json.loads(row["example_keys"] or "[]"),
    )
