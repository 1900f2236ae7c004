"""What the NLU said about each text."""

import sqlite3
import time
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from labeling.examples import Prediction
from storage.db import Database, traffic
from storage.db.facts import Fact
from storage.db.values import IN_LIST, as_list, dump_entities, load_entities, monday_of

LATEST = """predictions p ON p.id = (SELECT max(id) FROM predictions WHERE text_id = t.id)"""
"""Joins each text `t` to its newest prediction `p`."""
COLUMNS = "p.intent AS nlu_intent, p.confidence AS nlu_confidence, p.model, p.fallback, p.entities"
UNPARSED_COLUMNS = "text_id, m.text, m.id, kind, user, channel, ts, thread_ts, sent_at, edited_at"

_BACKLOG_END = Fact[int]("backlog_end", 0)
"""Unparsed messages up to this id wait for a job of their own, so that they hold nothing up."""


@dataclass(frozen=True, slots=True)
class LoggedText:
    text_id: int
    text: str


@dataclass(frozen=True, slots=True)
class Unparsed(LoggedText):
    id: int
    kind: str
    user: str | None
    channel: str | None
    ts: str | None
    thread_ts: str | None
    sent_at: float
    edited_at: float


def unparsed(db: Database, limit: int) -> list[Unparsed]:
    """Those that came after the backlog. The newest first, since somebody may be waiting."""
    return _unparsed(db, "m.id > ?", _BACKLOG_END.get(db), limit)


def backlog(db: Database, limit: int) -> list[Unparsed]:
    """The newest first."""
    return _unparsed(db, "m.id <= ?", _BACKLOG_END.get(db), limit)


def are_many_unparsed(db: Database, many: int) -> bool:
    """Whether more than `many` came after the backlog."""
    sql = """SELECT 1 FROM messages INDEXED BY messages_unparsed
        WHERE model IS NULL AND text IS NOT NULL AND id > ?
            AND text_id NOT IN (SELECT id FROM texts WHERE problem IS NOT NULL) LIMIT 1 OFFSET ?"""
    return db.row(sql, [_BACKLOG_END.get(db), many]) is not None


def has_backlog(db: Database) -> bool:
    return bool(_BACKLOG_END.get(db))


def leave_the_rest_as_backlog(db: Database) -> None:
    _BACKLOG_END.put(db, db.value("SELECT max(id) FROM messages"))


def close_backlog(db: Database) -> None:
    """Whatever joined it meanwhile stays in it."""
    with db.transaction():
        if not backlog(db, 1):
            _BACKLOG_END.remove(db)


def bring_forward_most_asked(db: Database, limit: int) -> list[Unparsed]:
    """A message for each of the most asked new texts. They count as just asked, so are pooled."""
    ids = db.column(
        """SELECT id FROM texts t WHERE asked > 1 AND problem IS NULL
            AND NOT EXISTS (SELECT 1 FROM predictions WHERE text_id = t.id)
        ORDER BY asked DESC LIMIT ?""",
        [limit],
    )
    db.write(f"UPDATE texts SET last_logged_at = ? WHERE id {IN_LIST}", [time.time(), as_list(ids)])
    latest = """m.id IN (
        SELECT (SELECT max(id) FROM messages WHERE text_id = value) FROM json_each(?))"""
    return _unparsed(db, latest, as_list(ids), limit)


def _unparsed(db: Database, condition: str, parameter: object, limit: int) -> list[Unparsed]:
    rows = db.rows(
        f"""SELECT {UNPARSED_COLUMNS}
        FROM messages m INDEXED BY messages_unparsed JOIN texts t ON t.id = text_id
        WHERE model IS NULL AND m.text IS NOT NULL AND t.problem IS NULL AND {condition}
        ORDER BY m.id DESC LIMIT ?""",
        [parameter, limit],
    )
    return [Unparsed(*row) for row in rows]


def unparsed_by_origin(db: Database, origin: str) -> Unparsed | None:
    row = db.row(
        f"""SELECT {UNPARSED_COLUMNS}
        FROM messages m WHERE origin = ? AND model IS NULL AND text IS NOT NULL""",
        [origin],
    )
    return Unparsed(*row) if row else None


