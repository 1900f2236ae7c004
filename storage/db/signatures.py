"""Signatures of Slack's recent HTTP requests, kept so that a replay is refused."""

import time

from storage.db import Database

# Slack's timestamps are accepted for five minutes either way.
_KEPT_SECONDS = 660


def claim(db: Database, signature: str) -> bool:
    """False when this request has come before, to any process."""
    now = time.time()
    with db.transaction():
        db.write("DELETE FROM signatures WHERE at < ?", [now - _KEPT_SECONDS])
        return bool(db.write("INSERT OR IGNORE INTO signatures VALUES (?, ?)", [signature, now]))
