"""The paper's five classifiers on word counts as LFs, kept as plain arrays."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from labeling.intents.training_set import GenerationSet
from labeling.models.linear import Linear, fit_logistic, linear_of
from labeling.text.queries import Queries
from labeling.votes import from_labels, tally

_NEIGHBOURS = 5
_ROWS_AT_ONCE = 500


def _commonest(labels: np.ndarray, n_intents: int) -> np.ndarray:
    return tally(from_labels(labels), n_intents).argmax(axis=1)


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, end to end."""

    roots: np.ndarray
    children: np.ndarray
    """(nodes, 2), negative at a leaf."""
    word: np.ndarray
    threshold: np.ndarray
    label: np.ndarray

    @classmethod
    def of(cls, estimators: Sequence[Any], classes: np.ndarray) -> "Trees":
        trees = [estimator.tree_ for estimator in estimators]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        pairs = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        return cls(
            roots,
            np.vstack([np.where(p < 0, -1, p + r) for p, r in zip(pairs, roots, strict=True)]),
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([classes[tree.value[:, 0].argmax(axis=1)] for tree in trees]),
        )

    def predict(self, counts: sparse.csr_array, n_intents: int) -> np.ndarray:
        dense, n_trees = counts.toarray(), len(self.roots)
        nodes = np.tile(self.roots, len(dense))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.children[nodes[moving], 0] >= 0]):
            at = nodes[moving]
            goes_right = dense[moving // n_trees, self.word[at]] > self.threshold[at]
            nodes[moving] = self.children[at, goes_right.astype(np.int64)]
        return _commonest(self.label[nodes].reshape(-1, n_trees), n_intents)


@dataclass(frozen=True)
class NearestTexts:
    counts: sparse.csr_array
    labels: np.ndarray

    def predict(self, counts: sparse.csr_array, n_intents: int) -> np.ndarray:
        distances = self.counts.power(2).sum(axis=1) - 2 * (counts @ self.counts.T).toarray()
        nearest = np.argsort(distances, axis=1, kind="stable")[:, :_NEIGHBOURS]
        return _commonest(self.labels[nearest], n_intents)


@dataclass(frozen=True)
class WordClassifier:
    lf_type: str
    method: str
    vocabulary: tuple[str, ...]
    model: Trees | NearestTexts | Linear

    @property
    def name(self) -> str:
        return self.method.replace(" ", "-")

    @property
    def description(self) -> str:
        return f"Votes by a {self.method} classifier on the counts of the text's words"

    def vote(self, queries: Queries, intents: Sequence[str]) -> np.ndarray:
        counts = queries.words.counts_of(self.vocabulary)
        if isinstance(self.model, Linear):
            return self.model.scores(counts).argmax(axis=1)
        labels = np.empty(len(queries), dtype=np.int64)
        for start in range(0, len(queries), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            labels[rows] = self.model.predict(counts[rows], len(intents))
        return labels


def fit_word_classifiers(
    queries: Queries, vocabulary: Sequence[str], labels: np.ndarray, n_intents: int, seed: int
) -> list[WordClassifier]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.svm import LinearSVC
    from sklearn.tree import DecisionTreeClassifier

    if not vocabulary or len(set(labels)) < 2:
        return []
    counts = queries.words.counts_of(vocabulary)
    # scikit-learn's trees take 32-bit indices only.
    counts.indices, counts.indptr = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="The number of unique classes")
        forest = RandomForestClassifier(random_state=seed).fit(counts, labels)
        tree = DecisionTreeClassifier(random_state=seed).fit(counts, labels)
        svm = LinearSVC(random_state=seed).fit(counts, labels)
    logistic = fit_logistic(counts, labels, n_intents, c=1)
    models: list[tuple[str, str, Trees | NearestTexts | Linear]] = [
        ("RandomForestLabeller", "random forest", Trees.of(forest.estimators_, forest.classes_)),
        ("DecisionTreeLabeller", "decision tree", Trees.of([tree], tree.classes_)),
        ("KNeighborsLabeller", "k-nearest neighbours", NearestTexts(counts, labels)),
        ("LogisticRegressionLabeller", "logistic regression", logistic),
        ("SVMLabeller", "support-vector machine", linear_of(svm, n_intents)),
    ]
    return [WordClassifier(kind, method, tuple(vocabulary), m) for kind, method, m in models]


def generate_classifiers(generation_set: GenerationSet) -> list[WordClassifier]:
    return fit_word_classifiers(
        generation_set.queries,
        generation_set.vocabulary,
        generation_set.labels,
        len(generation_set.intents),
        generation_set.seed,
    )
