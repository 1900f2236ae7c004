"""The sources' weights and the scope, measured on texts that the sources did not see."""

from dataclasses import dataclass

import numpy as np

from labeling.cores import side_by_side
from labeling.folds import assign_folds
from labeling.intents.lessons import NO_INTENT, Lessons
from labeling.intents.sources import scope, weights
from labeling.intents.sources.model import SOURCES, Reading, Sources, weighted
from labeling.intents.sources.scope import Answered, Scope
from labeling.intents.sources.teaching import Teacher
from labeling.progress import track
from labeling.votes import Record, from_labels, records

_FOLDS = 5
_ENOUGH_GRADERS = 1000
_BALANCE_WEIGHT, _BALANCE_SPREAD = 0.3, 0.3


@dataclass(frozen=True)
class Calibrated:
    sources: Sources
    weights: np.ndarray
    """One for each source, and a last one for the balance."""
    scope: Scope

    def scores(self, reading: Reading) -> np.ndarray:
        return weighted(reading.scores, self.weights[:-1]) + self.weights[-1] * self.sources.bias


@dataclass(frozen=True)
class _Fold:
    rows: np.ndarray
    scores: np.ndarray
    """(sources and the balance, rows, intents)"""
    strangeness: np.ndarray
    """(rows,)"""
    familiarity: np.ndarray
    """(texts,) of all the texts."""


def calibrate(
    teacher: Teacher, voting: np.ndarray, seed: int
) -> tuple[Calibrated, list[Record], Reading]:
    """Also gives each source's record on held-out examples, and the reading of the lessons.

    `voting` has a flag for each source.
    """
    lessons = teacher.lessons
    usual = np.array([source.usual_weight for source in SOURCES], dtype=np.float32) * voting
    hidden = _folds(lessons, seed)
    taught = side_by_side(lambda flags: _hold_out(teacher, flags, usual), hidden)
    folds = list(track(taught, "Measuring the labeling functions", len(hidden)))
    labels = lessons.labels[np.concatenate([fold.rows for fold in folds])]
    scores = np.concatenate([fold.scores for fold in folds], axis=1)
    graded, truth = scores[:, labels >= 0], labels[labels >= 0]
    spreads = np.array([*(source.spread for source in SOURCES), _BALANCE_SPREAD])
    measured = weights.measure(graded, truth, np.append(usual, _BALANCE_WEIGHT), spreads)
    sources, reading = teacher.teach(np.zeros(len(lessons.labels), dtype=bool), measured[:-1])
    guesses = weights.probabilities(weighted(scores, measured))
    return (
        Calibrated(sources, measured, _scope(lessons, folds, guesses, reading)),
        records(from_labels(graded[:-1].argmax(axis=2).T), truth),
        reading,
    )


def _folds(lessons: Lessons, seed: int) -> list[np.ndarray]:
    """Flags for the texts to hold out in turn: only those that a person read."""
    labels = lessons.labels
    rows = np.flatnonzero(lessons.read)
    folds = np.full(len(labels), -1)
    folds[rows] = assign_folds(labels[rows], _FOLDS, seed, [lessons.keys[row] for row in rows])
    held_out: list[np.ndarray] = []
    for fold in range(_FOLDS):
        hidden = folds == fold
        # An intent's last example stays, since no source could get it right.
        hidden &= (labels < 0) | np.isin(labels, labels[lessons.exemplary & ~hidden])
        if not held_out or (hidden.any() and np.sum(held_out) < _ENOUGH_GRADERS):
            held_out.append(hidden)
    return held_out


def _hold_out(teacher: Teacher, hidden: np.ndarray, usual: np.ndarray) -> _Fold:
    sources, reading = teacher.teach(hidden, usual)
    rows = np.flatnonzero(hidden)
    scores = reading.scores[:, rows]
    with_balance = np.concatenate([scores, np.broadcast_to(sources.bias, scores[:1].shape)])
    return _Fold(rows, with_balance, reading.strangeness[rows], reading.familiarity)


def _scope(lessons: Lessons, folds: list[_Fold], guesses: np.ndarray, whole: Reading) -> Scope:
    # With fewer examples every text is less familiar; the pool shows by how much.
    pool = ~lessons.read
    of_all = [
        fold.familiarity + (whole.familiarity - fold.familiarity)[pool].sum() / max(pool.sum(), 1)
        for fold in folds
    ]
    rows = np.concatenate([fold.rows for fold in folds])
    familiarity = np.concatenate([each[f.rows] for each, f in zip(of_all, folds, strict=True)])
    strangeness = np.concatenate([fold.strangeness for fold in folds])
    labels, asked = lessons.labels[rows], ~lessons.starting[rows]

    # Reviewed examples are the hard ones, so only the others show what is typical.
    typical = familiarity[labels >= 0 if asked.all() else ~asked]
    traffic = np.concatenate(of_all), np.tile(lessons.traffic, len(folds)) / len(folds)
    first = scope.of_traffic(typical, *traffic)

    if_inside = (labels != NO_INTENT) * (1 - (guesses * lessons.ruled_out[rows]).sum(axis=1))
    answers = Answered(familiarity[asked], strangeness[asked], if_inside[asked], labels[asked] < 0)
    return scope.refine(first, answers)
