"""Distant supervision: patterns label the unlabelled texts, and linear SVMs learn from both."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse, special

from labeling.errors import InputError
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, fit_logistic
from labeling.patterns import tree
from labeling.patterns.corpus import Corpus, Gazetteer, match
from labeling.patterns.evolution import Settings
from labeling.patterns.features import Described, Features, TextModels
from labeling.patterns.feedback import KINDS, cues
from labeling.patterns.gazetteer import grow
from labeling.patterns.search import Found, class_terminals, meaning_terminals, sample, search
from labeling.patterns.tree import Pattern
from labeling.progress import track

_C = 0.2
_FOLDS = 5
_FEWEST_TO_CALIBRATE = 10
_LEAST_CHANCE = 0.4
"""F1 is highest when texts count from a chance of about half that F1."""
_PSEUDO_TEXTS = 50
_SHIFT_ALLOWED_FOR = 0.5
"""A pool with more positives calls for the whole shift if its negatives are like the examples',
and for none if it only lacks the easy ones. Nothing tells which."""
PATTERN_LABEL_WEIGHT = 0.03
"""Beside a confirmed label's 1. With more, the SVM learns the patterns' blind spots."""

_LEAST_SCORE_TO_GUESS = 0.15
_MOST_CHARACTERS_TO_SEARCH = 1_000_000


def fit_svm(features: sparse.csr_array, labels: np.ndarray, weights: np.ndarray | None) -> Linear:
    from sklearn.svm import LinearSVC

    model = LinearSVC(C=_C, class_weight="balanced", dual=True, tol=0.05, random_state=0)
    model.fit(features, labels, sample_weight=weights)
    return Linear(model.coef_[0].astype(np.float32), model.intercept_[0])


@dataclass(frozen=True)
class Svms:
    whole: Linear
    sentence: Linear

    @classmethod
    def fit(cls, texts: Described, labels: np.ndarray, weights: np.ndarray) -> "Svms":
        """Texts of weight 0 are left out.

        Often one sentence makes a text positive and nobody says which, so the first SVM picks it.
        """
        rows = np.flatnonzero(weights)
        whole = fit_svm(texts.of_texts[rows], labels[rows], weights[rows])
        owners = texts.sentences.owners
        trains = ~labels[owners]
        trains[texts.sentences.best(whole.scores(texts.of_sentences))] = True
        rows = np.flatnonzero(trains & (weights[owners] > 0))
        owners = owners[rows]
        return cls(whole, fit_svm(texts.of_sentences[rows], labels[owners], weights[owners]))

    def scores(self, texts: Described) -> np.ndarray:
        by_sentence = texts.sentences.highest(self.sentence.scores(texts.of_sentences))
        return (self.whole.scores(texts.of_texts) + by_sentence) / 2


def choose_threshold(
    texts: Described, labels: np.ndarray, weights: np.ndarray, pool_scores: np.ndarray, seed: int
) -> float:
    """The score from which a text of the pool is positive. The pool's texts come last in `texts`.

    Out-of-fold scores of the confirmed texts say what a score means. The pool may hold another
    share of positives than they do, so that share is estimated from its scores, and allowed for.
    """
    confirmed = labels[: len(labels) - len(pool_scores)]
    if min(confirmed.sum(), (~confirmed).sum()) < _FEWEST_TO_CALIBRATE:
        return 0.0

    def unseen_scores(_: np.ndarray, held_out: np.ndarray) -> np.ndarray:
        kept = weights.copy()
        kept[held_out] = 0
        return Svms.fit(texts, labels, kept).scores(texts)[held_out]

    scores = out_of_fold(assign_folds(confirmed, _FOLDS, seed), unseen_scores)
    calibration = fit_logistic(scores[:, None], confirmed.astype(int), 2)
    slope, bias = calibration.weights[0, 1], calibration.bias[1]
    if slope <= 0:
        return 0.0
    shift = _shift_in_share(slope * pool_scores + bias, confirmed.mean())
    return float((special.logit(_LEAST_CHANCE) - _SHIFT_ALLOWED_FOR * shift - bias) / slope)


def _shift_in_share(log_odds: np.ndarray, usual_share: float) -> float:
    """By expectation-maximisation, in log-odds. A small pool stays near the usual share."""
    shift = 0.0
    for _ in range(100):
        positives = special.expit(log_odds + shift).sum() + _PSEUDO_TEXTS * usual_share
        share = positives / (len(log_odds) + _PSEUDO_TEXTS)
        shift = special.logit(share) - special.logit(usual_share)
    return shift


@dataclass(frozen=True)
class Group:
    """Patterns for one class, with the gazetteer types that they name."""

    found: Sequence[Found]
    gazetteer: Gazetteer

    @property
    def patterns(self) -> list[Pattern]:
        return [one.pattern for one in self.found]

    def match(self, texts: Sequence[str]) -> np.ndarray:
        return match(self.patterns, texts, self.gazetteer)


@dataclass(frozen=True)
class PatternClassifier:
    group: Group
    features: Features
    svms: Svms
    threshold: float

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: Sequence[bool],
        pool: Sequence[str],
        models: TextModels,
        gazetteer: Gazetteer | None = None,
        *,
        settings: Settings | None = None,
        seed: int = 0,
    ) -> "PatternClassifier":
        if not any(labels) or all(labels):
            raise InputError(f"there is no {'negative' if any(labels) else 'positive'} example")
        seen = set(texts)
        unlabelled = [text for text in dict.fromkeys(pool) if text.strip() and text not in seen]
        everything = [*texts, *unlabelled]
        features, described = Features.fit(everything, models)
        guesses = first_guesses(features, described, np.array(labels, dtype=bool))
        group = find_patterns(
            everything, guesses, models, gazetteer or {}, settings or Settings(), seed
        )

        guessed, confirmed = guesses.labels, guesses.confirmed
        # Where the patterns and the first SVM differ, either may be wrong: the text is left out.
        agreed = group.match(everything).any(axis=1) == guessed
        weights = np.where(confirmed, 1.0, PATTERN_LABEL_WEIGHT * agreed)
        svms = Svms.fit(described, guessed, weights)
        pool_scores = svms.scores(described)[~confirmed]
        threshold = choose_threshold(described, guessed, weights, pool_scores, seed)
        return cls(group, features, svms, threshold)

    def label(self, texts: Sequence[str]) -> np.ndarray:
        """(texts,) booleans. An empty text is negative."""
        is_positive = self.svms.scores(self.features.describe(texts)) > self.threshold
        return is_positive & np.array([bool(text.strip()) for text in texts])


@dataclass(frozen=True)
class Guesses:
    labels: np.ndarray
    confirmed: np.ndarray
    """Which of the labels are no guess."""
    direction: np.ndarray
    """Towards the class, among the first encoder's vectors."""


