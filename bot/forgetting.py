"""What has to follow when text is erased."""

from bot.workspace import Workspace
from storage.db import job_queue
from storage.db.erasing import Erased

# Several deletions in a row make one sweep.
_WITHIN_SECONDS = 30


def after_erasing(workspace: Workspace, erased: Erased) -> None:
    """Call it in the erasing transaction, so that no crash comes between the two."""
    if erased.messages or erased.approvals:
        job_queue.request(workspace.db, "forget", delay=_WITHIN_SECONDS)
