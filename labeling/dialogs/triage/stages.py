"""Stage one reads the text. Stage two weighs its out-of-fold opinions with the reporter's past."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from scipy import sparse

from labeling.batches import batched
from labeling.dialogs.detect import BUG
from labeling.dialogs.hashing import rarity_of, side_by_side, tf_idf
from labeling.dialogs.triage import features
from labeling.dialogs.triage.classifiers import TextClassifier
from labeling.dialogs.triage.issues import Issue
from labeling.dialogs.triage.sentence_features import is_confused, summarize
from labeling.encoder import Encoder, load_encoder
from labeling.errors import InputError
from labeling.folds import assign_folds, out_of_fold
from labeling.linear import Linear, fit_logistic
from labeling.text import normalize

_FOLDS = 5
_ENOUGH_OF_EACH = 20
_BATCH = 2000


def has_enough(is_bug: Sequence[bool]) -> bool:
    """Whether these decisions are enough for triage to correct the dialog detector."""
    return min(sum(is_bug), len(is_bug) - sum(is_bug)) >= _ENOUGH_OF_EACH


@dataclass(frozen=True)
class Verdict:
    is_bug: bool
    confidence: float
    """The probability of a bug."""
    confused: bool
    label: Hashable


@dataclass(frozen=True)
class Reader:
    """Turns issues into stage one's input."""

    rarity: np.ndarray
    encoder: Encoder | None
    """None for the paper's classifiers, which read words alone."""
    many_projects: bool

    def matrix(self, issues: Sequence[Issue], texts: features.Texts) -> sparse.csr_array:
        words = tf_idf(texts.words, self.rarity)
        if self.encoder is None:
            return words
        matrix = side_by_side([words, features.form_and_meaning(issues, texts, self.encoder)])
        projects = [issue.project for issue in issues]
        return features.by_project(matrix, projects) if self.many_projects else matrix


@dataclass(frozen=True)
class _StageOne:
    whole: TextClassifier
    by_words: TextClassifier
    """Judges single sentences, which have no title or template."""
    rarity: np.ndarray
    bug_classes: np.ndarray

    def sentence_chances(self, texts: features.Texts, rows: np.ndarray) -> list[np.ndarray]:
        sentences = texts.sentence_rows(rows)
        words = tf_idf(texts.sentence_words[np.concatenate(sentences)], self.rarity)
        chances = self.by_words.probabilities(words) @ self.bug_classes
        return np.split(chances, np.cumsum([len(own) for own in sentences])[:-1])

    def opinions(self, matrix: sparse.csr_array, leanings: Sequence[np.ndarray]) -> np.ndarray:
        scores = np.log(self.whole.probabilities(matrix) + 1e-3)
        scores -= scores.mean(axis=1, keepdims=True)
        # Scaled so that the penalty falls on the sentence features, which say far less.
        return np.hstack([10 * scores, [summarize(chances) for chances in leanings]])


@dataclass(frozen=True)
class Triage:
    labels: list[Any]
    reader: Reader
    first: _StageOne
    second: Linear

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
        repeats = [normalize(f"{issue.title} {issue.body}") for issue in issues]
        sizes = Counter(dict(zip(repeats, labels, strict=True)).values())
        if sum(size > 1 for size in sizes.values()) < 2:
            raise InputError("triage needs at least two different issues of each of two labels")
        names = sorted(set(labels), key=str)
        classes = np.array([names.index(label) for label in labels])
        bug_classes = np.array([name in bug_labels for name in names])

        texts = features.read(issues)
        reader = Reader(
            rarity_of(texts.words),
            (encoder or load_encoder()) if classifier == "full" else None,
            len({issue.project for issue in issues}) > 1,
        )
        matrix, words = reader.matrix(issues, texts), tf_idf(texts.words, reader.rarity)

        def stage_one(rows: np.ndarray) -> _StageOne:
            lesson = classes[rows], len(names), seed
            whole = by_words = TextClassifier.fit(classifier, matrix[rows], *lesson)
            if classifier == "full":
                by_words = TextClassifier.fit("svm", words[rows], *lesson)
            return _StageOne(whole, by_words, reader.rarity, bug_classes)

        def held_out(seen: np.ndarray, unseen: np.ndarray) -> np.ndarray:
            first = stage_one(seen)
            return first.opinions(matrix[unseen], first.sentence_chances(texts, unseen))

        opinions = out_of_fold(assign_folds(classes, _FOLDS, seed, repeats), held_out)
        second = fit_logistic(np.hstack([opinions, _context(issues)]), classes, len(names), c=0.1)
        return cls(names, reader, stage_one(np.arange(len(issues))), second)

    def judge(self, issues: Sequence[Issue]) -> list[Verdict]:
        return [verdict for batch in batched(issues, _BATCH) for verdict in self._judge(batch)]

    def _judge(self, issues: Sequence[Issue]) -> list[Verdict]:
        texts = features.read(issues)
        leanings = self.first.sentence_chances(texts, np.arange(len(issues)))
        opinions = self.first.opinions(self.reader.matrix(issues, texts), leanings)
        chances = self.second.probabilities(np.hstack([opinions, _context(issues)]))
        verdicts = []
        for row, sentences, leaning in zip(chances, texts.sentences, leanings, strict=True):
            bug = float(row @ self.first.bug_classes)
            is_bug = bug >= BUG
            label = self.labels[np.where(self.first.bug_classes == is_bug, row, -1).argmax()]
            verdicts.append(Verdict(is_bug, bug, is_confused(sentences, leaning), label))
        return verdicts


def _context(issues: Sequence[Issue]) -> np.ndarray:
    """What stage two knows beyond the text."""
    reporters = np.log1p([astuple(issue.reporter) for issue in issues])
    reporters[:, 0] *= 4
    detected = np.clip([0.5 if i.detected is None else i.detected for i in issues], 0.01, 0.99)
    return np.column_stack([reporters, 3 * np.log(detected / (1 - detected))])
