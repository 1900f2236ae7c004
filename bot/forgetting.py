"""What has to follow when text is erased."""

from bot.slack import notices
from bot.slack.blocks import kit
from bot.workspace import Workspace
from storage.db import jobs
from storage.db.erasing import Erased

_WITHIN_SECONDS = 30


def after_erasing(workspace: Workspace, erased: Erased) -> None:
    """Have the labeling functions written again without it, and name the lines that remain."""
    if erased.messages or erased.approvals:
        jobs.request(workspace.db, "generate", delay=_WITHIN_SECONDS)
        jobs.request(workspace.db, "expire", delay=_WITHIN_SECONDS)
    if erased.written:
        # These lines are in the files already; still, they go to no channel.
        lines = "\n".join(f"{example.intent}: {example.text}" for example in erased.written)
        text = (
            f"{kit.count(len(erased.written), 'line')} in the training files came from messages "
            f"that are now erased. Remove from the files what should not stay:\n{lines}"
        )
        for maintainer in workspace.config.slack.maintainers:
            notices.tell(workspace, text, to=maintainer)
