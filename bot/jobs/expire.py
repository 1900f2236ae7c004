"""Erase unapproved text that has been kept for long enough, and vectors that nothing needs."""

import time

from bot.workspace import Workspace
from labeling.atomic import remove_abandoned
from storage.db import erasing, facts, job_queue, vectors

_CHUNK = 1_000


def run(workspace: Workspace) -> str:
    db = workspace.db
    logged_before = time.time() - workspace.config.privacy.keep_days * 86_400
    erasures = erasing.count_of_erasures(db)
    expired = sum(iter(lambda: erasing.expire(db, logged_before, _CHUNK), 0))
    if erasing.count_of_erasures(db) != erasures:
        job_queue.request(db, "generate")
    erasing.drop_copies_of_examples(db)
    # The labeler's encoder is the current one, and asking the encoder itself would load it.
    encoder = facts.get(db, "labeler", {}).get("encoder")
    dropped = vectors.drop_unused(db, encoder) if encoder else 0
    erasing.wipe(db)
    remove_abandoned(workspace.state)
    return f"{expired:,} messages expired, {dropped:,} unused vectors dropped"
