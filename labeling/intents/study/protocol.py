"""Split the data, label it with each recipe, and train an NLU on the labels, several times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from labeling.classifier import Classifier
from labeling.encoder import Encoder
from labeling.encoder.memo import MemoEncoder
from labeling.examples import Example, TrainingData
from labeling.folds import assign_folds
from labeling.intents.grouper import group
from labeling.intents.labeler import Labeler
from labeling.intents.recipe import PAPER, Recipe
from labeling.intents.study import functions
from labeling.intents.study.functions import Correlation, Poll
from labeling.intents.study.scores import Scores, score
from labeling.progress import track
from labeling.text import normalize

MEASURES = ("labels", "nlu_seed", "nlu_labelled", "nlu_random")
"""The labeler; then the NLU on the seed, with the labeler's labels, and with random ones."""
FEWEST_TEXTS = 10

# Rows are dealt to the ten places in turn, so mixing the parts gives each a share of every intent.
_PART_OF_PLACE = np.array([0, 2, 1, 2, 0, 2, 1, 0, 2, 2])


class Split(NamedTuple):
    labelled: list[Example]
    evaluation: list[Example]
    unlabelled: list[Example]


@dataclass(frozen=True)
class Outcome:
    """What the runs of one recipe showed."""

    recipe: str
    scores: np.ndarray
    """(runs, MEASURES, 2): AUC and F1."""
    functions: float
    """The mean number of LFs."""
    traits: np.ndarray
    """(LFs of all runs, TRAITS)"""
    auc_by_trait: np.ndarray
    correlations: list[Correlation]
    auc_by_count: dict[int, float]

    def mean(self, measure: str) -> Scores:
        return Scores(*self.scores[:, MEASURES.index(measure)].mean(axis=0).tolist())

    def deviation(self, measure: str) -> Scores:
        return Scores(*self.scores[:, MEASURES.index(measure)].std(axis=0).tolist())


def study(
    data: TrainingData, encoder: Encoder, recipes: Sequence[Recipe], *, runs: int, seed: int
) -> list[Outcome]:
    """All recipes see the same splits. The data needs `FEWEST_TEXTS` distinct texts."""
    encoder = MemoEncoder(encoder)
    seeds = np.random.default_rng(seed).integers(2**31, size=runs).tolist()
    outcomes = []
    for recipe in recipes:
        steps = track(seeds, f"Recipe {recipe.name}")
        scores, polls = zip(*(_run(data, encoder, recipe, each) for each in steps), strict=True)
        rng = np.random.default_rng(seed)
        traits = np.concatenate([poll.measured()[1] for poll in polls])
        outcomes.append(
            Outcome(
                recipe.name,
                np.array(scores),
                float(np.mean([len(poll.functions) for poll in polls])),
                traits,
                functions.auc_by_trait(polls, rng),
                functions.correlations(traits),
                functions.auc_by_count(polls, rng),
            )
        )
    return outcomes


def split(examples: Sequence[Example], seed: int) -> Split:
    """30%, 20% and 50% of each intent. Repeats of a text stay together."""
    intents, keys = [e.intent for e in examples], [normalize(e.text) for e in examples]
    parts = _PART_OF_PLACE[assign_folds(intents, len(_PART_OF_PLACE), seed, keys)]
    return Split(
        *([examples[row] for row in np.flatnonzero(parts == part).tolist()] for part in range(3))
    )


def _run(
    data: TrainingData, encoder: Encoder, recipe: Recipe, seed: int
) -> tuple[list[Scores], Poll]:
    labelled, evaluation, unlabelled = split(data.examples, seed)
    pool = _texts(unlabelled)
    known = replace(data, examples=tuple(labelled))
    labeler = Labeler.fit(known, pool, encoder, recipe=recipe, seed=seed)
    # An intent that the labelled part lacks can only be missed.
    order = dict.fromkeys([*labeler.intents, *data.intents])
    number = {None: -1} | {intent: n for n, intent in enumerate(order)}

    def score_on(rows: Sequence[Example], guesses: Sequence[str | None]) -> Scores:
        truth = np.array([number[row.intent] for row in rows])
        return score(truth, np.array([number[guess] for guess in guesses]))

    def score_nlu(intents: Sequence[str | None]) -> Scores:
        added = [Example(t, intent) for t, intent in zip(pool, intents, strict=True) if intent]
        said = Classifier.fit(labelled + added, encoder).predict(_texts(evaluation), encoder, "")
        return score_on(evaluation, [prediction.intent for prediction in said])

    # As in the paper, unlabelled rows that its Grouper leaves alone are scored too.
    taken = group(encoder.encode(pool), encoder.encode(_texts(labelled)), PAPER.similarity) >= 0
    scored = evaluation + [unlabelled[row] for row in np.flatnonzero(~taken)]
    scores = [
        score_on(scored, [label.intent for label in labeler.label(_texts(scored))]),
        score_nlu([None] * len(pool)),
        score_nlu([label.intent for label in labeler.label(pool)]),
        score_nlu(np.random.default_rng(seed).choice(labeler.intents, len(pool)).tolist()),
    ]
    truth = np.array([number[row.intent] for row in scored])
    return scores, Poll(labeler.functions, labeler.votes(_texts(scored)), truth, len(order))


def _texts(examples: Sequence[Example]) -> list[str]:
    return [example.text for example in examples]
