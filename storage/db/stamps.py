"""Numbers that change when something has happened, and are cheap to read."""

from storage.db import Database, facts


def own_writes(db: Database) -> int:
    """By this thread."""
    return db.value("SELECT total_changes()")


def erasures(db: Database) -> int:
    return facts.get(db, "rows_erased", 0)


def finished_jobs(db: Database) -> float | None:
    return db.value("SELECT max(finished_at) FROM jobs")
