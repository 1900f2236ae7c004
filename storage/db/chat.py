"""Watched channels, the talk in them, and the dialogs that it is split into."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from storage.db import Database, erasing, erasing_talk
from storage.db.facts import Fact
from storage.db.values import IN_LIST, as_list

_UNWATCHED = Fact[dict[str, float]]("unwatched", {})
_COLUMNS = "id, channel, ts, thread_ts, user, text, sent_at, parent, dialog, judged, edited_at"


@dataclass(frozen=True, slots=True)
class ChatMessage:
    id: int
    channel: str
    ts: str
    thread_ts: str | None
    """Null unless it is a reply in a thread."""
    user: str
    text: str
    sent_at: float
    parent: int | None
    dialog: int | None
    judged: bool
    edited_at: float


def keep(
    db: Database,
    channel: str,
    ts: str,
    thread_ts: str | None,
    user: str,
    text: str,
    edited_at: float,
) -> bool:
    """Store a message, or follow its edit. False when it is nothing new."""
    with db.transaction():
        known = db.row("SELECT * FROM chat WHERE channel = ? AND ts = ?", [channel, ts])
        if known is None:
            if not text or erasing.is_forgotten(db, user, float(ts)):
                return False
            place = {"channel": channel, "ts": ts, "thread_ts": thread_ts}
            times = {"sent_at": float(ts), "edited_at": edited_at, "logged_at": time.time()}
            db.insert("chat", user=user, text=text, **place, **times)
            return True
        if known["text"] in (None, text) or edited_at <= known["edited_at"]:
            return False
        erasing_talk.follow_edit(db, known["id"], known["text"], text)
        db.write(
            "UPDATE chat SET text = ?, edited_at = ?, judged = 0 WHERE id = ?",
            [text, edited_at, known["id"]],
        )
        return True


def holds(db: Database, channel: str, ts: str) -> bool:
    return db.row("SELECT 1 FROM chat WHERE channel = ? AND ts = ?", [channel, ts]) is not None


def find(db: Database, channel: str, ts: str) -> ChatMessage | None:
    return next(iter(_select(db, "channel = ? AND ts = ? AND text != ''", [channel, ts])), None)


def with_ids(db: Database, ids: Iterable[int | None]) -> list[ChatMessage]:
    return _select(db, f"id {IN_LIST} AND text IS NOT NULL ORDER BY sent_at", [as_list(ids)])


def text_of(db: Database, channel: str, ts: str) -> str | None:
    return db.value("SELECT text FROM chat WHERE channel = ? AND ts = ?", [channel, ts])


def is_from_ended_watch(db: Database, channel: str, ts: str) -> bool:
    """It was stored before the channel was last unwatched."""
    sql = "SELECT 1 FROM chat WHERE channel = ? AND ts = ? AND logged_at <= ?"
    return db.row(sql, [channel, ts, _UNWATCHED.get(db).get(channel, 0)]) is not None


def tangled(db: Database, limit: int) -> list[ChatMessage]:
    """One channel's earliest messages that have no dialog yet."""
    waiting = "dialog IS NULL AND text IS NOT NULL"
    channel = db.value(f"SELECT channel FROM chat WHERE {waiting} LIMIT 1")
    return _select(db, f"{waiting} AND channel = ? ORDER BY sent_at LIMIT ?", [channel, limit])


def before(db: Database, message: ChatMessage, limit: int) -> list[ChatMessage]:
    """The untangled messages above it in its channel, threads aside."""
    return _select(
        db,
        """channel = ? AND sent_at < ? AND thread_ts IS NULL AND text IS NOT NULL
        AND +dialog IS NOT NULL ORDER BY sent_at DESC LIMIT ?""",
        [message.channel, message.sent_at, limit],
    )[::-1]


def thread(db: Database, channel: str, root_ts: str) -> list[ChatMessage]:
    return _select(
        db,
        """id IN (SELECT id FROM chat WHERE channel = :channel AND ts = :ts
            UNION SELECT id FROM chat WHERE channel = :channel AND thread_ts = :ts)
        AND text IS NOT NULL ORDER BY sent_at""",
        {"channel": channel, "ts": root_ts},
    )


