"""Questions that were passed on to the team, their cards in Slack, and who has replied where."""

import json
import time
from dataclasses import dataclass
from typing import Any

from storage.db import Database, outbox


@dataclass(frozen=True, slots=True)
class Question:
    """A logged Slack message."""

    message_id: int
    text: str
    user: str
    channel: str
    ts: str
    thread_ts: str | None

    @property
    def is_direct(self) -> bool:
        return self.channel.startswith("D")

    @property
    def place(self) -> dict[str, str]:
        """Where a reply goes."""
        thread = self.thread_ts or (None if self.is_direct else self.ts)
        return {"channel": self.channel} | ({"thread_ts": thread} if thread else {})


@dataclass(frozen=True, slots=True)
class Handover:
    id: int
    at: float
    taken_by: str | None
    closed_by: str | None
    is_replied_to: bool
    failed_intent: str | None
    """The intent whose answer did not help."""
    question: Question


_QUESTION = "m.id, m.text, m.user, m.channel, m.ts, m.thread_ts"
_IS_FROM_SLACK = "m.text IS NOT NULL AND m.user IS NOT NULL AND m.ts IS NOT NULL"


def question(db: Database, message_id: int) -> Question | None:
    sql = f"SELECT {_QUESTION} FROM messages m WHERE id = ? AND {_IS_FROM_SLACK}"
    return Question(*row) if (row := db.row(sql, [message_id])) else None


def question_in_thread(db: Database, channel: str, thread_ts: str, origin: str) -> Question | None:
    """The latest that was handed over there, or else the first message, whose `origin` is given."""
    if found := _select(db, "m.channel = ? AND m.thread_ts = ?", [channel, thread_ts]):
        return found[-1].question
    return question_at(db, origin)


def question_at(db: Database, origin: str) -> Question | None:
    sql = f"SELECT {_QUESTION} FROM messages m WHERE origin = ? AND {_IS_FROM_SLACK}"
    return Question(*row) if (row := db.row(sql, [origin])) else None


def open_for(db: Database, message_id: int) -> Handover:
    handover_id = db.insert("handovers", message_id=message_id, at=time.time())
    return _select(db, "h.id = ?", [handover_id])[0]


def get(db: Database, handover_id: int) -> Handover | None:
    return next(iter(_select(db, "h.id = ?", [handover_id])), None)


def of_message(db: Database, message_id: int) -> Handover | None:
    return next(iter(_select(db, "h.message_id = ?", [message_id])), None)


def of_origin(db: Database, origin: str) -> Handover | None:
    return next(iter(_select(db, "m.origin = ?", [origin])), None)


def still_open(db: Database) -> list[Handover]:
    """The oldest first."""
    return _select(db, "closed_by IS NULL", [])


def count_open(db: Database) -> int:
    return db.value("SELECT count(*) FROM handovers WHERE closed_by IS NULL")


def set_state(db: Database, handover_id: int, taken_by: str | None, closed_by: str | None) -> None:
    sql = "UPDATE handovers SET taken_by = ?, closed_by = ? WHERE id = ?"
    db.write(sql, [taken_by, closed_by, handover_id])


def note_card(db: Database, handover_id: int, channel: str, ts: str) -> None:
    """If the question was erased while its card was on the way, the card goes again."""
    sql = "INSERT INTO handover_cards SELECT id, ?, ? FROM handovers WHERE id = ?"
    if not db.write(sql, [channel, ts, handover_id]):
        outbox.put(db, "chat_delete", channel=channel, ts=ts)


def cards(db: Database, handover_id: int) -> list[tuple[str, str]]:
    rows = db.rows("SELECT channel, ts FROM handover_cards WHERE handover_id = ?", [handover_id])
    return [(row["channel"], row["ts"]) for row in rows]


def rewrite_waiting_cards(db: Database, handover_id: int, arguments: dict[str, Any]) -> None:
    sql = "UPDATE outbox SET arguments = json_patch(arguments, ?) WHERE card_of = ?"
    db.write(sql, [json.dumps(arguments), handover_id])


def note_reply(db: Database, asked: Question, at: float) -> None:
    db.write(
        "INSERT INTO first_replies VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = min(at, ?)",
        [asked.message_id, asked.channel, asked.thread_ts or asked.ts, at, at],
    )


def has_person_joined(db: Database, channel: str | None, thread_ts: str | None) -> bool:
    sql = "SELECT 1 FROM first_replies WHERE channel = ? AND thread_ts = ?"
    return db.row(sql, [channel, thread_ts]) is not None


def _select(db: Database, condition: str, parameters: list[object]) -> list[Handover]:
    rows = db.rows(
        f"""SELECT h.id, h.at, taken_by, closed_by,
            EXISTS (SELECT 1 FROM first_replies WHERE message_id = m.id),
            (SELECT given FROM replies WHERE message_id = m.id), {_QUESTION}
        FROM handovers h CROSS JOIN messages m ON m.id = h.message_id
        WHERE {condition} ORDER BY h.at""",
        parameters,
    )
    return [Handover(r[0], r[1], r[2], r[3], bool(r[4]), r[5], Question(*r[6:])) for r in rows]
