"""Fitting the sources, then their weights and the scope on texts that they did not see."""

from dataclasses import dataclass

import numpy as np

from labeling.folds import assign_folds
from labeling.intents.lessons import NO_INTENT, Lessons
from labeling.intents.sources import scope, weights
from labeling.intents.sources.model import Reading, Sources, weighted
from labeling.intents.sources.scope import Answered, Scope
from labeling.intents.sources.teaching import Teacher
from labeling.progress import track
from labeling.votes import Record, from_labels, records

_FOLDS = 5
_USUAL_BALANCE = 0.3
_ENOUGH_GRADERS = 1000


@dataclass(frozen=True)
class Calibrated:
    sources: Sources
    weights: np.ndarray
    """One for each source, and a last one for the balance."""
    scope: Scope

    def scores(self, reading: Reading) -> np.ndarray:
        return weighted(reading.scores, self.weights[:-1]) + self.weights[-1] * self.sources.bias


@dataclass(frozen=True)
class _HeldOut:
    rows: np.ndarray
    scores: np.ndarray
    """(sources and the balance, rows, intents)"""
    familiarity: np.ndarray
    """Less that of the pool under the same sources, since fewer examples make all texts strange."""
    strangeness: np.ndarray
    of_all: np.ndarray
    """The familiarity of all texts, likewise. Taught ones are left as they are."""


def calibrate(
    teacher: Teacher, usual: np.ndarray, seed: int
) -> tuple[Calibrated, list[Record], Reading]:
    """Also gives each source's record on held-out examples, and the reading of the lessons."""
    lessons = teacher.lessons
    sources, reading = teacher.teach(np.zeros(len(lessons.labels), dtype=bool), usual)
    folds = [
        _hold_out(teacher, hidden, usual, reading)
        for hidden in track(_folds(lessons, seed), "Measuring the labeling functions")
    ]
    rows = np.concatenate([fold.rows for fold in folds])
    scores = np.concatenate([fold.scores for fold in folds], axis=1)
    familiarity = np.concatenate([fold.familiarity for fold in folds])
    strangeness = np.concatenate([fold.strangeness for fold in folds])
    labels = lessons.labels[rows]
    fits = labels >= 0
    measured = weights.measure(scores[:, fits], labels[fits], np.append(usual, _USUAL_BALANCE))

    # Reviewed examples are the hard ones, so only the others show what is typical.
    typical = fits & lessons.starting[rows] if lessons.starting[rows].any() else fits
    traffic = np.concatenate([fold.of_all for fold in folds])
    shares = np.tile(lessons.traffic, len(folds)) / len(folds)
    outside = scope.share_outside(familiarity[typical], traffic, shares)
    first = scope.scope_of_traffic(familiarity[typical], traffic, shares, outside)

    guesses = weights.probabilities(weighted(scores, measured))
    if_inside = (labels != NO_INTENT) * (1 - (guesses * lessons.ruled_out[rows]).sum(axis=1))
    asked = ~lessons.starting[rows]
    answered = Answered(familiarity[asked], strangeness[asked], if_inside[asked], ~fits[asked])
    return (
        Calibrated(sources, measured, scope.refine(first, answered)),
        records(from_labels(scores[:-1, fits].argmax(axis=2).T), labels[fits]),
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


def _hold_out(teacher: Teacher, hidden: np.ndarray, usual: np.ndarray, whole: Reading) -> _HeldOut:
    sources, reading = teacher.teach(hidden, usual)
    rows = np.flatnonzero(hidden)
    scores = reading.scores[:, rows]
    balance = np.broadcast_to(sources.bias, scores[:1].shape)
    pool = ~teacher.lessons.read
    loss = (whole.familiarity - reading.familiarity)[pool].sum() / max(pool.sum(), 1)
    familiarity = reading.familiarity + loss
    return _HeldOut(
        rows,
        np.concatenate([scores, balance]),
        familiarity[rows],
        reading.strangeness[rows],
        familiarity,
    )
