"""What erased text leaves behind: copies of approved examples, and stray bytes in the file."""

import time
from collections.abc import Sequence

from labeling.errors import InputError
from labeling.examples import Example
from storage.db import Database, facts
from storage.db.values import IN_LIST, as_list, load_example

# Compacting holds up every writer, so unasked it takes a ten-thousandth of the time at most.
_REST_PER_SECOND_OF_WORK = 10_000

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


def settle(db: Database, keys: Sequence[str]) -> list[Example]:
    """For `erased_examples` that no job holds. Returns their lines in the files, once."""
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


def note_erasure(db: Database) -> None:
    facts.put(db, "rows_erased", facts.get(db, "rows_erased", 0) + 1)


def wipe(db: Database, *, at_any_cost: bool = False) -> None:
    """Clear the write-ahead log, and now and then write the file anew.

    SQLite zeroes a deleted row, but not the copies that moving rows between pages left earlier.
    """
    started, erased = time.time(), facts.get(db, "rows_erased", 0)
    erased_before, rest_until = facts.get(db, "compacted", [0, 0])
    if at_any_cost or (erased > erased_before and started >= rest_until):
        db.rows("VACUUM")
        rest = (time.time() - started) * _REST_PER_SECOND_OF_WORK
        facts.put(db, "compacted", [erased, started + rest])
    is_busy = db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_busy:
        raise InputError(
            f"{db.path}: another program is reading it, so erased text is still in its "
            "write-ahead log; close that program and try again"
        )
