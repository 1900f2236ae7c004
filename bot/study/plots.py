"""The study's plots."""

from collections.abc import Sequence
from io import BytesIO
from itertools import combinations
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from labeling.intents.study import LEVELS, TRAITS, Outcome

MEASURE_NAMES = {
    "labels": "The labels",
    "nlu_seed": "NLU on the seed",
    "nlu_labelled": "NLU with the labels",
    "nlu_random": "NLU with random labels",
}


def scores(outcomes: Sequence[Outcome]) -> bytes:
    figure, axes = _panels(2)
    names = [fill(name, 14) for name in MEASURE_NAMES.values()]
    for column, (panel, title) in enumerate(zip(axes, ("AUC", "Weighted F1"), strict=True)):
        by_run = [100 * outcome.scores[:, :, column] for outcome in outcomes]
        _bars(panel, outcomes, names, [runs.mean(axis=0) for runs in by_run])
        panel.set(title=title, ylabel="%")
    return _png(figure)


def traits(outcomes: Sequence[Outcome]) -> bytes:
    figure, axes = _panels(len(TRAITS))
    for row, (panel, trait) in enumerate(zip(axes, TRAITS, strict=True)):
        _bars(panel, outcomes, LEVELS, [100 * outcome.auc_by_trait[row] for outcome in outcomes])
        panel.axhline(50, color="0.3", linewidth=0.8, linestyle=":")
        panel.set_title(f"LFs by {trait}")
    axes[0].set_ylabel("AUC of their majority vote (%); 50 is chance")
    return _png(figure)


def correlations(outcomes: Sequence[Outcome]) -> bytes:
    pairs = list(combinations(range(len(TRAITS)), 2))
    figure, axes = _panels(len(pairs))
    for panel, (x, y) in zip(axes, pairs, strict=True):
        for outcome in outcomes:
            points = outcome.traits[:, x], outcome.traits[:, y]
            panel.scatter(*points, s=24, alpha=0.4, linewidths=0, label=outcome.recipe)
        panel.set(xlabel=TRAITS[x], ylabel=TRAITS[y])
    return _png(figure)


def counts(outcomes: Sequence[Outcome]) -> bytes:
    figure, (panel,) = _panels(1)
    for outcome in outcomes:
        curve = outcome.auc_by_count
        panel.plot(list(curve), 100 * np.array(list(curve.values())), ".-", label=outcome.recipe)
    panel.set(xscale="log", xlabel="Number of LFs", ylabel="AUC of their majority vote (%)")
    panel.xaxis.set(
        major_locator=LogLocator(subs=(1, 2, 5)),
        major_formatter="{x:g}",
        minor_formatter=NullFormatter(),
    )
    panel.grid(alpha=0.3)
    return _png(figure)


def _panels(count: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(11, 4), layout="constrained")
    axes = figure.subplots(1, count, squeeze=False)[0]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _bars(
    panel: Any, outcomes: Sequence[Outcome], names: Sequence[str], heights: Sequence[np.ndarray]
) -> None:
    width, places = 0.8 / len(outcomes), np.arange(len(names))
    for number, (outcome, values) in enumerate(zip(outcomes, heights, strict=True)):
        left = places - 0.4 + number * width
        bars = panel.bar(left, values, width, align="edge", label=outcome.recipe)
        panel.bar_label(bars, fmt="%.1f", fontsize=9)
    panel.set_xticks(places, names, fontsize=9)
    panel.set_ylim(0, 105)


def _png(figure: Figure) -> bytes:
    handles, recipes = figure.axes[0].get_legend_handles_labels()
    labels = [f"{recipe} recipe" for recipe in recipes]
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    file = BytesIO()
    figure.savefig(file, format="png", dpi=100)
    return file.getvalue()
