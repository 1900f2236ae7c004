"""The weekly summary's chart, large enough in its lettering for a phone."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bot.slack.blocks.summary import day
from storage.db.messages import Week

_PLACES = 5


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
