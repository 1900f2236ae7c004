"""The study of Alor et al., on any labelled data: how well generated LFs label, and why.

It splits the data, labels it with each recipe, and trains an NLU on the labels, several times.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse, stats

from labeling.encoder import Encoder, MemoEncoder
from labeling.examples import Example, TrainingData
from labeling.intents.labeler import Labeler
from labeling.intents.lfs.grouper import group
from labeling.intents.lfs.recipe import PAPER, Recipe
from labeling.intents.lfs.reports import Report
from labeling.models.classifier import Classifier
from labeling.models.folds import assign_folds
from labeling.progress import track
from labeling.text import normalize
from labeling.votes import majority_vote

TRAITS = ("coverage", "accuracy", "support")
LEVELS = ("low", "medium", "high")

_GROUP = 20
_POINTS_ON_CURVE = 20
_ORDERS_PER_RUN = 5
MEASURES = ("labels", "nlu_seed", "nlu_labelled", "nlu_random")
"""The labeler; then the NLU on the seed, with the labeler's labels, and with random ones."""
FEWEST_TEXTS = 10

# Rows go to the ten places in turn, so mixing the parts gives each a share of every intent.
_PART_OF_PLACE = np.array([0, 2, 1, 2, 0, 2, 1, 0, 2, 2])


class Scores(NamedTuple):
    auc: float
    """One intent against the rest, averaged over the intents."""
    f1: float
    """Weighted by the intents' sizes."""


def score(truth: np.ndarray, guesses: np.ndarray) -> Scores:
    """Both hold numbers of intents; a negative guess abstains. Only true intents are scored."""
    intents, sizes = np.unique(truth, return_counts=True)
    guessed = guesses[:, None] == intents
    hits = (guessed & (truth[:, None] == intents)).sum(axis=0)
    claims = guessed.sum(axis=0)
    false_alarm_rate = (claims - hits) / np.maximum(len(truth) - sizes, 1)
    auc = (hits / sizes + 1 - false_alarm_rate).mean() / 2
    return Scores(float(auc), float(np.average(2 * hits / (sizes + claims), weights=sizes)))


@dataclass(frozen=True)
class Poll:
    """One run's LFs and their votes on its evaluation rows."""

    functions: Sequence[Report]
    votes: sparse.csr_array
    truth: np.ndarray
    n_intents: int

    def auc(self, columns: np.ndarray) -> float:
        return score(self.truth, majority_vote(self.votes[:, columns], self.n_intents)).auc

    def measured(self) -> tuple[np.ndarray, np.ndarray]:
        """The columns of the generated LFs that have an accuracy, and their (LFs, TRAITS)."""
        columns = [
            n
            for n, function in enumerate(self.functions)
            if function.state == "generated" and function.accuracy is not None
        ]
        traits = [[getattr(self.functions[n], trait) for trait in TRAITS] for n in columns]
        return np.array(columns, dtype=np.int64), np.array(traits).reshape(-1, len(TRAITS))


@dataclass(frozen=True)
class Correlation:
    traits: tuple[str, str]
    r: float
    p: float


def auc_by_trait(polls: Sequence[Poll], rng: np.random.Generator) -> np.ndarray:
    """(TRAITS, LEVELS): the vote of the 20 lowest, middle and highest LFs; of thirds, if fewer."""
    aucs = np.empty((len(polls), len(TRAITS), len(LEVELS)))
    for run, poll in enumerate(polls):
        columns, traits = poll.measured()
        size = min(max(len(columns) // len(LEVELS), 1), _GROUP, len(columns))
        starts = 0, (len(columns) - size) // 2, len(columns) - size
        for trait, values in enumerate(traits.T):
            # Ties fall at random, not by the kind of LF.
            ranked = columns[np.lexsort((rng.random(len(columns)), values))]
            aucs[run, trait] = [poll.auc(ranked[start : start + size]) for start in starts]
    return aucs.mean(axis=0)


def correlations(traits: np.ndarray) -> list[Correlation]:
    """Pearson's, for each pair of traits that both vary."""
    varied = [n for n, values in enumerate(traits.T) if len(values) > 2 and np.ptp(values) > 1e-9]
    return [
        Correlation((TRAITS[a], TRAITS[b]), *map(float, stats.pearsonr(traits[:, a], traits[:, b])))
        for a, b in combinations(varied, 2)
    ]


def auc_by_count(polls: Sequence[Poll], rng: np.random.Generator) -> dict[int, float]:
    """The vote as LFs join in random order. A run that has no more keeps its last score."""
    most = max(len(poll.functions) for poll in polls)
    counts = np.unique(np.geomspace(1, max(most, 1), _POINTS_ON_CURVE).round().astype(int))
    orders = [(poll, rng.permutation(len(poll.functions))) for poll in [*polls] * _ORDERS_PER_RUN]
    return {
        count: float(np.mean([poll.auc(order[:count]) for poll, order in orders]))
        for count in counts.tolist()
    }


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
                auc_by_trait(polls, rng),
                correlations(traits),
                auc_by_count(polls, rng),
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
        predictions = Classifier.fit(labelled + added, encoder).predict(
            _texts(evaluation), encoder, ""
        )
        return score_on(evaluation, [prediction.intent for prediction in predictions])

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
