"""Calibration: the embedding LFs' weights and the scope, measured on held-out examples."""

from dataclasses import dataclass

import numpy as np

from labeling.cores import side_by_side
from labeling.intents.lfs.embedding import scope
from labeling.intents.lfs.embedding.model import EmbeddingModel, EmbeddingScores, weighted
from labeling.intents.lfs.embedding.scope import Answered, Sample, Scope
from labeling.intents.lfs.embedding.self_training import SelfTrainer
from labeling.intents.lfs.kinds import EMBEDDING_KINDS
from labeling.intents.training_set import NO_INTENT, UNLABELLED, TrainingSet
from labeling.intents.wording.doubts import is_plain
from labeling.models.folds import assign_folds
from labeling.models.linear import softmax
from labeling.progress import track
from labeling.votes import Record, from_labels, records

_FOLDS = 5
_ENOUGH_GRADERS = 1000
_BALANCE_WEIGHT, _BALANCE_SPREAD = 0.17, 0.3
_DOUBT = 0.003
"""A few labels are wrong however clear the text seems."""
_COMMON_SPREAD = 0.35
_MOST_SCARCITY, _IN_ITS_PLACE, _ONE_SHOT = 0.95, 0.7, 0.85


@dataclass(frozen=True)
class Calibrated:
    model: EmbeddingModel
    weights: np.ndarray
    """One for each LF, and a last one for the balance."""
    scope: Scope

    def scores(self, scored: EmbeddingScores) -> np.ndarray:
        return weighted(scored.scores, self.weights[:-1]) + self.weights[-1] * self.model.bias


@dataclass(frozen=True)
class _Fold:
    rows: np.ndarray
    scores: np.ndarray
    """(LFs and the balance, rows, intents)"""
    strangeness: np.ndarray
    """(rows,)"""
    familiarity: np.ndarray
    """(texts,) of all the texts."""
    lack: np.ndarray
    mix: np.ndarray
    """(intents,) how much of the traffic each seems to have."""


def calibrate(
    trainer: SelfTrainer, voting: np.ndarray, seed: int
) -> tuple[Calibrated, list[Record], EmbeddingScores]:
    """Also gives each LF's record on held-out examples, and the scores of the training set.

    `voting` has a flag for each LF.
    """
    training = trainer.training
    usual = _usual_weights(training) * voting
    hidden = _folds(training, seed)
    held_out = side_by_side(lambda flags: _hold_out(trainer, flags, usual), hidden)
    folds = list(track(held_out, "Testing the rules on the examples", len(hidden)))
    labels = training.labels[np.concatenate([fold.rows for fold in folds])]
    scores = np.concatenate([fold.scores for fold in folds], axis=1)
    graded, truth = scores[:, labels >= 0], labels[labels >= 0]
    spreads = np.array([*(kind.spread for kind in EMBEDDING_KINDS), _BALANCE_SPREAD])
    counts = _like_traffic(training, folds)
    start = np.append(usual, _BALANCE_WEIGHT)
    measured = fit_weights(graded, truth, start, spreads, counts[labels >= 0])
    model, scored = trainer.fit(np.zeros(len(training.labels), dtype=bool), measured[:-1])
    guesses = probabilities(weighted(scores, measured))
    return (
        Calibrated(model, measured, _scope(training, folds, counts, guesses, scored)),
        records(from_labels(graded[:-1].argmax(axis=2).T), truth),
        scored,
    )


def _usual_weights(training: TrainingSet) -> np.ndarray:
    """These are all there is to go by where no intent has a second example to hold out."""
    # With one text an intent, a discriminant only learns it by heart, and the others count more.
    scarcity = min(len(training.intents) / len(training.labels), _MOST_SCARCITY)
    factors = [
        1 - scarcity if kind.name == "discriminant" else 1 + _IN_ITS_PLACE * scarcity
        for kind in EMBEDDING_KINDS
    ]
    usual = np.array([kind.usual_weight for kind in EMBEDDING_KINDS]) * factors
    is_one_shot = training.exemplary.sum() == len(training.intents)
    return (usual * (_ONE_SHOT if is_one_shot else 1)).astype(np.float32)


def _folds(training: TrainingSet, seed: int) -> list[np.ndarray]:
    """Flags for the texts to hold out in turn: only those that a person read."""
    labels = training.labels
    rows = np.flatnonzero(training.read)
    folds = np.full(len(labels), -1)
    folds[rows] = assign_folds(labels[rows], _FOLDS, seed, [training.keys[row] for row in rows])
    held_out: list[np.ndarray] = []
    for fold in range(_FOLDS):
        hidden = folds == fold
        # An intent's last example stays, since no LF could get it right.
        hidden &= (labels < 0) | np.isin(labels, labels[training.exemplary & ~hidden])
        if not held_out or (hidden.any() and np.sum(held_out) < _ENOUGH_GRADERS):
            held_out.append(hidden)
    return held_out


