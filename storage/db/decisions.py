"""What maintainers decided. Training data and the review queue derive from this."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from labeling.examples import Entity, Example
from storage.db import Database
from storage.db.values import IN_LIST, as_list, dump_entities, key_of, load_entities

APPROVE, NO_INTENT, REJECT, DUPLICATE = "approve", "no_intent", "reject", "duplicate"
"""Actions on a query. A duplicate's text was in the training data already."""
KEEP, MOVE, REMOVE = "keep", "move", "remove"
"""Actions on an example. `suggested` holds the intent that it had."""
FROM_A_SHEET = "faq:"
"""How the subject begins when a question came with an FAQ sheet, and nobody asked it."""


@dataclass(frozen=True, slots=True)
class Decision:
    kind: str
    subject: str
    action: str
    text: str
    intent: str | None = None
    entities: tuple[Entity, ...] = ()
    suggested: str | None = None
    confidence: float | None = None
    read: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedDecision(Decision):
    """A recorded decision, and what became of it."""

    id: int
    batch: int
    maintainer: str
    at: float
    text_key: str
    undone: bool
    written: bool
    """autolf has carried it into the training files."""
    held: bool
    """A rollback holds it back."""
    proposed: bool = False
    """autolf set out to write it, so the files may come to show it."""

    @property
    def stands(self) -> bool:
        return not (self.undone or self.held)

    @property
    def example(self) -> Example:
        return Example(self.text, self.intent or "", self.entities, self.read)


def record(
    db: Database, decisions: Iterable[Decision], maintainer: str, batch: int | None = None
) -> list[RecordedDecision]:
    """Record one press, or more of the press `batch`. What is decided already stays so."""
    with db.transaction():
        first = last_id(db) + 1
        for decision in decisions:
            if decision.kind != "example" and is_decided(db, decision.kind, decision.subject):
                continue
            db.insert(
                "decisions",
                batch=batch or first,
                kind=decision.kind,
                subject=decision.subject,
                action=decision.action,
                text=decision.text,
                text_key=key_of(decision.text),
                intent=decision.intent,
                entities=dump_entities(decision.entities),
                suggested=decision.suggested,
                confidence=decision.confidence,
                read=decision.read,
                maintainer=maintainer,
                at=time.time(),
            )
        recorded = select(db, "id >= ?", [first])
        keys = [key for decision in recorded for key in (decision.subject, decision.text_key)]
        set_waiting(db, keys, False)
        return recorded


def undo(
    db: Database, ids: Sequence[int], maintainer: str, batch: int | None = None
) -> list[RecordedDecision]:
    """Take decisions back, perhaps as part of the press `batch`. Returns those that stood."""
    with db.transaction():
        standing = select(db, f"id {IN_LIST} AND NOT undone", [as_list(ids)])
        batch, now = batch or last_id(db) + 1, time.time()
        db.write_many(
            """INSERT INTO decisions (batch, kind, subject, action, read, maintainer, at, undoes)
            VALUES (?, ?, ?, 'undo', 1, ?, ?, ?)""",
            ((batch, v.kind, v.subject, maintainer, now, v.id) for v in standing),
        )
        set_waiting(db, [decision.subject for decision in standing], True)
        return standing


def is_decided(db: Database, kind: str, subject: str) -> bool:
    sql = "SELECT 1 FROM recorded_decisions WHERE subject = ? AND kind = ? AND NOT undone"
    return db.row(sql, [subject, kind]) is not None


def ids_about(db: Database, kind: str, subject: str) -> list[int]:
    return db.column(
        "SELECT id FROM recorded_decisions WHERE subject = ? AND kind = ?", [subject, kind]
    )


def about_query(db: Database, key: str) -> list[RecordedDecision]:
    return select(db, "subject = ? AND kind = 'query'", [key])


def of_kind(db: Database, kind: str) -> list[RecordedDecision]:
    """Oldest first, with those taken back."""
    return select(db, "kind = ?", [kind])


def approvals(db: Database) -> list[RecordedDecision]:
    """Oldest first, with those taken back or held."""
    return select(db, "kind = 'query' AND action = ?", [APPROVE])


def note_untouched(db: Database, ids: Iterable[int]) -> None:
    """These approve a guess on which nothing was pressed, which is weak evidence at best."""
    db.write_many("INSERT INTO untouched VALUES (?)", ([decision_id] for decision_id in ids))


def untouched(db: Database) -> set[int]:
    return set(db.column("SELECT decision_id FROM untouched"))


def last_id(db: Database) -> int:
    return db.value("SELECT seq FROM sqlite_sequence WHERE name = 'decisions'") or 0


def count_approved(db: Database) -> int:
    return db.value(
        "SELECT count(*) FROM recorded_decisions WHERE action = ? AND NOT undone", [APPROVE]
    )


def count_held(db: Database) -> int:
    return db.value("SELECT count(*) FROM recorded_decisions WHERE held AND NOT undone")


def count_read_after(db: Database, decision_id: int) -> int:
    sql = "SELECT count(*) FROM recorded_decisions WHERE id > ? AND kind = 'query' AND read"
    return db.value(sql, [decision_id])


def set_state(db: Database, ids: Sequence[int], **state: object) -> None:
    """Set `written`, `proposed` or `held`."""
    for name, value in state.items():
        db.write(
            f"""INSERT INTO decision_states (decision_id, {name}) SELECT id, ? FROM decisions
            WHERE id {IN_LIST} ON CONFLICT DO UPDATE SET {name} = excluded.{name}""",
            [value, as_list(ids)],
        )


def release_held(db: Database) -> int:
    with db.transaction():
        released = count_held(db)
        # Written again, also where the rollback was killed before it noted the lines' removal.
        db.write(
            """UPDATE decision_states SET held = 0, written = 0, proposed = proposed OR written
            WHERE held"""
        )
        return released


def select(db: Database, condition: str, parameters: Sequence[object]) -> list[RecordedDecision]:
    """For the modules of this package."""
    rows = db.rows(f"SELECT * FROM recorded_decisions WHERE {condition} ORDER BY id", parameters)
    return [_load(row) for row in rows]


def _load(row: sqlite3.Row) -> RecordedDecision:
    flags = {name: bool(row[name]) for name in ("read", "undone", "written", "proposed", "held")}
    return RecordedDecision(**{**row, **flags, "entities": load_entities(row["entities"])})


def set_waiting(db: Database, keys: Sequence[str], waiting: bool) -> None:
    texts = "open_texts" if waiting else "texts"
    db.write(
        f"""UPDATE suggestions SET waiting = ?
        WHERE text_id IN (SELECT id FROM {texts} WHERE key {IN_LIST})""",
        [waiting, as_list(keys)],
    )
