"""Sweeping erased rows out of the database file and its write-ahead log."""

import time

from labeling.errors import InputError
from storage.db import Database, search_index
from storage.db.facts import Fact

# Compacting holds up every writer, so unasked it takes a ten-thousandth of the time at most.
_REST_PER_SECOND_OF_WORK = 10_000

_ROWS_ERASED = Fact[int]("rows_erased", 0)
_COMPACTED = Fact[tuple[int, float]]("compacted", (0, 0))
"""The count of erased rows at the last compacting, and the earliest time for the next."""


def note_erasure(db: Database) -> None:
    _ROWS_ERASED.put(db, _ROWS_ERASED.get(db) + 1)


def count_of_erased_rows(db: Database) -> int:
    return _ROWS_ERASED.get(db)


def wipe(db: Database, *, at_any_cost: bool = False) -> None:
    """Clear the write-ahead log, and now and then write the file anew.

    SQLite zeroes a deleted row, but not the copies that moving rows between pages left earlier.
    """
    started, erased = time.time(), _ROWS_ERASED.get(db)
    erased_before, rest_until = _COMPACTED.get(db)
    if at_any_cost or (erased > erased_before and started >= rest_until):
        search_index.rebuild_words(db)
        db.rows("VACUUM")
        rest = (time.time() - started) * _REST_PER_SECOND_OF_WORK
        _COMPACTED.put(db, (erased, started + rest))
    elif erased > erased_before:
        search_index.merge_away_erased_words(db)
    is_busy = db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_busy:
        raise InputError(
            f"{db.path}: another program is reading it, so erased text is still in its "
            "write-ahead log; close that program and try again"
        )
