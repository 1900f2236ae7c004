"""Examples that are probably filed under the wrong intent, and intents that overlap.

Each example is compared with the intents as the other examples define them. Bayes' rule then
weighs that against its label: people mostly slip to a similar intent, so a mild disagreement
between neighbouring intents says more than a strong one between unrelated ones.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from labeling.encoder import Encoder
from labeling.examples import Example
from labeling.intents.lfs.embedding.self_training import spoken_names
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import softmax
from labeling.progress import track
from labeling.text import normalize
from labeling.text.contradictions import contradictions
from labeling.text.hashing import rarity_of, tf_idf
from labeling.text.vectors import shares, unit_length

SUSPECT = 0.5
"""From this score on, an example is worth showing to a maintainer."""
OVERLAPPING = 0.15

_FOLDS = 10
_ROUNDS = 2
_SHRINKAGE = 0.7
_NEIGHBOURS_PER_INTENT = 30
_SLIP_WIDTH = 0.03  # an intent that is this much less similar draws 1/e of the slips


@dataclass(frozen=True, slots=True)
class Finding:
    example: Example
    suggested: str | None
    """The likeliest intent other than its own. None when there is nothing to compare with."""
    score: float
    """The probability that the example is mislabelled."""


@dataclass(frozen=True, slots=True)
class Overlap:
    intents: tuple[str, str]
    share: float
    """Of their examples, the share taken for the other intent's. At 0.5 they are one intent."""
    texts: tuple[str, str]
    """The example of each that is most like the other intent."""


@dataclass(frozen=True)
class Audit:
    findings: tuple[Finding, ...]
    """One for each example, in order."""
    overlaps: tuple[Overlap, ...] = ()
    """The worst first."""

    @property
    def suspects(self) -> list[Finding]:
        """The worst first."""
        found = [finding for finding in self.findings if finding.score >= SUSPECT]
        return sorted(found, key=lambda finding: -finding.score)


def audit(examples: Sequence[Example], encoder: Encoder, *, seed: int = 0) -> Audit:
    """Score every example. Those that nobody read are judged, but are no evidence."""
    distinct = {_key(example): example for example in sorted(examples, key=lambda e: e.read)}
    judged = _judgeable(list(distinct.values()))
    intents = sorted({example.intent for example in judged})
    if len(intents) < 2:
        return Audit(_findings(examples, {}))
    number = {intent: column for column, intent in enumerate(intents)}
    given = np.array([number[example.intent] for example in judged])
    looks_like, truth = _infer(judged, given, intents, encoder, seed)
    truth[np.arange(len(given)), given] = -1
    scores = np.maximum(truth, 0).sum(axis=1).clip(max=1).round(6).tolist()
    suggestions = {
        _key(example): (intents[best], score)
        for example, best, score in zip(judged, truth.argmax(axis=1), scores, strict=True)
    }
    return Audit(_findings(examples, suggestions), _overlaps(judged, given, looks_like))


def _findings(
    examples: Sequence[Example], suggestions: dict[tuple[str, str], tuple[str, float]]
) -> tuple[Finding, ...]:
    """A text under two intents is suspect under both, whatever it resembles."""
    for rivals in contradictions(examples):
        for example, rival in zip(rivals, [*rivals[1:], rivals[0]], strict=True):
            if suggestions.get(_key(example), ("", 0.0))[1] < SUSPECT:
                suggestions[_key(example)] = rival.intent, SUSPECT
    return tuple(Finding(each, *suggestions.get(_key(each), (None, 0.0))) for each in examples)


def _key(example: Example) -> tuple[str, str]:
    """Repeats count once, or a wrong label could vouch for itself."""
    return normalize(example.text), example.intent


def _judgeable(examples: Sequence[Example]) -> list[Example]:
    """An intent's only example has nothing to be compared with."""
    sizes = Counter(example.intent for example in examples if example.read)
    return [example for example in examples if sizes[example.intent] > 1]


def _infer(
    examples: Sequence[Example], given: np.ndarray, intents: list[str], encoder: Encoder, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """(examples, intents) probabilities: from the text alone, and from the text and its label."""
    texts = [example.text for example in examples]
    meanings = encoder.encode(texts)
    vectors, names = (
        unit_length(each - each.mean(axis=0))
        for each in (meanings, encoder.encode(spoken_names(intents)))
    )
    counts = sparse.csr_array(
        HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(2, 5),
            alternate_sign=False,
            norm=None,
            dtype=np.float32,
        ).transform(texts)
    )
    grams = tf_idf(counts, rarity_of(counts))[:, np.unique(counts.indices)]
    read = np.array([example.read for example in examples])
    folds = assign_folds(list(zip(given, read, strict=True)), _FOLDS, seed)
    neighbours = read & _few_of_each(given, read, seed)
    truth = np.eye(given.max() + 1, dtype=np.float32)[given]

    def resemblance(known: np.ndarray, rows: np.ndarray) -> np.ndarray:
        known = known[read[known]]
        near = known[neighbours[known]]
        return (
            _to_discriminants(vectors[known], truth[known], vectors[rows])
            + 0.3 * _to_centres(grams[known], truth[known], grams[rows])
            + 0.5 * _to_neighbours(vectors[near], truth[near], vectors[rows])
            + 0.25 * vectors[rows] @ names.T
        )

    # The second round no longer learns from the labels that the first found wrong.
    for _ in track(range(_ROUNDS), "Comparing examples"):
        centres = unit_length(truth[read].T @ meanings[read])
        looks_like, truth = _weigh_labels(out_of_fold(folds, resemblance), given, read, centres)
    return looks_like, truth


