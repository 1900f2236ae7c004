"""The study as a Markdown page with its plots."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from bot.study import plots
from labeling.atomic import replacing
from labeling.examples import TrainingData
from labeling.intents.study import LEVELS, TRAITS, Outcome

_PLOTS = (plots.scores, plots.traits, plots.correlations, plots.counts)

_PAGE = """\
# How well generated labeling functions label this data

{examples} examples of {intents} intents. Each run ({runs} in all) splits every intent into 30%
labelled, 20% for evaluation and 50% unlabelled. Figures are means in percent, with the standard
deviation over the runs.

## The labels, and an NLU trained on them

The labels are scored on the evaluation rows and on the unlabelled rows that the Grouper did not
take. An abstention is a miss. The NLU is the embedded one, scored on the evaluation rows alone.

{scores}

![AUC and F1](scores.png)

## Which LFs label well

The AUC of the majority vote of the 20 lowest, middle and highest LFs by each trait, or of a third
of the LFs where there are fewer than 60.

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
    files = {f"{plot.__name__}.png": plot(outcomes) for plot in _PLOTS}
    files["report.md"] = _page(data, outcomes).encode()
    for name, content in files.items():
        with replacing(folder / name) as file:
            file.write(content)
    return folder / "report.md"


def _page(data: TrainingData, outcomes: Sequence[Outcome]) -> str:
    scores = (
        (outcome.recipe, f"{outcome.functions:.0f}", name, *_spreads(outcome, measure))
        for outcome in outcomes
        for measure, name in plots.MEASURE_NAMES.items()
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
