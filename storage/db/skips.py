"""Messages that a maintainer put off."""

import time
from collections.abc import Sequence

from storage.db import Database
from storage.db.values import IN_LIST, as_list

SKIP_SECONDS = 6 * 24 * 3600
"""A skipped message comes back at next week's review."""

_PUT_OFF = """skips k CROSS JOIN suggestions s USING (text_id)
    WHERE k.at > ? AND EXISTS (SELECT 1 FROM open_texts WHERE id = k.text_id)"""


def since() -> float:
    """Skips before this time have run out."""
    return time.time() - SKIP_SECONDS


def add(db: Database, text_ids: Sequence[int], screen_id: int) -> None:
    db.write(
        f"INSERT OR REPLACE INTO skips SELECT id, ?, ? FROM texts WHERE id {IN_LIST}",
        [time.time(), screen_id, as_list(text_ids)],
    )


def remove(db: Database, text_ids: Sequence[int]) -> None:
    db.write(f"DELETE FROM skips WHERE text_id {IN_LIST}", [as_list(text_ids)])


def undo(db: Database, screen_id: int | None) -> int:
    """Bring back what was skipped on this screen, and return how many."""
    return db.write("DELETE FROM skips WHERE screen_id = ?", [screen_id])


def text_ids(db: Database) -> list[int]:
    """Those that are still undecided, the longest put off first."""
    return db.column(f"SELECT text_id FROM {_PUT_OFF} ORDER BY k.at, text_id", [since()])
