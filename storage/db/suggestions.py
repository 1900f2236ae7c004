"""The labeler's suggestions for texts that nobody has decided on."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from labeling.examples import Prediction
from labeling.intents.labels import Label
from storage.db import Database, predictions, review_queue
from storage.db.predictions import LoggedText
from storage.db.values import key_of


@dataclass(frozen=True, slots=True)
class OpenText(LoggedText):
    asked: int
    nlu: Prediction
    needs_context: bool
    skipped: bool
    is_disputed: bool = False
    """An asker said that its answer did not help."""


_OPEN_TEXTS = f"""SELECT t.id, t.text, t.asked, {predictions.COLUMNS},
    EXISTS (SELECT 1 FROM messages INDEXED BY messages_with_context
        WHERE text_id = t.id AND context IS NOT NULL) AS needs_context,
    EXISTS (SELECT 1 FROM replies WHERE text_id = t.id AND NOT helped) AS is_disputed,
    EXISTS (SELECT 1 FROM skips WHERE text_id = t.id AND at > :skipped_after) AS skipped
FROM open_texts t JOIN {predictions.LATEST}"""


def pool(db: Database, limit: int) -> list[OpenText]:
    """The most recently asked open texts that the NLU has parsed.

    They are sorted by text, so that the order in which they arrived changes no result.
    """
    found = _select(db, "ORDER BY t.last_logged_at DESC LIMIT :limit", limit=limit)
    return sorted(found, key=lambda logged: logged.text.casefold())


def unlabelled(db: Database, after: int, limit: int) -> list[OpenText]:
    return _select(
        db,
        """WHERE t.id > :after AND NOT EXISTS (SELECT 1 FROM suggestions WHERE text_id = t.id)
        ORDER BY t.id LIMIT :limit""",
        after=after,
        limit=limit,
    )


def keep(db: Database, labelled: Iterable[tuple[int, Label, bool]]) -> None:
    """Store (text id, label, waiting). A text decided or erased meanwhile is left alone."""
    rows = [
        (
            # A text that fits no intent waits under none, though it keeps its likeliest.
            None if label.status == "unknown" else label.intent,
            label.confidence,
            label.status,
            json.dumps(label.reasons),
            json.dumps(label.likeliest),
            label.nearest and key_of(label.nearest),
            waiting,
            text_id,
        )
        for text_id, label, waiting in labelled
    ]
    db.write_many(
        """INSERT INTO suggestions
        (text_id, intent, confidence, status, votes, likeliest, nearest, waiting)
        SELECT id, ?, ?, ?, ?, ?, ?, ? FROM open_texts WHERE id = ?
        ON CONFLICT DO UPDATE
        SET (intent, confidence, status, votes, likeliest, nearest, waiting) = (
            excluded.intent, excluded.confidence, excluded.status, excluded.votes,
            excluded.likeliest, excluded.nearest, excluded.waiting)""",
        rows,
    )


def plan_readings(db: Database, text_ids: Sequence[int]) -> None:
    with db.transaction():
        db.write("DELETE FROM readings")
        db.write_many(
            "INSERT INTO readings SELECT ?, id FROM open_texts WHERE id = ?", enumerate(text_ids)
        )


def waiting_by_intent(db: Database) -> dict[str | None, int]:
    """Largest first, without the skipped. None counts the texts that seem to fit no intent."""
    rows = db.rows(
        """SELECT intent, sum(texts) AS texts FROM (
            SELECT intent, texts FROM waiting_counts
            UNION ALL SELECT coalesce(intent, ''), -1
            FROM skips CROSS JOIN suggestions USING (text_id) WHERE waiting AND at > ?
        ) GROUP BY intent HAVING sum(texts) > 0 ORDER BY 2 DESC, intent""",
        [review_queue.skipped_since()],
    )
    return {row["intent"] or None: row["texts"] for row in rows}


def count_waiting(db: Database) -> int:
    return sum(waiting_by_intent(db).values())


def _select(db: Database, rest: str, **parameters: int) -> list[OpenText]:
    rows = db.rows(
        f"{_OPEN_TEXTS} {rest}", {**parameters, "skipped_after": review_queue.skipped_since()}
    )
    return [_load(row) for row in rows]


def _load(row: sqlite3.Row) -> OpenText:
    return OpenText(
        row["id"],
        row["text"],
        row["asked"],
        predictions.load(row),
        bool(row["needs_context"]),
        bool(row["skipped"]),
        bool(row["is_disputed"]),
    )
