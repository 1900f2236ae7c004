"""Tell the maintainers what waits for them, and how the week went."""

from datetime import UTC, datetime

from bot.review.overview import overview
from bot.slack import chart, courier, notices
from bot.slack.blocks import summary
from bot.trend import read_trend
from bot.workspace import Workspace
from storage.db import outbox
from storage.db.messages import Week

_FRIDAY = 4


def run(workspace: Workspace) -> str:
    waiting = overview(workspace)
    if not waiting.tasks:
        return "Nothing waits, so no summary was sent."
    trend = read_trend(workspace)
    weeks = _worth_showing(trend.weeks)
    notice = summary.weekly(waiting, trend, weeks)
    arguments = notice.as_arguments()
    if weeks:
        arguments["attachment"] = _chart(weeks)
    with workspace.db.transaction():
        for channel in notices.audience(workspace):
            outbox.put(workspace.db, "chat_postMessage", channel=channel, **arguments)
    return notice.text


def _worth_showing(weeks: list[Week]) -> list[Week]:
    """A week that has only just begun would look like a collapse."""
    return weeks[:-1] if len(weeks) > 1 and datetime.now(UTC).weekday() < _FRIDAY else weeks


def _chart(weeks: list[Week]) -> dict[str, str]:
    shares = ", ".join(f"{summary.day(week.monday)}: {week.share:.0%}" for week in weeks)
    alt_text = f"The share of queries that the NLU was unsure of, by week. {shares}"
    png = chart.queries_by_week(weeks)
    return courier.attachment(png, "queries-by-week.png", "Queries by week", alt_text)
