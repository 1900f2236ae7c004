"""One intent's share of the traffic and of the rules, and the latest messages."""

from datetime import date

from storage.db import Database, examples
from storage.db.values import IN_LIST, as_list


def by_week(db: Database, intent: str, since: date) -> dict[date, int]:
    """By Monday, the messages for which it was the best guess, under any name that it had."""
    rows = db.rows(
        f"""SELECT monday, sum(messages) FROM traffic
        WHERE monday >= ? AND intent {IN_LIST} GROUP BY 1""",
        [since.isoformat(), as_list(examples.all_names(db, intent))],
    )
    return {date.fromisoformat(monday): messages for monday, messages in rows}


def has_records(db: Database, name: str) -> bool:
    """Whether an answer, a title, a standing decision or a model has this very name."""
    sql = """SELECT EXISTS (SELECT 1 FROM answers WHERE intent = :it)
        OR EXISTS (SELECT 1 FROM intent_titles WHERE intent = :it)
        OR EXISTS (SELECT 1 FROM model_examples WHERE intent = :it)
        OR EXISTS (SELECT 1 FROM decisions d WHERE intent = :it AND undoes IS NULL
            AND NOT EXISTS (SELECT 1 FROM decisions u WHERE u.undoes = d.id))"""
    return bool(db.value(sql, {"it": name}))


def latest_messages(db: Database, limit: int) -> dict[str, int]:
    """Their distinct texts, each with how many of them had it."""
    rows = db.rows(
        """SELECT t.text, count(*) FROM (
            SELECT text_id FROM messages INDEXED BY messages_to_draw
            WHERE text IS NOT NULL AND model IS NOT NULL ORDER BY sent_at DESC LIMIT ?
        ) JOIN texts t ON t.id = text_id WHERE problem IS NULL GROUP BY t.id ORDER BY t.text""",
        [limit],
    )
    return {row[0]: row[1] for row in rows}


def rule_ids(db: Database, intent: str) -> list[str]:
    """The maintainers' own first, then the busiest."""
    return db.column(
        """SELECT id FROM (
            SELECT id, NULL AS votes FROM function_choices WHERE intent = :it
            UNION ALL SELECT id, correct + incorrect FROM functions
            WHERE intent = :it AND id NOT IN (SELECT id FROM function_choices)
        ) ORDER BY votes DESC NULLS FIRST, id""",
        {"it": intent},
    )
