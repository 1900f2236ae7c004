"""Self-training: the examples label the pool, and the embedding LFs are refitted on both.

With few examples, some intents draw in their neighbours' texts. Evening out the counts mends that
where traffic really is even, and harms where it is not. So the counts are evened out only as far as
their unevenness could be the labeler's own errors and chance.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.intents.lfs.embedding.model import (
    EmbeddingModel,
    EmbeddingScores,
    KernelRidge,
    SpellingRidge,
    as_sparse,
    fit_discriminant,
    neighbour_scores,
)
from labeling.intents.lfs.embedding.reach import Reach, mutual
from labeling.intents.lfs.embedding.scope import sigmoid
from labeling.intents.lfs.embedding.space import Points, links, neighbours
from labeling.intents.lfs.embedding.telling_words import fit_telling_words
from labeling.intents.lfs.known_texts import apply_trusted_votes
from labeling.intents.lfs.recipe import Recipe
from labeling.intents.training_set import NO_INTENT, TrainingSet
from labeling.models.linear import Linear, softmax
from labeling.text.vectors import shares, similarities, unit_length

_PSEUDO_LABEL_SCALE = 2.5
"""Guesses train better when they are sharper than is honest."""
_FIRST_ROUND_SCALE = 1.2
_SPREAD_STEPS = 5
_SPREAD_SHARE = 0.85
_SHARPENING = 2
_READ_WEIGHT = 10
_FAR, _FAR_SHARPNESS = 0.55, 15
_NEAR_COPY, _FLOOD = 0.85, 20
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_ERROR_VARIANCE = 0.2
"""How far errors alone scatter the counts, relative to their size."""
_TEXTS_FOR_HALF_TRUST = 1.5
_MAX_SHIFT = 6.0
_SPARE_TEXTS = 1
"""Added to each count, so that an intent which nobody asks about is not pushed to fill its own."""
_BREADTH, _BREADTH_SHARE, _ORDINARY_EXCESS = 17, 3, 0.4
"""An intent that dominates the traffic is broader than its few examples show.

