"""Tell the maintainers what waits for them, and how the week went."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bot import jobs
from bot.insight import views
from bot.insight.trend import read_trend
from bot.insight.views import day
from bot.review.overview import overview
from bot.slack import notices
from bot.slack import outbox as slack_outbox
from bot.workspace import Workspace
from storage.db import outbox
from storage.db.messages import Week

_FRIDAY = 4
_PLACES = 5


def send_summary(workspace: Workspace, _: jobs.Summary) -> str:
    waiting = overview(workspace)
    if not waiting.tasks:
        return "Nothing waits, so no summary was sent."
    trend = read_trend(workspace)
    weeks = _worth_showing(trend.weeks)
    notice = views.weekly(waiting, trend, weeks)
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
    shares = ", ".join(f"{views.day(week.monday)}: {week.share:.0%}" for week in weeks)
    alt_text = f"The share of queries that the NLU was unsure of, by week. {shares}"
    png = queries_by_week(weeks)
    return slack_outbox.attachment(png, "queries-by-week.png", "Queries by week", alt_text)


def queries_by_week(weeks: Sequence[Week]) -> bytes:
    """A PNG."""
    figure = Figure(figsize=(5.2, 3), dpi=160, layout="constrained")
    axes = figure.subplots()
    names, unsure = [day(week.monday) for week in weeks], [week.unsure for week in weeks]
    axes.bar(names, unsure, 0.7, color="#d9730d", label="NLU unsure")
    confident = [week.queries - week.unsure for week in weeks]
    bars = axes.bar(names, confident, 0.7, bottom=unsure, color="#b8ccd4", label="Confident")
    shares = [f"{week.share:.0%}" if week.queries else "" for week in weeks]
    axes.bar_label(bars, shares, padding=2, color="#a85400", fontweight="bold")
    axes.set_title("Queries by week", loc="left", fontweight="bold")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False, handlelength=1)
    axes.set_xlim(-0.6, max(len(weeks), _PLACES) - 0.4)
    axes.set_ylim(0, 1.15 * max(week.queries for week in weeks))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="x", length=0, labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    png = BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()
