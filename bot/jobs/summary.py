"""Tell the maintainers what waits for them."""

from bot.review.overview import overview
from bot.slack import notices
from bot.slack.blocks import summary
from bot.workspace import Workspace


def run(workspace: Workspace) -> str:
    waiting = overview(workspace)
    if not waiting.total:
        return "Nothing waits, so no summary was sent."
    notice = summary.weekly(waiting)
    notices.tell(workspace, notice)
    return notice.text
