"""Erase unapproved text that has been kept for long enough."""

import time

from bot.workspace import Workspace
from storage.db import erasing, jobs

_CHUNK = 1_000


def run(workspace: Workspace) -> str:
    db = workspace.db
    logged_before = time.time() - workspace.config.privacy.keep_days * 86_400
    expired = sum(iter(lambda: erasing.expire(db, logged_before, _CHUNK), 0))
    if expired:
        jobs.request(db, "generate")
    db.empty_log()
    return f"{expired:,} messages expired"
