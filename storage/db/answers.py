"""What the bot says to each intent."""

import time

from storage.db import Database, examples

# An intent that was merged with others passes no answer on: it would not fit their questions.
_CURRENT_NAME = """coalesce(
    (SELECT new FROM renamed_intents WHERE old = intent AND NOT is_merged), intent)"""


def by_intent(db: Database) -> dict[str, str]:
    """An answer whose intent is gone is left out, and comes back with the intent."""
    rows = db.rows(f"SELECT {_CURRENT_NAME}, text FROM answers ORDER BY at")
    return {intent: text for intent, text in rows if examples.has_intent(db, intent)}


def put(db: Database, intent: str, text: str, maintainer: str) -> None:
    with db.transaction():
        remove(db, intent)
        db.insert("answers", intent=intent, text=text, maintainer=maintainer, at=time.time())


def remove(db: Database, intent: str) -> None:
    db.write(f"DELETE FROM answers WHERE {_CURRENT_NAME} = ?", [intent])


def learnt(db: Database) -> set[str]:
    """The intents that the serving model can tell from others."""
    names = db.column(
        """SELECT DISTINCT intent FROM model_examples
        WHERE model = (SELECT id FROM models WHERE state = 'serving')"""
    )
    renamed = examples.renamed_intents(db)
    return {renamed.get(name, name) for name in names} if len(names) > 1 else set()


def example_of(db: Database, intent: str) -> str | None:
    return db.value(
        """SELECT text FROM examples WHERE intent = :intent
        UNION ALL SELECT text FROM recorded_decisions
        WHERE intent = :intent AND action = 'approve' AND NOT undone LIMIT 1""",
        {"intent": intent},
    )
