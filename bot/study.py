"""The report of `autolf evaluate`: a Markdown page with its plots."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import combinations
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from labeling.atomic import replacing
from labeling.examples import TrainingData
from labeling.intents.study import LEVELS, TRAITS, Outcome

MEASURE_NAMES = {
    "labels": "The labels",
    "nlu_seed": "NLU on the seed",
    "nlu_labelled": "NLU with the labels",
    "nlu_random": "NLU with random labels",
}


_PAGE = """\
# How well generated labeling functions label this data

{examples} examples of {intents} intents. Each run ({runs} in all) splits every intent into 30%
labelled, 20% for evaluation and 50% unlabelled. Figures are means in percent, with the standard
deviation over the runs.

## The labels, and an NLU trained on them

The labels are scored on the evaluation rows and on the unlabelled rows that the Grouper did not
take. An abstention is a miss. The NLU (the model that is trained on the labels) is a logistic
regression, and is scored on the evaluation rows alone.

{scores}

![AUC and F1](scores.png)

## Which LFs label well

An LF (labeling function) is one rule. The table gives the AUC of the majority vote of the 20
lowest, middle and highest LFs by each trait, or of a third of them where there are fewer than 60.

{traits}

![AUC by coverage, accuracy and support](traits.png)

Pearson's correlation over the LFs of all runs. A trait that never varies is left out.

{correlations}

![Each LF's traits](correlations.png)

## How many LFs it takes

LFs join a majority vote in random order. The default recipe itself weighs its votes.

![AUC by the number of LFs](counts.png)
"""


def write_report(folder: Path, data: TrainingData, outcomes: Sequence[Outcome]) -> Path:
    """Gives the page's path."""
    files = {
        f"{plot.__name__}.png": plot(outcomes) for plot in (scores, traits, correlations, counts)
    }
    files["report.md"] = _page(data, outcomes).encode()
    for name, content in files.items():
        with replacing(folder / name) as file:
            file.write(content)
    return folder / "report.md"


def _page(data: TrainingData, outcomes: Sequence[Outcome]) -> str:
    scores = (
        (outcome.recipe, f"{outcome.functions:.0f}", name, *_spreads(outcome, measure))
        for outcome in outcomes
        for measure, name in MEASURE_NAMES.items()
    )
    traits = (
        (outcome.recipe, trait, *(f"{100 * auc:.1f}" for auc in aucs))
        for outcome in outcomes
        for trait, aucs in zip(TRAITS, outcome.auc_by_trait, strict=True)
    )
    correlations = (
        (outcome.recipe, " and ".join(pair.traits), f"{pair.r:.2f}", f"{pair.p:.2g}")
        for outcome in outcomes
        for pair in outcome.correlations
    )
    return _PAGE.format(
        examples=len(data.examples),
        intents=len(data.intents),
        runs=len(outcomes[0].scores),
        scores=_table(("Recipe", "LFs", "Scored", "AUC", "F1"), scores),
        traits=_table(("Recipe", "Trait", *map(str.capitalize, LEVELS)), traits),
        correlations=_table(("Recipe", "Traits", "r", "p"), correlations),
    )


def _spreads(outcome: Outcome, measure: str) -> list[str]:
    pairs = zip(outcome.mean(measure), outcome.deviation(measure), strict=True)
    return [f"{100 * mean:.1f} ± {100 * deviation:.1f}" for mean, deviation in pairs]


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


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
