"""What waits for review."""

from dataclasses import dataclass

from bot.workspace import Workspace
from storage.db import groups, suggestions

SITTING = 50
"""Messages in one go, unless the maintainer asks for another number."""
SECONDS_A_MESSAGE = 8


@dataclass(frozen=True)
class Overview:
    by_intent: dict[str | None, int]
    """Largest first. None counts the messages that seem to fit no intent."""
    sample: int
    unread: int
    """What reading the sample could approve."""

    @property
    def total(self) -> int:
        return max(sum(self.by_intent.values()), self.sample)


def overview(workspace: Workspace) -> Overview:
    group = groups.current(workspace.db)
    sample, unread = (group.sample_left, group.unread) if group else (0, 0)
    return Overview(suggestions.waiting_by_intent(workspace.db), sample, unread)
