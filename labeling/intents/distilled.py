"""A word model distilled from the labeler, so that easy texts need no encoding."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, linear_of
from labeling.text import hashing, normalize
from labeling.votes import ABSTAIN

_BUCKETS = 2**18
_MAX_TEXTS = 15_000
_FOLDS = 3
_GROUP = 200
"""How many held-out texts share one estimate of confidence, at least."""
_DISAGREEMENT_OF_SETTLED = 0.01
_DISAGREEMENT_OF_ALL = 0.0035


@dataclass(frozen=True)
class DistilledModel:
    rarity: np.ndarray
    """(buckets,)"""
    known: np.ndarray
    """The buckets that have weights."""
    linear: Linear
    """Its class 0 stands for abstaining, and n + 1 for intent n."""
    threshold: float
    """The least clarity at which it settles a text."""
    curve: np.ndarray
    """(2, groups): rising clarities, and the labeler's mean confidence in its choice there."""

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: np.ndarray,
        confidences: np.ndarray,
        sure: float,
        seed: int,
    ) -> "DistilledModel | None":
        """Learn the labeler's answers, with `ABSTAIN` for a text that fits no intent.

        It settles only as clear a text as it got right out of fold, and is None if there is none.
        """
        # Repeats would vouch for each other across the folds.
        distinct = list({normalize(text): row for row, text in enumerate(texts)}.values())
        rows = np.random.default_rng(seed).permutation(distinct)[:_MAX_TEXTS].astype(np.int64)
        classes = labels[rows] + 1
        if len(rows) < _GROUP * _FOLDS or np.sum(np.bincount(classes) >= _FOLDS) < 2:
            return None
        counts = _counts([texts[row] for row in rows])
        rarity = hashing.rarity_of(counts)
        known = np.flatnonzero(np.bincount(counts.indices, minlength=_BUCKETS) > 1)
        if not len(known):
            return None
        features = hashing.tf_idf(counts, rarity)[:, known]
        n_classes = int(classes.max()) + 1

        def held_out(seen: np.ndarray, held: np.ndarray) -> np.ndarray:
            return _fit(features[seen], classes[seen], n_classes, seed).scores(features[held])

        choices, clarity = _choose(out_of_fold(assign_folds(classes, _FOLDS, seed), held_out))
        order = np.argsort(-clarity, kind="stable")[: np.isfinite(clarity).sum()]
        agrees = (choices == labels[rows])[order]
        groups = _trusted_groups(agrees, confidences[rows][order], sure, len(rows))
        if not groups:
            return None
        curve = [
            (clarity[order[group]].mean(), (agrees * confidences[rows][order])[group].mean())
            for group in reversed(groups)
        ]
        threshold = float(clarity[order[groups[-1][-1]]])
        return cls(
            rarity, known, _fit(features, classes, n_classes, seed), threshold, np.array(curve).T
        )

    def settle(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """(texts,) intents, `ABSTAIN` where the labeler must be asked; and (texts,) confidences."""
        features = hashing.tf_idf(_counts(texts), self.rarity)[:, self.known]
        choices, clarity = _choose(self.linear.scores(features))
        return np.where(clarity >= self.threshold, choices, ABSTAIN), np.interp(
            clarity, *self.curve
        )


def _counts(texts: Sequence[str]) -> sparse.csr_array:
    return hashing.count_phrases(map(normalize, texts), _BUCKETS)


def _fit(features: sparse.csr_array, classes: np.ndarray, n_classes: int, seed: int) -> Linear:
    from sklearn.svm import LinearSVC

    # Blank texts train it to abstain where it knows no word, not to name the commonest intent.
    blanks = sparse.csr_array((len(classes) // 10, features.shape[1]), dtype=features.dtype)
    features = sparse.vstack([features, blanks], format="csr")
    classes = np.pad(classes, (0, blanks.shape[0]))
    with warnings.catch_warnings(action="ignore"):  # about many classes with few texts
        return linear_of(LinearSVC(tol=0.01, random_state=seed).fit(features, classes), n_classes)


def _choose(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best intent, and how clear it is: its score, plus its lead over the next."""
    choices = scores.argmax(axis=1) - 1
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return choices, np.where(choices == ABSTAIN, -np.inf, 2 * best - second)


def _trusted_groups(
    agrees: np.ndarray, confidences: np.ndarray, sure: float, total: int
) -> list[np.ndarray]:
    """Runs of held-out texts, from the clearest down to the last that is safe to settle."""
    size = max(_GROUP, total // 40)
    groups, trusted = [], 0
    for end in range(size, len(agrees) + 1, size):
        groups.append(np.arange(end - size, end))
        if (agrees * confidences)[groups[-1]].mean() < sure:
            break
        # One more than seen, since few disagreements in few texts prove little.
        disagreements = np.sum(~agrees[:end]) + 1
        if disagreements <= min(_DISAGREEMENT_OF_SETTLED * end, _DISAGREEMENT_OF_ALL * total):
            trusted = len(groups)
    return groups[:trusted]
