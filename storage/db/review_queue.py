"""The texts that wait for review: which come next, their suggestions, and which were skipped."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass

from labeling.examples import Prediction
from storage.db import Database, predictions
from storage.db.values import IN_LIST, as_list

# Open, in nobody's review batch, not skipped lately, and not kept for a group's sample.
_IS_FREE = """EXISTS (SELECT 1 FROM open_texts WHERE id = s.text_id)
    AND NOT EXISTS (SELECT 1 FROM review_items WHERE text_id = s.text_id)
    AND NOT EXISTS (SELECT 1 FROM skips WHERE text_id = s.text_id AND at > :since)
    AND NOT EXISTS (SELECT 1 FROM group_texts WHERE text_id = s.text_id AND in_sample)"""
SKIP_SECONDS = 6 * 24 * 3600
"""A skipped message comes back at next week's review."""

_PUT_OFF = """skips k CROSS JOIN suggestions s USING (text_id)
    WHERE k.at > ? AND EXISTS (SELECT 1 FROM open_texts WHERE id = k.text_id)"""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The labeler's guess for a waiting text, with all that a maintainer is shown about it."""

    text_id: int
    key: str
    text: str
    asked: int
    intent: str | None
    confidence: float
    status: str
    votes: list[str]
    likeliest: list[tuple[str, float]]
    nearest_key: str | None
    nlu: Prediction
    context: str | None
    channel: str | None
    """With `ts`, its latest asking in a channel."""
    ts: str | None


def planned(db: Database, limit: int) -> list[int]:
    return db.column(
        f"""SELECT s.text_id FROM readings r JOIN suggestions s USING (text_id)
        WHERE {_IS_FREE} ORDER BY position LIMIT :limit""",
        {"since": skipped_since(), "limit": limit},
    )


def waiting_under(db: Database, intent: str | None, limit: int) -> list[int]:
    """The likeliest to be right first."""
    return db.column(
        f"""SELECT s.text_id FROM suggestions s INDEXED BY suggestions_waiting
        WHERE waiting AND intent IS :intent AND {_IS_FREE} ORDER BY confidence DESC LIMIT :limit""",
        {"since": skipped_since(), "intent": intent, "limit": limit},
    )


def between(db: Database, one: str, other: str, limit: int) -> list[int]:
    """Of the least sure under either intent, first those likeliest to have the other."""
    under = """SELECT * FROM (
        SELECT text_id, likeliest, confidence, :{1} AS rival
        FROM suggestions INDEXED BY suggestions_waiting
        WHERE waiting AND intent = :{0} ORDER BY confidence LIMIT 500)"""
    return db.column(
        f"""SELECT s.text_id
        FROM ({under.format("one", "other")} UNION ALL {under.format("other", "one")}) s
        WHERE {_IS_FREE} ORDER BY (
            SELECT json_extract(value, '$[1]') FROM json_each(likeliest)
            WHERE json_extract(value, '$[0]') = rival
        ) DESC, confidence LIMIT :limit""",
        {"since": skipped_since(), "one": one, "other": other, "limit": limit},
    )


def left_unsaved(db: Database, maintainer: str) -> list[int]:
    """Texts on which this maintainer made a choice, and closed the review batch."""
    return db.column(
        f"""SELECT s.text_id FROM unsaved_choices c CROSS JOIN suggestions s USING (text_id)
        WHERE maintainer = :maintainer AND saved_on IS NULL AND {_IS_FREE} ORDER BY c.rowid""",
        {"since": skipped_since(), "maintainer": maintainer},
    )


def recall_unfinished(db: Database) -> None:
    """Open texts wait if they have an unsaved choice, or duplicated an example that is gone."""
    db.write(
        """UPDATE suggestions SET waiting = 1 WHERE text_id IN (
            SELECT text_id FROM unsaved_choices WHERE saved_on IS NULL
            UNION SELECT t.id FROM decisions d CROSS JOIN texts t ON t.key = d.subject
            WHERE d.action = 'duplicate'
        ) AND EXISTS (SELECT 1 FROM open_texts WHERE id = text_id)"""
    )


def unclaimed(db: Database, text_ids: Sequence[int]) -> list[int]:
    claimed = set(db.column("SELECT text_id FROM review_items"))
    return [text_id for text_id in text_ids if text_id not in claimed]


def suggestions(db: Database, text_ids: Sequence[int]) -> dict[int, Suggestion]:
    rows = db.rows(
        f"""SELECT t.id, t.key, t.text, t.asked, s.*, {predictions.COLUMNS}, m.channel, m.ts,
            (SELECT context FROM messages WHERE text_id = t.id ORDER BY id DESC) AS context
        FROM texts t JOIN suggestions s ON s.text_id = t.id JOIN {predictions.LATEST}
        LEFT JOIN messages m ON m.id = (
            SELECT id FROM messages WHERE text_id = t.id AND text IS NOT NULL AND ts IS NOT NULL
                AND channel NOT LIKE 'D%' ORDER BY id DESC
        ) WHERE t.id {IN_LIST}""",
        [as_list(text_ids)],
    )
    return {
        row["id"]: Suggestion(
            text_id=row["id"],
            key=row["key"],
            text=row["text"],
            asked=row["asked"],
            intent=row["intent"],
            confidence=row["confidence"],
            status=row["status"],
            votes=json.loads(row["votes"]),
            likeliest=[tuple(pair) for pair in json.loads(row["likeliest"])],
            nearest_key=row["nearest"],
            nlu=predictions.load(row),
            context=row["context"],
            channel=row["channel"],
            ts=row["ts"],
        )
        for row in rows
    }


def skipped_since() -> float:
    """Skips before this time have run out."""
    return time.time() - SKIP_SECONDS


def skip(db: Database, text_ids: Sequence[int], review_batch_id: int) -> None:
    db.write(
        f"INSERT OR REPLACE INTO skips SELECT id, ?, ? FROM texts WHERE id {IN_LIST}",
        [time.time(), review_batch_id, as_list(text_ids)],
    )


def unskip(db: Database, text_ids: Sequence[int]) -> None:
    db.write(f"DELETE FROM skips WHERE text_id {IN_LIST}", [as_list(text_ids)])


def undo_skips(db: Database, review_batch_id: int | None) -> int:
    """Bring back what was skipped in this review batch, and return how many."""
    return db.write("DELETE FROM skips WHERE review_batch_id = ?", [review_batch_id])


def skipped(db: Database) -> list[int]:
    """Those that are still undecided, the longest put off first."""
    return db.column(f"SELECT text_id FROM {_PUT_OFF} ORDER BY k.at, text_id", [skipped_since()])
