"""Triage's two stages: classifiers of the text, then their scores with the reporter's past."""

import warnings
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from labeling.batches import batched
from labeling.dialogs.detect import BUG
from labeling.dialogs.triage.features import Issue, Texts, is_confused, read, summarize
from labeling.encoder import Encoder, load_encoder
from labeling.errors import InputError
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, fit_logistic, softmax
from labeling.progress import track
from labeling.text import normalize
from labeling.text.hashing import rarity_of, tf_idf

CLASSIFIERS = ("full", "svm", "nb", "lr", "rf")
"""`full` is a linear SVM on every feature. The others are the paper's, on words alone."""
_ENOUGH_OF_EACH = 20
_MANY = 2000


@dataclass(frozen=True)
class TextClassifier:
    model: Any
    columns: np.ndarray
    """The hashed columns that training rows used; the rest would only cost time."""
    n_classes: int

    @classmethod
    def fit(
        cls, kind: str, features: sparse.csr_array, labels: np.ndarray, n_classes: int, seed: int
    ) -> "TextClassifier":
        from sklearn.exceptions import ConvergenceWarning

        uses = np.bincount(features.indices, minlength=features.shape[1])
        columns = np.flatnonzero(uses >= min(2, uses.max()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return cls(_estimator(kind, seed).fit(features[:, columns], labels), columns, n_classes)

    def probabilities(self, features: sparse.csr_array) -> np.ndarray:
        """(rows, classes). They rank well; stage two makes them true."""
        features = features[:, self.columns]
        chances = np.zeros((features.shape[0], self.n_classes))
        if hasattr(self.model, "predict_proba"):
            chances[:, self.model.classes_] = self.model.predict_proba(features)
        else:
            margins = self.model.decision_function(features)
            if margins.ndim == 1:
                margins = np.column_stack([-margins, margins])
            chances[:, self.model.classes_] = softmax(1.5 * margins)
        return chances


def _estimator(kind: str, seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC

    return {
        "full": LinearSVC(C=0.6, dual=True, tol=0.05, random_state=seed),
        "svm": LinearSVC(dual=True, tol=0.05, random_state=seed),
        "nb": MultinomialNB(alpha=0.1),
        "lr": LogisticRegression(C=10, tol=1e-5),
        "rf": RandomForestClassifier(n_estimators=100, random_state=seed),
    }[kind]


def has_enough(is_bug: Sequence[bool]) -> bool:
    """Whether these decisions are enough for triage to correct the dialog detector."""
    return min(sum(is_bug), len(is_bug) - sum(is_bug)) >= _ENOUGH_OF_EACH


@dataclass(frozen=True)
class TriageResult:
    is_bug: bool
    confidence: float
    """The probability of a bug."""
    confused: bool
    label: Hashable


@dataclass(frozen=True)
class _StageOne:
    whole: TextClassifier
    by_words: TextClassifier
    """Judges single sentences, which have no title or template."""
    rarity: np.ndarray
    by_project: bool
    bug_classes: np.ndarray

    def sentence_chances(self, texts: Texts) -> list[np.ndarray]:
        words = tf_idf(texts.sentence_words, self.rarity)
        chances = self.by_words.probabilities(words) @ self.bug_classes
        return np.split(chances, np.cumsum([len(own) for own in texts.sentences])[:-1])

    def opinions(self, matrix: sparse.csr_array, leanings: Sequence[np.ndarray]) -> np.ndarray:
        scores = np.log(self.whole.probabilities(matrix) + 1e-3)
        scores -= scores.mean(axis=1, keepdims=True)
        # Scaled so that the penalty falls on the sentence features, which say far less.
        return np.hstack([10 * scores, [summarize(chances) for chances in leanings]])


@dataclass(frozen=True)
class Triage:
    labels: list[Any]
    first: _StageOne
    second: Linear
    encoder: Encoder | None = None

    @classmethod
    def fit(
        cls,
        issues: Sequence[Issue],
        labels: Sequence[Hashable],
        *,
        bug_labels: Collection[Hashable] = (True,),
        classifier: str = "full",
        encoder: Encoder | None = None,
        seed: int = 0,
    ) -> "Triage":
        """`labels` are booleans (is it a bug?), or names of which `bug_labels` mean a bug."""
        sizes = Counter(dict(zip(_repeat_keys(issues), labels, strict=True)).values())
        if sum(size > 1 for size in sizes.values()) < 2:
            raise InputError("triage needs at least two different issues of each of two labels")
        encoder = (encoder or load_encoder()) if classifier == "full" else None
        fitted = cls.fit_texts(read(issues, encoder), labels, bug_labels, classifier, seed)
        return replace(fitted, encoder=encoder)

    @classmethod
    def fit_texts(
        cls,
        texts: Texts,
        labels: Sequence[Hashable],
        bug_labels: Collection[Hashable] = (True,),
        classifier: str = "full",
        seed: int = 0,
    ) -> "Triage":
        """For work that reads issues once and fits many times; it goes with `judge_texts`."""
        names = sorted(set(labels), key=str)
        classes = np.array([names.index(label) for label in labels])
        bug_classes = np.array([name in bug_labels for name in names])
        rarity, by_project = rarity_of(texts.words), len({i.project for i in texts.issues}) > 1
        matrix, words = texts.matrix(rarity, by_project), tf_idf(texts.words, rarity)

        def stage_one(rows: np.ndarray) -> _StageOne:
            targets = classes[rows], len(names), seed
            whole = by_words = TextClassifier.fit(classifier, matrix[rows], *targets)
            if classifier == "full":
                by_words = TextClassifier.fit("svm", words[rows], *targets)
            return _StageOne(whole, by_words, rarity, by_project, bug_classes)

        def held_out(seen: np.ndarray, unseen: np.ndarray) -> np.ndarray:
            first = stage_one(seen)
            return first.opinions(matrix[unseen], first.sentence_chances(texts.take(unseen)))

        # With many issues, two thirds of them make a model much like the final one.
        n_folds = 3 if len(labels) > _MANY else 5
        folds = assign_folds(classes, n_folds, seed, _repeat_keys(texts.issues))
        evidence = np.hstack([out_of_fold(folds, held_out), _context(texts.issues)])
        second = fit_logistic(evidence, classes, len(names), c=0.1)
        return cls(names, stage_one(np.arange(len(labels))), second)

    def judge(self, issues: Sequence[Issue]) -> list[TriageResult]:
        batches = batched(track(issues, "Judging"), _MANY)
        return [v for batch in batches for v in self.judge_texts(read(batch, self.encoder))]

    def judge_texts(self, texts: Texts) -> list[TriageResult]:
        first = self.first
        leanings = first.sentence_chances(texts)
        opinions = first.opinions(texts.matrix(first.rarity, first.by_project), leanings)
        chances = self.second.probabilities(np.hstack([opinions, _context(texts.issues)]))
        results = []
        for row, sentences, leaning in zip(chances, texts.sentences, leanings, strict=True):
            bug = float(row @ first.bug_classes)
            is_bug = bug >= BUG
            label = self.labels[np.where(first.bug_classes == is_bug, row, -1).argmax()]
            results.append(TriageResult(is_bug, bug, is_confused(sentences, leaning), label))
        return results


def _repeat_keys(issues: Sequence[Issue]) -> list[str]:
    return [normalize(f"{issue.title} {issue.body}") for issue in issues]


def _context(issues: Sequence[Issue]) -> np.ndarray:
    """What stage two knows beyond the text."""
    reporters = np.log1p([astuple(issue.reporter) for issue in issues])
    reporters[:, 0] *= 4
    detected = np.clip([0.5 if i.detected is None else i.detected for i in issues], 0.01, 0.99)
    return np.column_stack([reporters, 3 * np.log(detected / (1 - detected))])
