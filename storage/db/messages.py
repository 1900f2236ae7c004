"""The message log: storing each message once, finding it, counting by week and exporting."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import dropwhile, groupby
from typing import Any, Literal, NamedTuple

from labeling.text import MAX_TEXT_LENGTH
from storage.db import Database, erasing
from storage.db.predictions import LoggedText
from storage.db.values import as_list, key_of

Kind = Literal["mention", "dm", "channel", "shortcut", "export", "tracker", "file"]

_TWIN_SECONDS = 120


class Message(NamedTuple):
    origin: str
    """The same for every copy of one message."""
    kind: Kind
    text: str
    sent_at: float
    user: str | None = None
    channel: str | None = None
    ts: str | None = None
    thread_ts: str | None = None
    context: str | None = None
    edited_at: float = 0
    date_key: str | None = None


def slack_origin(channel: str, ts: str) -> str:
    return f"slack:{channel}:{ts}"


def log(db: Database, message: Message) -> bool:
    """Store a message, or follow its edit. False when it is nothing new."""
    return bool(log_all(db, [message]))


def log_all(db: Database, messages: Iterable[Message]) -> int:
    """Returns how many were new."""
    with db.transaction():
        # A message's twin came the other way, and is looked for among those already stored.
        runs = groupby(messages, lambda message: message.kind == "tracker")
        return sum(_log_together(db, list(run)) for _, run in runs)


def _log_together(db: Database, messages: Sequence[Message]) -> int:
    seen = _logged_among(db, [message.origin for message in messages])
    purges = erasing.purges_of(db, (message.user for message in messages))
    new, again = [], []
    for message in messages:
        if message.origin in seen:
            again.append(message)
        elif _is_loggable(message) and not purges.cover(message.user, message.sent_at):
            seen.add(message.origin)
            if not _joins_twin(db, message):
                new.append(message)
    _insert(db, new)
    return len(new) + sum(_log_again(db, message) for message in again)


def is_logged(db: Database, origin: str) -> bool:
    return _find(db, origin) is not None


def count(db: Database) -> int:
    return db.value("SELECT coalesce(sum(asked), 0) FROM texts")


def sent_in_minute(db: Database, user: str, until: float) -> int:
    return db.value(
        "SELECT count(*) FROM messages WHERE user = ? AND sent_at BETWEEN ? AND ?",
        [user, until - 60, until],
    )


def twin_of(db: Database, message: Message) -> str | None:
    """The origin under which the message came the other way: by Slack, or by tracker store."""
    if message.user is None or message.kind == "file":
        return None
    return db.value(
        """SELECT origin FROM messages INDEXED BY messages_by_user
        WHERE user = ? AND sent_at BETWEEN ? AND ? AND twin IS NULL AND (kind = 'tracker') != ?
            AND text_id = (SELECT id FROM texts WHERE key = ?)
        ORDER BY sent_at LIMIT 1""",
        [
            message.user,
            message.sent_at - _TWIN_SECONDS,
            message.sent_at + _TWIN_SECONDS,
            message.kind == "tracker",
            key_of(message.text),
        ],
    )


def add_context(db: Database, origin: str, context: str | None) -> None:
    sql = "UPDATE messages SET context = ? WHERE origin = ? AND text IS NOT NULL"
    db.write(sql, [context, origin])


def _find(db: Database, origin: str) -> sqlite3.Row | None:
    return db.row("SELECT * FROM messages WHERE origin = :it OR twin = :it", {"it": origin})


def _logged_among(db: Database, origins: Sequence[str]) -> set[str]:
    return set(
        db.column(
            """SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM messages WHERE origin = value)
                OR EXISTS (SELECT 1 FROM messages WHERE twin = value)""",
            [as_list(origins)],
        )
    )


def _log_again(db: Database, message: Message) -> bool:
    known = _find(db, message.origin)
    if known is None or message.edited_at <= known["edited_at"]:
        return False
    is_new = known["text"] is not None and _follow_edit(db, known, message)
    erasing.erase_what_was_edited_out(db, known["origin"], known["text"], message.text)
    return is_new


def _is_loggable(message: Message) -> bool:
    return bool(message.text.strip()) and len(message.text) <= MAX_TEXT_LENGTH


def _joins_twin(db: Database, message: Message) -> bool:
    """A query that both Slack and the assistant's tracker store saw counts once."""
    twin = twin_of(db, message)
    if twin is None:
        return False
    db.write(
        """UPDATE messages SET twin = ?, context = coalesce(context, ?),
            channel = coalesce(?, channel), ts = coalesce(?, ts), thread_ts = coalesce(?, thread_ts)
        WHERE origin = ?""",
        [
            message.origin,
            message.context,
            message.channel,
            message.ts,
            message.thread_ts,
            twin,
        ],
    )
    return True


