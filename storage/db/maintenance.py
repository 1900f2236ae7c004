"""Checking and copying the database as a whole, and counting writes to it."""

from pathlib import Path

from storage.db import Database, search_index


def damage(db: Database) -> str | None:
    found = db.value("PRAGMA quick_check(1)")
    return None if found == "ok" else found


def snapshot(db: Database, path: Path) -> Database:
    """As of one moment, while others write, and without the remains of erased rows."""
    path.touch(mode=0o600)
    db.rows("VACUUM INTO ?", [str(path)])
    copy = Database(path)
    search_index.rebuild_words(copy)
    return copy


def own_writes(db: Database) -> int:
    """By this thread."""
    return db.value("SELECT total_changes()")
