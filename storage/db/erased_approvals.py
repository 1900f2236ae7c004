"""What is left of erased approvals: their copies in the database, and their lines in files."""

from collections.abc import Sequence

from labeling.examples import Example
from storage.db import Database
from storage.db.sweeping import note_erasure
from storage.db.values import IN_LIST, as_list, load_example

_GONE = """(SELECT key FROM erased_examples e
    WHERE NOT EXISTS (SELECT 1 FROM examples WHERE key = e.key) AND NOT EXISTS (
        SELECT 1 FROM decisions WHERE text_key = e.key AND action = 'approve'))"""


def drop_copies_of_examples(db: Database) -> None:
    """Of erased approvals that no training file holds, or holds any longer."""
    with db.transaction():
        # The blank row tells the next retraining that the model learnt from something now gone.
        dropped = db.write(
            f"UPDATE model_examples SET key = '', text = '', entities = '[]' WHERE key IN {_GONE}"
        )
        dropped += db.write(f"DELETE FROM decisions WHERE kind = 'example' AND subject IN {_GONE}")
        dropped += db.write(
            f"""DELETE FROM vectors WHERE key IN {_GONE}
            AND NOT EXISTS (SELECT 1 FROM texts WHERE key = vectors.key)"""
        )
        if dropped:
            note_erasure(db)


def erased_examples(db: Database) -> list[str]:
    return db.column("SELECT key FROM erased_examples")


def has_unswept_examples(db: Database) -> bool:
    return db.row("SELECT 1 FROM erased_examples WHERE NOT reported") is not None


def erased_lines(db: Database) -> set[str]:
    """The keys of the lines that autolf wrote for erased messages, and for no other."""
    sql = """SELECT key FROM erased_lines WHERE NOT EXISTS (SELECT 1 FROM recorded_decisions
        WHERE text_key = key AND action = 'approve' AND NOT undone)"""
    return set(db.column(sql))


def approvals_just_erased(db: Database) -> set[str]:
    """The keys of those that a running job may have read."""
    return set(db.column(f"SELECT key FROM {_GONE}"))


def settle_erased_examples(db: Database, keys: Sequence[str]) -> list[Example]:
    """For `erased_examples` that no job holds. Returns their lines that remain, once."""
    with db.transaction():
        drop_copies_of_examples(db)
        listed = [as_list(keys)]
        new = db.column(
            f"SELECT key FROM erased_examples WHERE key {IN_LIST} AND NOT reported", listed
        )
        db.write(f"UPDATE erased_examples SET reported = 1 WHERE key {IN_LIST}", listed)
        db.write(
            f"""DELETE FROM erased_examples
            WHERE key {IN_LIST} AND key NOT IN (SELECT key FROM examples)""",
            listed,
        )
        return lines_in_files(db, new)


def lines_in_files(db: Database, keys: Sequence[str]) -> list[Example]:
    sql = f"SELECT *, 1 AS read FROM examples WHERE key {IN_LIST} ORDER BY rowid"
    return [load_example(row) for row in db.rows(sql, [as_list(keys)])]