def outdated(db: Database, model: str, after: int, limit: int) -> list[LoggedText]:
    """Waiting texts that this model has not parsed, in the order of their ids."""
    rows = db.rows(
        """SELECT t.id, t.text FROM suggestions s JOIN texts t ON t.id = s.text_id
        WHERE s.text_id > ? AND waiting AND problem IS NULL
            AND NOT EXISTS (SELECT 1 FROM predictions WHERE text_id = t.id AND model = ?)
        ORDER BY s.text_id LIMIT ?""",
        [after, model, limit],
    )
    return [LoggedText(*row) for row in rows]


def count_unparsed(db: Database) -> int:
    """As a difference, so that of a large backlog only the index is read."""
    return db.value(
        """SELECT (
            SELECT count(*) FROM messages INDEXED BY messages_unparsed
            WHERE model IS NULL AND text IS NOT NULL
        ) - (
            SELECT count(*) FROM texts t CROSS JOIN messages m ON m.text_id = t.id
            WHERE problem IS NOT NULL AND model IS NULL AND m.text IS NOT NULL)"""
    )


def record(
    db: Database,
    parsed: Sequence[tuple[Unparsed, Prediction]],
    threshold: float,
    left_out: Container[str],
) -> list[tuple[Unparsed, Prediction]]:
    """Returns the ones recorded: a message edited or erased meanwhile is not.

    Spot checks stand for the traffic, so it must not count the texts `left_out` of their draws.
    """
    with db.transaction():
        fresh = [
            (message, prediction)
            for message, prediction in parsed
            if db.write(
                """UPDATE messages SET model = ?
                WHERE id = ? AND text_id = ? AND model IS NULL AND text IS NOT NULL""",
                [prediction.model, message.id, message.text_id],
            )
        ]
        keep(db, fresh)
        new = [(m.sent_at, m.text, p) for m, p in fresh if not m.edited_at]
        _count(db, new, threshold, left_out)
        return fresh


def count_again(
    db: Database, ids: Iterable[int], threshold: float, left_out: Container[str], each_as: int
) -> None:
    """Count those of these messages that are parsed in their weeks or, as -1, take them out."""
    parsed = db.rows(
        f"""SELECT sent_at, text, {COLUMNS}
        FROM messages m JOIN predictions p USING (text_id, model) WHERE m.id {IN_LIST}""",
        [as_list(ids)],
    )
    _count(db, [(r["sent_at"], r["text"], load(r)) for r in parsed], threshold, left_out, each_as)


def _count(
    db: Database,
    sent: Sequence[tuple[float, str, Prediction]],
    threshold: float,
    left_out: Container[str],
    each_as: int = 1,
) -> None:
    traffic.count(db, [(at, p) for at, text, p in sent if text not in left_out], each_as)
    # The threshold may have changed since a message was counted.
    db.write_many(
        f"""INSERT INTO weeks VALUES ({monday_of("?")}, ?, ?)
        ON CONFLICT DO UPDATE SET queries = queries + excluded.queries,
            unsure = max(0, min(unsure + excluded.unsure, queries + excluded.queries))""",
        ((at, each_as, each_as * p.is_unsure(threshold)) for at, _, p in sent),
    )


def keep(db: Database, parsed: Sequence[tuple[LoggedText, Prediction]]) -> None:
    db.write_many(
        """INSERT OR REPLACE INTO predictions
        (text_id, model, intent, confidence, fallback, entities)
        SELECT id, ?, ?, ?, ?, ? FROM texts WHERE id = ? AND asked > 0""",
        (
            (p.model, p.intent, p.confidence, p.fallback, dump_entities(p.entities), text.text_id)
            for text, p in parsed
        ),
    )


def load(row: sqlite3.Row) -> Prediction:
    """From a row that has `COLUMNS`."""
    return Prediction(
        row["nlu_intent"],
        row["nlu_confidence"],
        row["model"],
        bool(row["fallback"]),
        load_entities(row["entities"]),
    )


def set_aside(db: Database, text_id: int, problem: str) -> None:
    db.write("UPDATE texts SET problem = ? WHERE id = ?", [problem, text_id])


def count_set_aside(db: Database) -> int:
    return db.value("SELECT count(*) FROM texts WHERE problem IS NOT NULL")


def latest_model(db: Database) -> str | None:
    """The model that last made a prediction."""
    return db.value(
        "SELECT model FROM predictions WHERE intent IS NOT NULL ORDER BY id DESC LIMIT 1"
    )
