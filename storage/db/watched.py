"""The channels that are read for bug reports and requests."""

from storage.db import Database


def add(db: Database, channel: str, maintainer: str, since: float) -> None:
    db.write(
        "INSERT OR IGNORE INTO watched (channel, maintainer, since) VALUES (?, ?, ?)",
        [channel, maintainer, since],
    )


def remove(db: Database, channel: str) -> bool:
    return bool(db.write("DELETE FROM watched WHERE channel = ?", [channel]))


def channels(db: Database) -> dict[str, float]:
    """Since when each is watched."""
    return {row["channel"]: row["since"] for row in db.rows("SELECT * FROM watched ORDER BY since")}


def note_privacy(db: Database, channel: str, is_public: bool) -> None:
    if db.row("SELECT 1 FROM watched WHERE channel = ? AND is_public != ?", [channel, is_public]):
        db.write("UPDATE watched SET is_public = ? WHERE channel = ?", [is_public, channel])
