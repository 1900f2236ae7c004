"""The training files as last read, and the intents on offer."""

import time
from collections.abc import Sequence

from labeling.examples import Example
from labeling.text import words
from storage.db import Database
from storage.db.values import dump_entities, key_of, load_example

_OUT_OF_SCOPE = ("outofscope", "oos")


def last_read(db: Database) -> list[Example]:
    return [
        load_example(row) for row in db.rows("SELECT *, 1 AS read FROM examples ORDER BY rowid")
    ]


def replace(db: Database, examples: Sequence[Example]) -> None:
    rows = [(key_of(e.text), e.text, e.intent, dump_entities(e.entities)) for e in examples]
    with db.transaction():
        db.write("DELETE FROM examples")
        db.write_many("INSERT INTO examples VALUES (?, ?, ?, ?)", rows)
        db.write(
            """UPDATE suggestions SET waiting = 0
            WHERE text_id IN (SELECT t.id FROM examples JOIN texts t USING (key))"""
        )
        # From here on the files say whether the intent exists.
        db.write("DELETE FROM new_intents WHERE name IN (SELECT intent FROM examples)")


def intents(db: Database) -> list[str]:
    """The intents that a message can be approved under."""
    return db.column("SELECT intent FROM examples UNION SELECT name FROM new_intents")


def out_of_scope_intent(db: Database) -> str | None:
    """The project's own intent for what fits no other, if it has one."""
    named = (
        name for name in intents(db) if "".join(words(name.replace("_", " "))) in _OUT_OF_SCOPE
    )
    return next(named, None)


def add_intent(db: Database, name: str, maintainer: str) -> None:
    db.write(
        """INSERT OR IGNORE INTO new_intents SELECT ?, ?, ?
        WHERE NOT EXISTS (SELECT 1 FROM examples WHERE intent = ?)""",
        [name, maintainer, time.time(), name],
    )


def confirmed(db: Database, key: str) -> Example | None:
    """The example with this key, in the files or approved."""
    row = db.row(
        """SELECT text, intent, entities, read FROM verdicts
        WHERE text_key = :key AND action = 'approve' AND NOT undone
        UNION ALL SELECT text, intent, entities, 1 FROM examples WHERE key = :key""",
        {"key": key},
    )
    return load_example(row) if row else None