def first_guesses(features: Features, texts: Described, labels: np.ndarray) -> Guesses:
    """An SVM on the labelled texts, which come first, guesses the rest.

    A hundred positive examples are too few to tell a rare sign of the class from chance.
    """
    n_texts = texts.of_texts.shape[0]
    confirmed = np.arange(n_texts) < len(labels)
    padded = np.pad(labels, (0, n_texts - len(labels)))
    svms = Svms.fit(texts, padded, confirmed.astype(float))
    guessed = np.where(confirmed, padded, svms.scores(texts) > _LEAST_SCORE_TO_GUESS)
    return Guesses(guessed, confirmed, features.of_first_encoder(svms.whole.weights))


def find_patterns(
    texts: Sequence[str],
    guesses: Guesses,
    models: TextModels,
    gazetteer: Gazetteer,
    settings: Settings,
    seed: int,
) -> Group:
    rows = sample(texts, _MOST_CHARACTERS_TO_SEARCH, seed, first=guesses.confirmed)
    texts = [texts[row] for row in rows]
    labels, confirmed = guesses.labels[rows], guesses.confirmed[rows]
    encoder, english = models.encoders[0], models.feedback is not None
    gazetteer = grow(gazetteer, texts, compress(texts, labels & confirmed), encoder)
    corpus = Corpus(texts, gazetteer)
    pieces = class_terminals(corpus, labels, tagged=english)
    pieces = meaning_terminals(pieces, gazetteer, guesses.direction, encoder)
    known = [cue for kind in KINDS for cue in cues(kind)] if english else []
    steps = search(corpus, labels, pieces, settings, seed, confirmed=confirmed, known=known)
    found = list(track(steps, "Evolving patterns", settings.max_patterns))
    named = tree.types_in(one.pattern for one in found)
    return Group(found, {name: gazetteer[name] for name in named})
