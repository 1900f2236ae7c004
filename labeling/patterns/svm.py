"""Two linear SVMs, one for a whole text and one for its most telling sentence."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from labeling.folds import assign_folds, out_of_fold
from labeling.linear import Linear, fit_logistic
from labeling.patterns.features import Described

_C = 0.2
_FOLDS = 5
_FEWEST_TO_CALIBRATE = 10
_LEAST_CHANCE = 0.4
"""F1 is highest when texts count from a chance of about half that F1."""
_PSEUDO_TEXTS = 50
_SHIFT_ALLOWED_FOR = 0.5
"""A pool with more positives calls for the whole shift if its negatives are like the examples',
and for none if it only lacks the easy ones. Nothing tells which."""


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
        teaches = ~labels[owners]
        teaches[texts.sentences.best(whole.scores(texts.of_sentences))] = True
        rows = np.flatnonzero(teaches & (weights[owners] > 0))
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
