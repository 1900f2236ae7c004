"""The embedding LFs as one fitted model, and its scores for texts.

Its classifiers are fitted in closed form, so that a refit takes seconds.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.intents.lfs.embedding.reach import Reach
from labeling.intents.lfs.embedding.space import Points, links, neighbours
from labeling.models.linear import Linear
from labeling.text.vectors import similarities

_KERNEL_SHARPNESS = 1.6
_KERNEL_PENALTY = 0.04
_ROWS_IN_ONE_SOLVE = 5000
_SPELLING_PENALTY, _MOST_SPELLING_ROWS, _LEAST_SPELLING_WEIGHT = 0.45, 1500, 0.01
_SHRINKAGE = 0.45
_LEAST_SCATTER = 0.25


def _kernel(similarity: np.ndarray) -> np.ndarray:
    """Zero for unrelated texts. It overwrites its argument."""
    similarity *= _KERNEL_SHARPNESS
    np.exp(similarity, out=similarity)
    similarity -= 1
    similarity *= np.float32(np.exp(-_KERNEL_SHARPNESS))
    return similarity


def as_sparse(dense: np.ndarray) -> sparse.csr_array:
    """Several times as fast as SciPy's own conversion."""
    cells = np.flatnonzero(dense != 0)
    rows, columns = np.divmod(cells, dense.shape[1])
    starts = np.searchsorted(rows, np.arange(len(dense) + 1))
    parts = dense[rows, columns], columns.astype(np.int32), starts.astype(np.int32)
    return sparse.csr_array(parts, dense.shape)


def _solve(matrix: np.ndarray, penalty: float, targets: np.ndarray) -> np.ndarray:
    from scipy.linalg import cho_factor, cho_solve

    matrix[np.diag_indices_from(matrix)] += penalty
    return cho_solve(cho_factor(matrix, check_finite=False), targets, check_finite=False)


