"""Fitting the sources: the examples label the pool, and the pool sharpens the intents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.intents.lessons import NO_INTENT, Lessons
from labeling.intents.recipe import Recipe
from labeling.intents.sources import balance
from labeling.intents.sources.learners import KernelRidge, fit_discriminant, fit_ridge
from labeling.intents.sources.model import Reading, Sources, neighbour_scores
from labeling.intents.sources.scope import sigmoid
from labeling.intents.sources.space import Points, links, neighbours, shares, similarities, unit
from labeling.intents.trust import sway
from labeling.linear import Linear, softmax

_BOLDNESS = 3.7
"""Guesses teach better when they are sharper than is honest."""
_FIRST_ROUND_SCALE = 1.6
_SPREAD_STEPS = 5
_SPREAD_SHARE = 0.85
_SHARPENING = 2
_READ_WEIGHT = 4
_SPELLING_PENALTY = 0.3
_FAR, _FAR_SHARPNESS = 0.55, 15
_NEAR_COPY, _FLOOD = 0.85, 20
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def spoken_names(intents: Sequence[str]) -> list[str]:
    """`cardArrival` and `CARD_ARRIVAL` as "card arrival"."""
    return [_WORD_BREAK.sub(" ", intent).strip().lower() or intent for intent in intents]


@dataclass(frozen=True)
class Teacher:
    """Holds what is the same whichever examples are held out."""

    lessons: Lessons
    points: Points
    name_vectors: np.ndarray
    trusted: np.ndarray
    """(texts, intents) log odds from people's own rules and hints."""
    recipe: Recipe

    def teach(self, hidden: np.ndarray, weights: np.ndarray) -> tuple[Sources, Reading]:
        """Fit as if nobody had answered about the `hidden` texts, and read all texts."""
        lessons, points = self.lessons, self.points
        n_intents, weights = len(lessons.intents), _BOLDNESS * weights
        labelled = (lessons.labels >= 0) & ~hidden
        dismissed = (lessons.labels == NO_INTENT) & ~hidden
        allowed = ~(lessons.ruled_out & ~hidden[:, None])
        targets = np.zeros((len(hidden), n_intents + 1), dtype=np.float32)
        targets[labelled, lessons.labels[labelled]] = 1
        targets[dismissed, -1] = 1
        given = targets[labelled, :-1]
        exemplary = (lessons.exemplary & ~hidden) | dismissed

        examples = self._fit_examples(targets, exemplary, allowed)
        spelling = fit_ridge(points.spelling[exemplary], targets[exemplary, :-1], _SPELLING_PENALTY)
        likeness = examples.scores(points.joint)
        direct = weights[0] * likeness[:, :-1] + weights[1] * spelling.scores(points.spelling)
        direct += weights[2] * self._names.scores(points.meaning)

        scores = _FIRST_ROUND_SCALE * direct
        centres = unit(targets[exemplary, :-1].T @ points.joint[exemplary])
        belonging = self._belonging(centres[direct.argmax(axis=1)], likeness)
        belonging = np.where(labelled, 1, belonging * self._novelty * ~dismissed)
        traffic = lessons.traffic * belonging * self.recipe.balance
        sizes = targets[lessons.starting, :-1].sum(axis=0)
        uneven = balance.unevenness(scores, traffic, sizes)
        importance = np.where(labelled & lessons.read, _READ_WEIGHT, belonging)
        moment = points.joint.T @ (points.joint * importance[:, None])
        for _ in range(self.recipe.rounds):
            guesses = softmax(scores + balance.bias(scores, traffic, sizes, uneven))
            guesses = _normalized((sway(guesses, self.trusted) + 1e-6) * allowed)
            memberships = self._spread(guesses, labelled, given, allowed)
            members = memberships * importance[:, None]
            discriminant = fit_discriminant(points.joint, members, moment)
            scores = direct + weights[3] * discriminant.scores(points.joint)
            scores += weights[4] * neighbour_scores(self._graph, memberships)

        familiarity = (likeness[:, :-1] * memberships).sum(axis=1) * ~dismissed
        sources = Sources(
            examples=examples,
            spelling=spelling,
            names=self._names,
            discriminant=discriminant,
            members=points.joint,
            memberships=memberships,
            member_familiarity=familiarity,
            centres=centres,
            weights=weights,
            bias=balance.bias(scores, traffic, sizes, uneven),
            n_neighbours=self.recipe.neighbours,
        )
        return sources, sources.read_known(points, self._closeness, likeness)

    def _belonging(self, centres: np.ndarray, likeness: np.ndarray) -> np.ndarray:
        """(texts,) near 0 for a text so far from its likeliest intent that it should not count."""
        closeness = (self.points.joint * centres).sum(axis=1) + 0.5 * likeness[:, :-1].max(axis=1)
        pooled = closeness[~self.lessons.read]
        limit = _FAR * np.quantile(pooled, 0.75) if len(pooled) else 0
        return sigmoid(_FAR_SHARPNESS * (closeness - limit)).astype(np.float32)

    def _fit_examples(
        self, targets: np.ndarray, exemplary: np.ndarray, allowed: np.ndarray
    ) -> KernelRidge:
        vectors = self.points.joint
        examples = KernelRidge.fit(vectors[exemplary], targets[exemplary])
        rejected = ~allowed.all(axis=1)
        if not rejected.any():
            return examples
        # A rejected text is an example of what was thought of it, less the rejected intents.
        thought = examples.scores(vectors[rejected])
        thought[:, :-1] *= allowed[rejected]
        return KernelRidge.fit(
            np.vstack([vectors[exemplary], vectors[rejected]]),
            np.vstack([targets[exemplary], thought]),
        )

    def _spread(
        self, guesses: np.ndarray, labelled: np.ndarray, given: np.ndarray, allowed: np.ndarray
    ) -> np.ndarray:
        """Let each text take on its neighbours' labels, and theirs in turn."""
        guesses[labelled] = given
        own, spread = (1 - _SPREAD_SHARE) * guesses, guesses
        for _ in range(_SPREAD_STEPS):
            spread = self._links @ spread
            spread += own
            spread[labelled] = given
        return _normalized((spread * allowed + 1e-6) ** _SHARPENING)

    @cached_property
    def _names(self) -> Linear:
        # A name that is a little like every text should not draw them all.
        return Linear(self.name_vectors.T, -self.name_vectors @ self.points.meaning.mean(axis=0))

    @cached_property
    def _novelty(self) -> np.ndarray:
        """(texts,) under 1 in a flood of near-copies, which would otherwise drown its intent."""
        vectors = self.points.joint
        # Counting among every fifth text is exact enough.
        blocks = similarities(vectors, vectors[::5])
        copies = np.concatenate([5 * (block > _NEAR_COPY).sum(axis=1) for _, block in blocks])
        return (_FLOOD / np.maximum(copies, _FLOOD)).astype(np.float32)

    @cached_property
    def _closeness(self) -> sparse.csr_array:
        return neighbours(self.points.joint, self.points.joint, self.recipe.neighbours)

    @cached_property
    def _graph(self) -> sparse.csr_array:
        return links(self._closeness)

    @cached_property
    def _links(self) -> sparse.csr_array:
        weights = self._closeness.power(3)
        return shares(weights + weights.T) * np.float32(_SPREAD_SHARE)


def _normalized(amounts: np.ndarray) -> np.ndarray:
    return amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1e-30)