def _count_askings(db: Database, texts: Sequence[str]) -> list[int]:
    """Returns their ids."""
    keys, now = [key_of(text) for text in texts], time.time()
    db.write_values(
        """INSERT INTO texts (key, text, asked, last_logged_at) {values}
        ON CONFLICT (key) DO UPDATE SET asked = asked + 1, last_logged_at = excluded.last_logged_at,
            text = CASE asked WHEN 0 THEN excluded.text ELSE text END""",
        ((key, text, 1, now) for key, text in zip(keys, texts, strict=True)),
    )
    sql = "SELECT (SELECT id FROM texts t WHERE t.key = value) FROM json_each(?)"
    return db.column(sql, [as_list(keys)])


def _insert(db: Database, new: Sequence[Message]) -> None:
    text_ids, now = _count_askings(db, [message.text for message in new]), time.time()
    db.write_values(
        f"INSERT INTO messages ({', '.join(Message._fields)}, text_id, logged_at) {{values}}",
        ((*message, text_id, now) for message, text_id in zip(new, text_ids, strict=True)),
    )


def _follow_edit(db: Database, known: sqlite3.Row, message: Message) -> bool:
    if message.text == known["text"]:
        db.write("UPDATE messages SET edited_at = ? WHERE id = ?", [message.edited_at, known["id"]])
        return False
    if not _is_loggable(message):
        erasing.expire_messages(db, [known["id"]])
        return False
    [text_id] = _count_askings(db, [message.text])
    # The earlier wording expires as a message of its own. So an approval of it stands, and
    # deleting the message later still finds that approval.
    earlier = db.insert(
        "messages",
        origin=f"{known['origin']}#{known['edited_at']}",
        **{name: known[name] for name in ("kind", "user", "text", "text_id", "sent_at")},
        logged_at=known["logged_at"],
    )
    db.write(
        "UPDATE messages SET text = ?, text_id = ?, edited_at = ?, model = NULL WHERE id = ?",
        [message.text, text_id, message.edited_at, known["id"]],
    )
    erasing.expire_messages(db, [earlier])
    db.write("DELETE FROM messages WHERE id = ? AND text_id IS NULL", [earlier])
    return True


def all_queries(db: Database) -> Iterator[dict[str, Any]]:
    """In pages, because one long read would keep erased text in the write-ahead log."""
    last = 0
    with db.utils() as utils:
        log = utils["queries"]
        while page := list(log.rows_where("id > ?", [last], order_by="id", limit=5000)):
            yield from page
            last = page[-1]["id"]


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    queries: int = 0
    unsure: int = 0


def latest_weeks(db: Database, count: int) -> list[Week]:
    """Oldest first, from the first that had a query up to the current one. Weeks are in UTC."""
    today = datetime.now(UTC).date()
    mondays = [today - timedelta(today.weekday(), weeks=back) for back in reversed(range(count))]
    rows = db.rows("SELECT * FROM weeks WHERE monday >= ?", [mondays[0].isoformat()])
    counted = {row["monday"]: (row["queries"], row["unsure"]) for row in rows}
    weeks = (Week(monday, *counted.get(monday.isoformat(), ())) for monday in mondays)
    return list(dropwhile(lambda week: not week.queries, weeks))


@dataclass(frozen=True, slots=True)
class PickedText(LoggedText):
    key: str
    is_open: bool


def picked_text(db: Database, origin: str) -> PickedText | None:
    """None for a message that is not logged, or no longer."""
    row = db.row(
        """SELECT t.id, t.text, t.key, EXISTS (SELECT 1 FROM open_texts WHERE id = t.id)
        FROM messages m JOIN texts t ON t.id = m.text_id WHERE origin = :it OR twin = :it""",
        {"it": origin},
    )
    return PickedText(*row) if row else None


def is_open(db: Database, text_id: int) -> bool:
    return db.row("SELECT 1 FROM open_texts WHERE id = ?", [text_id]) is not None
