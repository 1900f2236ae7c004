"""Messages from jobs to maintainers. They may land in a channel, so they hold no logged text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.slack import kit
from bot.workspace import Workspace
from storage.db import outbox

WENT_WRONG = "Something went wrong. Please try again. If it keeps happening, see autolf's log."


@dataclass(frozen=True)
class Notice:
    text: str
    """Plain text: the notification, and what the command line prints."""
    blocks: Sequence[kit.Block] = ()

    def as_arguments(self) -> dict[str, Any]:
        """For `chat.postMessage` and its relatives."""
        return {
            "text": kit.escape(kit.clip(self.text, 600)),
            "blocks": list(self.blocks) or [kit.section(self.text)],
            "mrkdwn": False,
            "unfurl_links": False,
            "unfurl_media": False,
        }

    def as_modal(self) -> kit.Block:
        return kit.modal("autolf", self.blocks or [kit.section(self.text)])


def audience(workspace: Workspace) -> Sequence[str]:
    slack = workspace.config.slack
    return [slack.summary_channel] if slack.summary_channel else slack.maintainers


def tell(workspace: Workspace, notice: Notice | str, to: str | None = None) -> None:
    """Leave a message in the outbox, for the maintainers or for the user `to`."""
    arguments = (Notice(notice) if isinstance(notice, str) else notice).as_arguments()
    with workspace.db.transaction():
        for channel in [to] if to else audience(workspace):
            outbox.put(workspace.db, "chat_postMessage", channel=channel, **arguments)