One that is merely popular gets no favour: the pool's texts already give it the better discriminant.
"""
_NAME_CENTRING = 0.7
_ONE_WAY_TO_SPREAD, _ONE_WAY_TO_REACH = 0.33, 0.15
_STEPS = 20


def spoken_names(intents: Sequence[str]) -> list[str]:
    """`cardArrival` and `CARD_ARRIVAL` as "card arrival"."""
    return [_WORD_BREAK.sub(" ", intent).strip().lower() or intent for intent in intents]


@dataclass(frozen=True)
class SelfTrainer:
    """Holds what is the same whichever examples are held out."""

    training: TrainingSet
    points: Points
    names: Points
    trusted: np.ndarray
    """(texts, intents) log odds from people's own rules and hints."""
    recipe: Recipe

    def fit(
        self, hidden: np.ndarray, weights: np.ndarray
    ) -> tuple[EmbeddingModel, EmbeddingScores]:
        """Fit as if nobody had answered about the `hidden` texts, and score all texts."""
        training, points = self.training, self.points
        n_intents, weights = len(training.intents), _PSEUDO_LABEL_SCALE * weights
        labelled = (training.labels >= 0) & ~hidden
        dismissed = (training.labels == NO_INTENT) & ~hidden
        allowed = ~(training.ruled_out & ~hidden[:, None])
        targets = np.zeros((len(hidden), n_intents + 1), dtype=np.float32)
        targets[labelled, training.labels[labelled]] = 1
        targets[dismissed, -1] = 1
        given = targets[labelled, :-1]
        exemplary = (training.exemplary & ~hidden) | dismissed

        examples = self._fit_examples(targets, exemplary, allowed, with_names=weights[2] > 0)
        spelling = self._spelling.fit(targets[:, :-1], exemplary)
        likeness = examples.scores(points.joint)
        by_spelling = points.features @ spelling
        direct = weights[0] * likeness[:, :-1] + weights[1] * by_spelling
        direct += weights[2] * self._by_name.scores(points.meaning)

        scores = _FIRST_ROUND_SCALE * direct
        centres = unit_length(targets[exemplary, :-1].T @ points.joint[exemplary])
        belonging = self._belonging(centres[direct.argmax(axis=1)], likeness)
        belonging = np.where(labelled, 1, belonging * self._novelty * ~dismissed)
        traffic = training.traffic * belonging * self.recipe.balance
        sizes = targets[training.starting, :-1].sum(axis=0)
        uneven = unevenness(scores, traffic, sizes)
        shown = targets[exemplary, :-1].sum(axis=0)
        importance = np.where(labelled & training.read, _READ_WEIGHT, belonging)
        moment = points.joint.T @ (points.joint * importance[:, None])
        for _ in range(self.recipe.rounds):
            guesses = softmax(scores + balancing_bias(scores, traffic, sizes, uneven, shown))
            guesses = shares((apply_trusted_votes(guesses, self.trusted) + 1e-6) * allowed)
            memberships = self._spread(guesses, labelled, given, allowed)
            members = memberships * importance[:, None]
            discriminant = fit_discriminant(points.joint, members, moment)
            scores = direct + weights[3] * discriminant.scores(points.joint)
            scores += weights[4] * neighbour_scores(self._graph, memberships)

        confirmed = targets[:, :-1] * exemplary[:, None]
        # A hidden text must not teach its own words, since a new text could not.
        guessed = memberships * (belonging * ~exemplary * ~hidden)[:, None]
        familiarity = (likeness[:, :-1] * memberships).sum(axis=1) * ~dismissed
        model = EmbeddingModel(
            examples=examples,
            spelling=as_sparse(spelling),
            names=self._by_name,
            discriminant=discriminant,
            members=points.joint,
            memberships=memberships,
            member_familiarity=familiarity,
            centres=centres,
            weights=weights,
            bias=balancing_bias(scores, traffic, sizes, uneven, shown),
            n_neighbours=self.recipe.neighbours,
            telling_words=fit_telling_words(points.terms, confirmed, guessed),
            reach=Reach.fit(self._walk, labelled, memberships),
        )
        return model, model.score_known(points, self._closeness, likeness, by_spelling)

    def _belonging(self, centres: np.ndarray, likeness: np.ndarray) -> np.ndarray:
        """(texts,) near 0 for a text so far from its likeliest intent that it should not count."""
        closeness = (self.points.joint * centres).sum(axis=1) + 0.5 * likeness[:, :-1].max(axis=1)
        pooled = closeness[~self.training.read]
        limit = _FAR * np.quantile(pooled, 0.75) if len(pooled) else 0
        return sigmoid(_FAR_SHARPNESS * (closeness - limit)).astype(np.float32)

    def _fit_examples(
        self, targets: np.ndarray, exemplary: np.ndarray, allowed: np.ndarray, with_names: bool
    ) -> KernelRidge:
        vectors, targets = self.points.joint[exemplary], targets[exemplary]
        if with_names:  # a name is an example that holds nothing incidental
            vectors = np.vstack([vectors, self.names.joint])
            own = np.eye(len(self.names.joint), targets.shape[1], dtype=np.float32)
            targets = np.vstack([targets, own])
        examples = KernelRidge.fit(vectors, targets)
        rejected = ~allowed.all(axis=1)
        if not rejected.any():
            return examples
        # A rejected text is an example of what was thought of it, less the rejected intents.
        thought = examples.scores(self.points.joint[rejected])
        thought[:, :-1] *= allowed[rejected]
        return KernelRidge.fit(
            np.vstack([vectors, self.points.joint[rejected]]), np.vstack([targets, thought])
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
        return shares((spread * allowed + 1e-6) ** _SHARPENING)

    @cached_property
    def _spelling(self) -> SpellingRidge:
        labels = self.training.labels
        rows = np.flatnonzero(self.training.exemplary | (labels == NO_INTENT))
        return SpellingRidge.of(self.points.features, labels, rows)

    @cached_property
    def _by_name(self) -> Linear:
        # A name that is a little like every text should not draw them all.
        names, average = self.names.meaning, self.points.meaning.mean(axis=0)
        return Linear(names.T.copy(), -_NAME_CENTRING * names @ average)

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
        return mutual(self._closeness, _ONE_WAY_TO_SPREAD) * np.float32(_SPREAD_SHARE)

    @cached_property
    def _walk(self) -> sparse.csr_array:
        return mutual(self._closeness, _ONE_WAY_TO_REACH)


def _counts(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ softmax(2 * scores)


def _expected(counts: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Even counts, or counts that follow the numbers of examples as far as the traffic does."""
    sizes = np.log(examples + 1)
    sizes -= sizes.mean()
    following = np.clip(sizes @ np.log(counts + 1) / (sizes @ sizes + 1), 0, 1)
    return softmax(following * sizes) * counts.sum()


def unevenness(scores: np.ndarray, weights: np.ndarray, examples: np.ndarray) -> float:
    """From 0, traffic as expected, to 1, clearly otherwise.

    `scores` is (texts, intents), `weights` how much traffic each text stands for, and `examples`
    the number of starting examples of each intent.
    """
    counts = _counts(scores, weights)
    expected = _expected(counts, examples) + 1e-6
    variance = np.mean((counts / expected - 1) ** 2)
    return float(np.clip(variance / np.mean(_ERROR_VARIANCE + 1 / (expected + 1)) - 1, 0, 1))


def balancing_bias(
    scores: np.ndarray, weights: np.ndarray, examples: np.ndarray, uneven: float, shown: np.ndarray
) -> np.ndarray:
    """(intents,) what to add to the scores. `shown` counts the approved examples too."""
    counts = _counts(scores, weights)
    expected = _expected(counts, examples).astype(np.float32) + 1e-6
    probabilities = softmax(scores)
    factors = np.ones_like(expected)
    for _ in range(_STEPS):  # Sinkhorn's scaling
        drawn = (weights / (probabilities @ factors)) @ probabilities
        factors = np.clip((expected + _SPARE_TEXTS) / (drawn + _SPARE_TEXTS), 1e-4, 1e4)
    shift = np.clip(np.log(factors / np.median(factors)), -_MAX_SHIFT, _MAX_SHIFT)
    trust = counts.mean() / (counts.mean() + _TEXTS_FOR_HALF_TRUST)
    of_traffic, of_examples = np.log1p(_BREADTH_SHARE * shares(np.stack([counts, shown])))
    breadth = _BREADTH * np.maximum(of_traffic - of_examples - _ORDINARY_EXCESS, 0)
    return ((1 - uneven) * trust * shift + uneven * breadth).astype(np.float32)
