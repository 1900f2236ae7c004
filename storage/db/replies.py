"""Which messages the bot has replied to, and what their askers chose."""

from storage.db import Database
from storage.db.predictions import UNPARSED_COLUMNS, Unparsed


def asking(db: Database, sent_after: float, limit: int) -> list[Unparsed]:
    """Unparsed messages that somebody may be waiting on, oldest first."""
    rows = db.rows(
        f"""SELECT {UNPARSED_COLUMNS}
        FROM messages m INDEXED BY messages_asking JOIN texts t ON t.id = text_id
        WHERE model IS NULL AND m.text IS NOT NULL AND kind IN ('dm', 'mention', 'channel')
            AND sent_at > ? AND t.problem IS NULL
        ORDER BY sent_at LIMIT ?""",
        [sent_after, limit],
    )
    return [Unparsed(*row) for row in rows]


def claim(db: Database, message: Unparsed, *, awaits_choice: bool = False) -> bool:
    """True once for each message, and never for an erased one."""
    return bool(
        db.write(
            """INSERT OR IGNORE INTO replies (message_id, text_id, awaits_choice)
            SELECT id, text_id, ? FROM messages WHERE id = ? AND text IS NOT NULL""",
            [awaits_choice, message.id],
        )
    )


def asker_to_choose(db: Database, message_id: int) -> str | None:
    """Who has yet to choose from the "Did you mean" under this message."""
    return db.value(
        """SELECT user FROM replies JOIN messages ON id = message_id
        WHERE message_id = ? AND awaits_choice""",
        [message_id],
    )


def has_chosen(db: Database, message_id: int, user: str, intent: str | None) -> bool:
    sql = """SELECT 1 FROM replies JOIN messages ON id = message_id
        WHERE message_id = ? AND user = ? AND NOT awaits_choice AND chosen IS ?"""
    return db.row(sql, [message_id, user, intent]) is not None


def choose(db: Database, message_id: int, intent: str | None) -> None:
    sql = "UPDATE replies SET awaits_choice = 0, chosen = ? WHERE message_id = ?"
    db.write(sql, [intent, message_id])


def hints(db: Database) -> dict[str, str]:
    """For each undecided text, the intent that most of its askers chose."""
    rows = db.rows(
        """SELECT t.text, coalesce(r.new, chosen) AS chosen FROM replies INDEXED BY replies_chosen
        CROSS JOIN open_texts t ON t.id = replies.text_id CROSS JOIN messages m ON m.id = message_id
        LEFT JOIN renamed_intents r ON r.old = chosen
        WHERE chosen IS NOT NULL GROUP BY t.id, chosen
        ORDER BY t.id, count(DISTINCT m.user), max(message_id)"""
    )
    return {row["text"]: row["chosen"] for row in rows}