def link(db: Database, links: Iterable[tuple[int, int]]) -> None:
    """Take (message, the one it answers), earlier messages first. An opener answers itself."""
    db.write_many(
        """UPDATE chat SET parent = ?2,
            dialog = CASE ?1 WHEN ?2 THEN ?1 ELSE (SELECT dialog FROM chat WHERE id = ?2) END
        WHERE id = ?1""",
        links,
    )


def unjudged_dialogs(db: Database) -> dict[int, float]:
    """The dialogs with something new in them, and when each was last spoken in."""
    rows = db.rows(
        """SELECT dialog, (SELECT max(sent_at) FROM chat WHERE dialog = c.dialog) FROM chat c
        INDEXED BY chat_unjudged WHERE NOT judged AND text IS NOT NULL AND dialog IS NOT NULL
        GROUP BY dialog"""
    )
    return {row[0]: row[1] for row in rows}


def unread(db: Database) -> tuple[int, float]:
    """How many messages wait to be read, and when the latest was sent."""
    [(count, latest)] = db.rows(
        """SELECT count(*), max(sent_at) FROM chat INDEXED BY chat_unjudged
        WHERE NOT judged AND text IS NOT NULL"""
    )
    return count, latest or 0


def read_again(db: Database, dialogs: Iterable[int | None]) -> None:
    db.write(f"UPDATE chat SET judged = 0 WHERE dialog {IN_LIST}", [as_list(dialogs)])


def dialogs(db: Database, ids: Sequence[int]) -> list[list[ChatMessage]]:
    found: dict[int | None, list[ChatMessage]] = {}
    condition = f"dialog {IN_LIST} AND text IS NOT NULL ORDER BY dialog, sent_at"
    for message in _select(db, condition, [as_list(ids)]):
        found.setdefault(message.dialog, []).append(message)
    return list(found.values())


def is_unchanged(db: Database, messages: Sequence[ChatMessage]) -> bool:
    """Whether none was edited or erased since it was read."""
    now = db.rows(
        f"SELECT id, text FROM chat WHERE id {IN_LIST}", [as_list(m.id for m in messages)]
    )
    return {tuple(row) for row in now} == {(message.id, message.text) for message in messages}


def mark_judged(db: Database, messages: Iterable[ChatMessage]) -> None:
    db.write_many(
        "UPDATE chat SET judged = 1 WHERE id = ? AND text = ?", ((m.id, m.text) for m in messages)
    )


def history_of(db: Database, message: ChatMessage) -> tuple[int, int, float]:
    """Of its author before it: filed reports, messages, and days since the first of those."""
    earlier = {"user": message.user, "at": message.sent_at}
    [(sent, first)] = db.rows(
        "SELECT count(*), min(sent_at) FROM chat WHERE user = :user AND sent_at < :at", earlier
    )
    reports = db.value(
        """SELECT count(*) FROM chat c JOIN reports r ON r.chat_id = c.id
        JOIN standing_drafts d ON d.id = r.draft_id
        WHERE c.user = :user AND c.sent_at < :at AND d.kind = 'bug' AND action = 'file'""",
        earlier,
    )
    return reports, sent, (message.sent_at - first) / 86_400 if first else 0.0


def _select(db: Database, condition: str, parameters: Sequence[object] | dict) -> list[ChatMessage]:
    return [
        ChatMessage(*row)
        for row in db.rows(f"SELECT {_COLUMNS} FROM chat WHERE {condition}", parameters)
    ]


def watch(db: Database, channel: str, maintainer: str, since: float) -> None:
    db.write(
        "INSERT OR IGNORE INTO watched (channel, maintainer, since) VALUES (?, ?, ?)",
        [channel, maintainer, since],
    )


def unwatch(db: Database, channel: str) -> bool:
    with db.transaction():
        if was_watched := db.write("DELETE FROM watched WHERE channel = ?", [channel]):
            _UNWATCHED.put(db, _UNWATCHED.get(db) | {channel: time.time()})
        return bool(was_watched)


def watched_channels(db: Database) -> dict[str, float]:
    """Since when each is watched."""
    return {row["channel"]: row["since"] for row in db.rows("SELECT * FROM watched ORDER BY since")}


def note_privacy(db: Database, channel: str, is_public: bool) -> None:
    if db.row("SELECT 1 FROM watched WHERE channel = ? AND is_public != ?", [channel, is_public]):
        db.write("UPDATE watched SET is_public = ? WHERE channel = ?", [is_public, channel])
