"""Where in a conversation a logged text was said, and what the log has from before it."""

from storage.db import Database
from storage.db.messages import Message

_COLUMNS = ", ".join(Message._fields)
_MAY_HAVE_TURNS_BEFORE = "(kind = 'tracker' OR channel LIKE 'D%' OR thread_ts != ts)"


def latest_in_one(db: Database, text_id: int) -> Message | None:
    """The text's latest message in a thread, a DM or a tracker store."""
    return _latest(db, text_id, _MAY_HAVE_TURNS_BEFORE)


def latest(db: Database, text_id: int) -> Message | None:
    return _latest(db, text_id, "1")


def logged_before(db: Database, message: Message, since: float, limit: int) -> list[Message]:
    """The same sender's, in the same place, oldest first."""
    rows = db.rows(
        f"""SELECT {_COLUMNS} FROM messages INDEXED BY messages_by_user
        WHERE user = ? AND sent_at >= ? AND sent_at < ? AND text IS NOT NULL AND channel IS ?
            AND (coalesce(thread_ts, ts) IS ? OR ? IS NULL)
        ORDER BY sent_at DESC LIMIT ?""",
        [message.user, since, message.sent_at, message.channel, *[message.thread_ts] * 2, limit],
    )
    return [Message(*row) for row in reversed(rows)]


def is_erased(db: Database, origin: str) -> bool:
    sql = "SELECT 1 FROM messages WHERE (origin = :it OR twin = :it) AND text IS NULL"
    return db.row(sql, {"it": origin}) is not None


def _latest(db: Database, text_id: int, condition: str) -> Message | None:
    row = db.row(
        f"""SELECT {_COLUMNS} FROM messages INDEXED BY messages_by_text
        WHERE text_id = ? AND text IS NOT NULL AND {condition} ORDER BY id DESC LIMIT 1""",
        [text_id],
    )
    return Message(*row) if row else None
