"""What the bot says to each intent."""

import time
from collections.abc import Mapping

from storage.db import Database, examples


def by_intent(db: Database) -> dict[str, str]:
    """An answer whose intent is gone is left out, and comes back with the intent."""
    rows = db.rows(
        """SELECT intent, text FROM answers a
        WHERE EXISTS (SELECT 1 FROM examples WHERE intent = a.intent)
            OR intent IN (SELECT name FROM new_intents)"""
    )
    return {row["intent"]: row["text"] for row in rows}


def put(db: Database, intent: str, text: str, maintainer: str) -> None:
    sql = "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)"
    db.write(sql, [intent, text, maintainer, time.time()])


def remove(db: Database, intent: str) -> None:
    db.write("DELETE FROM answers WHERE intent = ?", [intent])


def follow_renames(db: Database, names: Mapping[str, str]) -> None:
    """Call it before the new examples are stored. `names` gives each vanished intent's heir.

    An intent that was merged with others passes no answer on: it would not fit their questions.
    """
    with db.transaction():
        known, heirs = set(examples.intents(db)), list(names.values())
        for old, new in names.items():
            if new not in known and heirs.count(new) == 1:
                db.write("UPDATE OR REPLACE answers SET intent = ? WHERE intent = ?", [new, old])
            db.write("UPDATE replies SET chosen = ? WHERE chosen = ?", [new, old])
            db.write("UPDATE renamed_intents SET new = ? WHERE new = ?", [new, old])
            db.write("INSERT OR REPLACE INTO renamed_intents VALUES (?, ?)", [old, new])


def current_names(db: Database) -> dict[str, str]:
    """By its old name, what each renamed intent is called now."""
    rows = db.rows(
        """SELECT old, new FROM renamed_intents
        WHERE NOT EXISTS (SELECT 1 FROM examples WHERE intent = old)"""
    )
    return {row["old"]: row["new"] for row in rows}


def learnt(db: Database) -> set[str]:
    """The intents that the serving model can tell from others."""
    names = db.column(
        """SELECT DISTINCT intent FROM model_examples
        WHERE model = (SELECT id FROM models WHERE state = 'serving')"""
    )
    renamed = current_names(db)
    return {renamed.get(name, name) for name in names} if len(names) > 1 else set()


def example_of(db: Database, intent: str) -> str | None:
    return db.value(
        """SELECT text FROM examples WHERE intent = :intent
        UNION ALL SELECT text FROM verdicts
        WHERE intent = :intent AND action = 'approve' AND NOT undone LIMIT 1""",
        {"intent": intent},
    )