def _few_of_each(given: np.ndarray, read: np.ndarray, seed: int) -> np.ndarray:
    """A mask of a bounded number of rows an intent, which keeps the time linear."""
    rng = np.random.default_rng(seed)
    chosen = np.zeros(len(given), dtype=bool)
    for intent in np.unique(given):
        rows = np.flatnonzero((given == intent) & read)
        chosen[rng.permutation(rows)[:_NEIGHBOURS_PER_INTENT]] = True
    return chosen


def _to_centres(known: Any, weights: np.ndarray, features: Any) -> np.ndarray:
    return np.asarray(features @ unit_length((known.T @ weights).T).T)


def _to_discriminants(known: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Closeness to each intent's centre, with the ways in which one intent varies played down."""
    sizes = weights.sum(axis=0) + 1e-6
    sums = known.T @ weights
    within = (known.T @ known - (sums / sizes) @ sums.T).astype(np.float64)
    floor = _SHRINKAGE * np.trace(within) / len(within) + 1e-4
    shrunk = (1 - _SHRINKAGE) * within + floor * np.eye(len(within))
    whiten = np.linalg.inv(np.linalg.cholesky(shrunk)).T.astype(np.float32)
    return _to_centres(unit_length(known @ whiten), weights, unit_length(vectors @ whiten))


def _to_neighbours(known: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """A soft maximum of the similarity to each intent's examples."""
    closeness = np.exp((vectors @ known.T - 1) / 0.1)
    return 0.1 * np.log(closeness @ weights / (weights.sum(axis=0) + 0.1) + 1e-9)


def _weigh_labels(
    resemblance: np.ndarray, given: np.ndarray, read: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit how far the resemblance can be trusted and how often labels slip, and apply both."""
    others = 1 - np.eye(len(centres), dtype=np.float32)
    similar = softmax(np.where(others, centres @ centres.T / _SLIP_WIDTH, -np.inf))
    # (ways, examples, true intents): the label was kept, slipped to a similar intent, or to any.
    ways = np.stack([1 - others, similar, others / (len(centres) - 1)]).transpose(0, 2, 1)[:, given]
    # Wrong labels distort the sizes of the intents, so only large differences count.
    sizes = np.bincount(given[read])
    prior = np.log(sizes + sizes.mean(), dtype=np.float32)
    fits = []
    for sharpness in (6, 8, 10, 12, 14, 17, 20):
        explained = (ways * softmax(sharpness * resemblance + prior)).sum(axis=2)
        fits.append((*_mixing_rates(explained), sharpness))
    _, rates, sharpness = max(fits, key=lambda fit: fit[0])
    looks_like = softmax(sharpness * resemblance + prior)
    truth = looks_like * np.tensordot(rates, ways, axes=1)
    return looks_like, shares(truth).astype(np.float32)


def _mixing_rates(explained: np.ndarray) -> tuple[float, np.ndarray]:
    """The log posterior and the rates, by EM. The prior is worth 100 labels, 3 of them wrong."""
    prior = np.array([97.0, 2.0, 1.0])
    rates = prior / prior.sum()
    for _ in range(20):
        counts = prior + rates * (explained / (rates @ explained)).sum(axis=1)
        rates = counts / counts.sum()
    return float(np.log(rates @ explained).sum() + prior @ np.log(rates)), rates


def _overlaps(
    examples: Sequence[Example], given: np.ndarray, looks_like: np.ndarray
) -> tuple[Overlap, ...]:
    members = np.eye(looks_like.shape[1], dtype=np.float32)[given]
    taken_for = members.T @ looks_like / members.sum(axis=0)[:, None]
    mutual = np.triu(taken_for + taken_for.T, k=1) / 2
    found = []
    for pair in np.argwhere(mutual >= OVERLAPPING):
        one, other = (
            examples[int(np.argmax(np.where(given == own, looks_like[:, rival], -1)))]
            for own, rival in (pair, pair[::-1])
        )
        share = round(float(mutual[tuple(pair)]), 3)
        found.append(Overlap((one.intent, other.intent), share, (one.text, other.text)))
    return tuple(sorted(found, key=lambda overlap: -overlap.share))