def _hold_out(trainer: SelfTrainer, hidden: np.ndarray, usual: np.ndarray) -> _Fold:
    model, scored = trainer.fit(hidden, usual)
    rows = np.flatnonzero(hidden)
    scores = scored.scores[:, rows]
    with_balance = np.concatenate([scores, np.broadcast_to(model.bias, scores[:1].shape)])
    mix = trainer.training.traffic @ model.memberships
    return _Fold(rows, with_balance, scored.strangeness[rows], scored.familiarity, scored.lack, mix)


def _like_traffic(training: TrainingSet, folds: list[_Fold]) -> np.ndarray:
    """How much each held-out text counts, so that the intents are mixed as in the traffic.

    Uneven counts are less evidence, so they sum to the effective size of the sample (Kish).
    """
    rows = np.concatenate([fold.rows for fold in folds])
    counts, starting = np.ones(len(rows)), training.starting[rows]
    if starting.any() and training.traffic.any():
        labels = training.labels[rows[starting]]
        mix = np.mean([fold.mix for fold in folds], axis=0) + 1
        ratios = mix[labels] / np.bincount(labels)[labels]
        counts[starting] = ratios * ratios.sum() / (ratios @ ratios)
    return counts


def _scope(
    training: TrainingSet,
    folds: list[_Fold],
    counts: np.ndarray,
    guesses: np.ndarray,
    whole: EmbeddingScores,
) -> Scope:
    rows = np.concatenate([fold.rows for fold in folds])
    labels, asked = training.labels[rows], ~training.starting[rows]
    # Reviewed examples are the hard ones, so only the others show what is typical.
    is_typical = (labels >= 0) & (~asked | training.drawn[rows])
    is_typical = is_typical if is_typical.any() else labels >= 0
    weights = np.tile(training.traffic, len(folds)) / len(folds)

    def held_out(of_all: list[np.ndarray]) -> np.ndarray:
        return np.concatenate([each[f.rows] for each, f in zip(of_all, folds, strict=True)])

    def samples(of_all: list[np.ndarray]) -> tuple[Sample, Sample]:
        typical = Sample(held_out(of_all)[is_typical], counts[is_typical])
        return typical, Sample(np.concatenate(of_all), weights)

    lack = scope.weight_of_lack(*samples([fold.lack for fold in folds]))
    # With fewer examples every text is less familiar; the pool shows by how much.
    pool, usual = ~training.read, whole.familiarity - lack * whole.lack
    of_all = [fold.familiarity - lack * fold.lack for fold in folds]
    of_all = [each + (usual - each)[pool].sum() / max(pool.sum(), 1) for each in of_all]
    familiarity = held_out(of_all)
    strangeness = np.concatenate([fold.strangeness for fold in folds])
    checked = training.labels[training.drawn & (training.labels != UNLABELLED)] == NO_INTENT
    first = scope.of_traffic(*samples(of_all), lack, checked.tolist())

    if_inside = (labels != NO_INTENT) * (1 - (guesses * training.ruled_out[rows]).sum(axis=1))
    # "Do not close it" may fit no intent however familiar it looks, so it says nothing of others.
    asked[asked] = [is_plain(training.queries.texts[row]) for row in rows[asked]]
    answers = Answered(familiarity[asked], strangeness[asked], if_inside[asked], labels[asked] < 0)
    return scope.refine(first, answers)


def probabilities(scores: np.ndarray) -> np.ndarray:
    return (1 - _DOUBT) * softmax(scores) + _DOUBT / scores.shape[1]


def fit_weights(
    scores: np.ndarray,
    labels: np.ndarray,
    usual: np.ndarray,
    spreads: np.ndarray,
    counts: np.ndarray | float = 1.0,
) -> np.ndarray:
    """The weights that best explain the labels, from (LFs, texts, intents) held-out scores.

    Each is its usual weight times a factor of its own and one common to all. The factors have
    log-normal priors with these `spreads`, so a handful of examples moves them little.
    """
    from scipy.optimize import minimize

    rows = np.arange(len(labels))
    spreads = np.append(spreads, _COMMON_SPREAD)

    def weights_of(logs: np.ndarray) -> np.ndarray:
        return usual * np.exp(logs[:-1] + logs[-1])

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights = weights_of(logs)
        slopes = softmax(weighted(scores, weights))
        on_label = (1 - _DOUBT) * slopes[rows, labels]
        likelihood = on_label + _DOUBT / slopes.shape[1]
        slopes[rows, labels] -= 1
        slopes *= (counts * on_label / likelihood)[:, None]
        gradient = weights * np.tensordot(scores, slopes, axes=2)
        return (
            -(counts * np.log(likelihood)).sum(dtype=float) + 0.5 * np.sum((logs / spreads) ** 2),
            np.append(gradient, gradient.sum()) + logs / spreads**2,
        )

    start = np.zeros(len(spreads))
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", tol=1e-5, bounds=[(-3, 3)] * len(start)
    )
    return weights_of(found.x).astype(np.float32)