@dataclass(frozen=True)
class KernelRidge:
    """Its scores fall towards zero far from the examples, which tells unfamiliar texts."""

    examples: np.ndarray
    coefficients: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, targets: np.ndarray) -> "KernelRidge":
        # The mean of fits on interleaved parts, so that time grows linearly.
        n_parts = -(-len(vectors) // _ROWS_IN_ONE_SOLVE)
        order = np.argsort(targets.argmax(axis=1), kind="stable")
        coefficients = np.empty_like(targets)
        for rows in (order[part::n_parts] for part in range(n_parts)):
            kernel = _kernel(vectors[rows] @ vectors[rows].T)
            coefficients[rows] = _solve(kernel, _KERNEL_PENALTY, targets[rows])
        # An intent with very few examples is missing from some parts.
        parts_with_it = np.clip((targets > 0.5).sum(axis=0), 1, n_parts)
        return cls(vectors, coefficients / parts_with_it.astype(np.float32))

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        scores = np.empty((len(vectors), self.coefficients.shape[1]), dtype=np.float32)
        for rows, block in similarities(vectors, self.examples):
            scores[rows] = _kernel(block) @ self.coefficients
        return scores


@dataclass(frozen=True)
class SpellingRidge:
    """Ridge regression on exact features. It holds what is the same whichever are held out."""

    rows: np.ndarray
    features: sparse.csr_array
    products: np.ndarray

    @classmethod
    def of(
        cls, features: sparse.csr_array, labels: np.ndarray, rows: np.ndarray
    ) -> "SpellingRidge":
        """Of too many `rows`, the largest intents lose their oldest."""
        rows = rows[::-1][np.argsort(labels[rows[::-1]], kind="stable")]
        ranks = np.arange(len(rows)) - np.searchsorted(labels[rows], labels[rows])
        rows = rows[np.argsort(ranks, kind="stable")[:_MOST_SPELLING_ROWS]]
        part = features[rows]
        return cls(rows, part, (part @ part.T).toarray())

    def fit(self, targets: np.ndarray, shown: np.ndarray) -> np.ndarray:
        """(features, intents) from the texts flagged as `shown`. The many faint weights are 0."""
        used = np.flatnonzero(shown[self.rows])
        products = self.products[used][:, used]
        coefficients = _solve(products, _SPELLING_PENALTY, targets[self.rows[used]])
        weights = self.features[used].T @ coefficients
        weights *= np.abs(weights) >= _LEAST_SPELLING_WEIGHT
        return weights


def fit_discriminant(vectors: np.ndarray, memberships: np.ndarray, moment: np.ndarray) -> Linear:
    """Shrunk linear discriminants, from (texts, intents) weighted memberships.

    `moment` is the sum of the vectors' outer products, each weighted by its row of memberships.
    """
    sizes = memberships.sum(axis=0) + np.float32(1e-6)
    means = vectors.T @ memberships / sizes
    scatter = (moment - (means * sizes) @ means.T) / sizes.sum()
    # Scaled so that the scores do not grow with the number of dimensions.
    spread = max(float(np.trace(scatter)), _LEAST_SCATTER)
    weights = _solve((1 - _SHRINKAGE) * len(scatter) * scatter, _SHRINKAGE * spread, means)
    return Linear(weights.copy(), -0.5 * (means * weights).sum(axis=0))


_LEAST_SHARE = 0.02
_FAMILIARITY = {"examples": 4.0, "centre": 1.0, "neighbours": 5.0, "name": 2.2}


def neighbour_scores(graph: sparse.csr_array, memberships: np.ndarray) -> np.ndarray:
    return np.log(graph @ memberships + np.float32(_LEAST_SHARE))


def weighted(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(texts, intents), from (LFs, texts, intents)."""
    return np.tensordot(weights.astype(np.float32), scores, axes=1)


@dataclass(frozen=True)
class EmbeddingScores:
    scores: np.ndarray
    """(LFs, texts, intents), in the order of `EMBEDDING_KINDS`."""
    familiarity: np.ndarray
    """(texts,) the log odds of fitting some intent, but for an offset."""
    strangeness: np.ndarray
    """(texts,) near 1 for a text like those that were answered with "fits no intent"."""
    lack: np.ndarray
    """(texts,) how far it lies in a topic that has no examples; see `Reach`."""
    terms: sparse.csr_array
    """(texts, terms) the words and word pairs."""


@dataclass(frozen=True)
class EmbeddingModel:
    examples: KernelRidge
    """Has one more column, for "fits no intent"."""
    spelling: sparse.csr_array | Linear
    """(features, intents). In labelers of the first release it reads the short vectors."""
    names: Linear
    discriminant: Linear
    members: np.ndarray
    """(members, dimensions) the examples and the sample of the pool."""
    memberships: np.ndarray
    """(members, intents)"""
    member_familiarity: np.ndarray
    centres: np.ndarray
    """(intents, dimensions) of the examples."""
    weights: np.ndarray
    """(LFs,) those it was fitted with."""
    bias: np.ndarray
    """(intents,) for the balance of the traffic."""
    n_neighbours: int
    telling_words: sparse.csr_array | None = None
    """(terms, intents). The first release's labelers lack this, and the reach."""
    reach: Reach | None = None

    def score(self, points: Points) -> EmbeddingScores:
        closeness = neighbours(points.joint, self.members, self.n_neighbours)
        if isinstance(self.spelling, Linear):
            by_spelling = self.spelling.scores(points.spelling)
        else:
            by_spelling = (points.features @ self.spelling).toarray()
        return self.score_known(points, closeness, self.examples.scores(points.joint), by_spelling)

    def score_known(
        self,
        points: Points,
        closeness: sparse.csr_array,
        likeness: np.ndarray,
        by_spelling: np.ndarray,
    ) -> EmbeddingScores:
        """For texts whose neighbours and whose `examples` and `spelling` scores are at hand."""
        by_name = self.names.scores(points.meaning)
        graph = links(closeness)
        each = [
            likeness[:, :-1],
            by_spelling,
            by_name,
            self.discriminant.scores(points.joint),
            neighbour_scores(graph, self.memberships),
        ]
        if self.telling_words is not None:
            each.append((points.terms @ self.telling_words).toarray())
        scores = np.stack(each)
        best = (weighted(scores, self.weights) + self.bias).argmax(axis=1)
        rows = np.arange(len(best))
        signs = {
            "examples": likeness[rows, best],
            "centre": (points.joint * self.centres[best]).sum(axis=1),
            "neighbours": closeness
            @ self.member_familiarity
            / np.maximum((closeness > 0).sum(axis=1), 1),
            "name": by_name[rows, best] - self.names.bias[best],
        }
        familiarity = np.sum([_FAMILIARITY[sign] * signs[sign] for sign in signs], axis=0)
        lack = self.reach.lack(graph, best) if self.reach else np.zeros(len(best))
        return EmbeddingScores(scores, familiarity, likeness[:, -1], lack, points.terms)
