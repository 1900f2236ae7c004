"""The plot of accuracy by week."""

from datetime import UTC, date, datetime, time, timedelta
from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.insight.report import Report
from bot.slack.widgets import day
from labeling.evaluation.accuracy import Estimate

_PLACES = 4
_BLUE, _GREEN, _ORANGE = "#1264a3", "#007a5a", "#c25e00"


def accuracy_by_week(report: Report) -> bytes:
    """A PNG. Each week has a unit of width, and the model that answers now comes after them."""
    figure = Figure(figsize=(6.4, 3.2), dpi=160, layout="constrained")
    axes = figure.subplots()
    weeks = report.weeks
    for place, week in enumerate(weeks):
        _point(axes, place, week.accuracy.estimate, _BLUE)
    _point(axes, len(weeks), report.accuracy.estimate, _GREEN)

    now = datetime.now(UTC)
    for is_return, label, marker in ((False, "New model", "^"), (True, "Rolled back", "v")):
        places = [
            place - 0.5 + share_of_week(week.monday, deployment.at, now)
            for place, week in enumerate(weeks)
            for deployment in week.deployments
            if deployment.is_return == is_return
        ]
        if places:
            axes.vlines(places, 0, 1, _ORANGE, ":", linewidth=0.8)
            axes.plot(places, [0.025] * len(places), marker, color=_ORANGE, label=label)
            axes.legend(
                loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False, fontsize=9
            )

    axes.set_title("How often the bot is right", loc="left", fontweight="bold")
    axes.set_xticks(range(len(weeks) + 1), [*(day(week.monday) for week in weeks), "Now"])
    axes.set(xlim=(-0.6, max(len(weeks), _PLACES) + 0.6), ylim=(0, 1.08))
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.tick_params(length=0, labelsize=8)
    axes.grid(axis="y", color="#e8e8e8")
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    png = BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()


def share_of_week(monday: date, at: float, now: datetime) -> float:
    """A week under way ends now, or a model deployed after its messages would stand before them."""
    start = datetime.combine(monday, time(), UTC)
    moment = datetime.fromtimestamp(at, UTC)
    length = min(max(now, moment) - start, timedelta(weeks=1))
    return (moment - start) / length if length else 0


def _point(axes: Axes, place: int, found: Estimate | None, color: str) -> None:
    if found:
        axes.vlines(place, found.low, found.high, color, linewidth=9, alpha=0.25)
        axes.plot(place, found.value, "o", color=color)
        axes.text(place, found.high + 0.015, f"{found.value:.0%}", color=color, ha="center", size=9)
