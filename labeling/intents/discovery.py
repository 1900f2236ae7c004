"""Clusters of queries that fit no intent.

Queries and examples share one graph of nearest neighbours. Where an intent is known, its examples
lie among its queries. A tight community of queries with almost no example in reach is new.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from labeling.encoder import Encoder
from labeling.examples import Example
from labeling.text import normalize, words
from labeling.text.hashing import pairs, rarity_of, tf_idf
from labeling.text.queries import Terms
from labeling.text.vectors import most_similar, shares, similarities, unit_length

SMALLEST_CLUSTER = 6

_QUERIES_IN_GRAPH = (3000, 6000)
_QUERIES_PER_EXAMPLE = 4
_ODD_QUERIES_IN_GRAPH = 1500
_EXAMPLES_IN_GRAPH = 2000
_WORDING = 0.15  # its weight in the similarity of two texts, beside their meaning
_CUT = 0.5  # how unlike the walks from one community may end
_FEW_EXAMPLES = 0.45  # of the number that a known intent would have in reach
_UNFAMILIAR = 0.75  # a quantile of the examples' similarity to their nearest fellow
_TIGHT = 0.42  # the similarity of a core's median text to its centre
_SLACK = 0.2  # how much less similar than that text another may be
_LEAD = 0.1  # how much closer to its cluster than to any intent a text must be
_SAME = 0.88  # the similarity at which two centres merge
_EMPTY_WORDS = ENGLISH_STOP_WORDS - {"top", "bill", "call", "name", "amount", "interest"} | {
    *("ve", "ll", "don", "didn", "doesn", "isn", "just", "want", "need", "help", "tell", "know")
}
_PHRASES = 3
_LONGEST_PHRASE = 3
_LONGEST_WORD = 30
_TEXTS_COMPARED = 20_000


@dataclass(frozen=True)
class Cluster:
    rows: tuple[int, ...]
    """Positions in the pool, repeats included, the most typical text first."""
    name: str
    """Its key phrases, joined by commas. No two clusters share a name."""
    phrases: tuple[str, ...]


def discover(
    pool: Sequence[str],
    examples: Sequence[Example],
    encoder: Encoder,
    *,
    out_of_scope: str | None = "out_of_scope",
    seed: int = 0,
) -> list[Cluster]:
    """The largest cluster first. With no examples at all, every topic of the pool is new.

    Give the whole pool, not only its doubtful texts. The examples of the intent `out_of_scope`
    explain nothing, so a query like them can still be discovered.
    """
    known = {normalize(each.text): each for each in examples if each.intent != out_of_scope}
    rows_of: dict[str, list[int]] = {}
    for row, text in enumerate(pool):
        if (key := normalize(text)) not in known and words(text):
            rows_of.setdefault(key, []).append(row)
    repeats = list(rows_of.values())
    if len(repeats) < SMALLEST_CLUSTER:
        return []
    texts = [pool[rows[0]] for rows in repeats]
    rng = np.random.default_rng(seed)
    found = _cluster(texts, _even_sample(list(known.values()), rng), encoder, rng)
    found.sort(key=lambda members: -sum(len(repeats[member]) for member in members))
    names: Counter[str] = Counter()
    clusters = []
    for members, phrases in zip(found, key_phrases(texts, found), strict=True):
        name = ", ".join(phrases)
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        rows = tuple(row for member in members for row in repeats[member])
        clusters.append(Cluster(rows, name, phrases))
    return clusters


def _even_sample(examples: list[Example], rng: np.random.Generator) -> list[Example]:
    """As many as the graph takes, thinning the largest intents first."""
    seen: Counter[str] = Counter()
    turns = {}
    for row in rng.permutation(len(examples)).tolist():
        seen[examples[row].intent] += 1
        turns[row] = seen[examples[row].intent]
    return [examples[row] for row in sorted(turns, key=turns.__getitem__)[:_EXAMPLES_IN_GRAPH]]


def _cluster(
    texts: list[str], examples: list[Example], encoder: Encoder, rng: np.random.Generator
) -> list[np.ndarray]:
    """Find the clusters' cores in a bounded sample, then let every text join one."""
    everything = encoder.encode([*texts, *(example.text for example in examples)])
    vectors, known = everything[: len(texts)], everything[len(texts) :]
    intents = np.array([example.intent for example in examples])
    centres = _centres(known, [intents == intent for intent in np.unique(intents)])
    to_intent = most_similar(vectors, centres)[1]
    oddest = np.argsort(to_intent, kind="stable")[: min(len(texts) // 20, _ODD_QUERIES_IN_GRAPH)]
    # Among many more queries than examples, the lack of an example nearby would mean nothing.
    size = np.clip(_QUERIES_PER_EXAMPLE * len(examples), *_QUERIES_IN_GRAPH)
    rows = np.union1d(rng.permutation(len(texts))[:size], oddest)
    walk = _random_walk(
        [*(texts[row] for row in rows), *(example.text for example in examples)],
        np.concatenate([vectors[rows], known]),
    )
    cores = [rows[core] for core in _communities_without_examples(walk, len(rows))]
    if len(known) > 1:
        # Where examples are scarce, a known intent's queries can lack one by chance.
        usual = np.quantile(np.partition(known @ known.T, -2, axis=1)[:, -2], _UNFAMILIAR)
        cores = [core for core in cores if most_similar(vectors[core], known)[1].mean() < usual]
    return _gather(vectors, cores, to_intent)


def _centres(vectors: np.ndarray, groups: Sequence[np.ndarray]) -> np.ndarray:
    sums = np.array([vectors[rows].sum(axis=0) for rows in groups], dtype=np.float32)
    return unit_length(sums) if groups else vectors[:0]


def _random_walk(texts: list[str], vectors: np.ndarray) -> sparse.csr_array:
    """(texts, texts) chances of a step to a neighbour, mostly one that is a neighbour in return."""
    n = len(texts)
    k = max(int(np.ceil(np.log(n))), SMALLEST_CLUSTER - 1)
    vectors = unit_length(vectors - vectors.mean(axis=0))
    # Shared wording holds an intent together when names and things in it differ.
    counts = Terms([each + pairs(each) for each in map(words, texts)]).counts
    shared = np.flatnonzero(np.bincount(counts.indices) > 1)
    wording = tf_idf(counts[:, shared], rarity_of(counts)[shared])
    nearest = np.empty((n, k), dtype=np.int64)
    for rows, meaning in similarities(vectors, vectors):
        similarity = (1 - _WORDING) * meaning + _WORDING * (wording[rows] @ wording.T).toarray()
        np.fill_diagonal(similarity[:, rows.start :], -np.inf)
        nearest[rows] = np.argpartition(-similarity, k, axis=1)[:, :k]
    links = sparse.csr_array((np.ones(n * k), nearest.ravel(), np.arange(n + 1) * k), shape=(n, n))
    weights = 0.15 * links.maximum(links.T) + 0.85 * links.minimum(links.T) + sparse.eye_array(n)
    return sparse.csr_array(shares(sparse.csr_array(weights)), dtype=np.float32)


def _communities_without_examples(walk: sparse.csr_array, queries: int) -> list[np.ndarray]:
    """Groups of the first `queries` nodes whose walks end alike, and seldom at an example."""
    is_example = np.arange(walk.shape[0]) >= queries
    in_reach = walk @ (walk @ (walk @ is_example)) / max(is_example.mean(), 1e-9)
    nodes = np.flatnonzero(in_reach < 1.1)
    if len(nodes) < SMALLEST_CLUSTER:
        return []
    ends = unit_length(walk[nodes] @ walk @ walk)
    distances = np.maximum(1 - squareform((ends @ ends.T).toarray(), checks=False), 0)
    community = np.zeros(walk.shape[0], dtype=np.int64)
    community[nodes] = fcluster(linkage(distances, "average"), _CUT, "distance")
    cores = []
    for number in range(1, community.max() + 1):
        inside = community == number
        if inside.sum() >= SMALLEST_CLUSTER and in_reach[inside].mean() < _FEW_EXAMPLES:
            cores.append(np.flatnonzero(inside & ~is_example & (walk @ inside >= 0.6)))
    return [core for core in cores if len(core) >= SMALLEST_CLUSTER - 1]


def _gather(
    vectors: np.ndarray, cores: list[np.ndarray], to_intent: np.ndarray
) -> list[np.ndarray]:
    """The texts that are close to a core and clearly closer to it than to any intent."""
    centres = _centres(vectors, cores)
    radius = np.array([np.median(vectors[c] @ m) for c, m in zip(cores, centres, strict=True)])
    centres, radius = centres[radius >= _TIGHT], radius[radius >= _TIGHT]
    if not len(centres):
        return []
    best, similarity = most_similar(vectors, centres)
    joins = (similarity > to_intent + _LEAD) & (similarity > radius[best] - _SLACK)
    if len(centres) > 1:
        # One question in two wordings is one cluster.
        best = fcluster(linkage(centres, "average", "cosine"), 1 - _SAME, "distance")[best]
    clusters = [np.flatnonzero(joins & (best == number)) for number in np.unique(best[joins])]
    return [
        rows[np.argsort(-vectors[rows] @ vectors[rows].mean(axis=0), kind="stable")]
        for rows in clusters
        if len(rows) >= SMALLEST_CLUSTER
    ]


def key_phrases(texts: Sequence[str], clusters: Sequence[np.ndarray]) -> list[tuple[str, ...]]:
    """Up to three phrases for each cluster of rows, no two of which share a word."""
    compared = texts[:: 1 + len(texts) // _TEXTS_COMPARED]
    overall = Counter(phrase for text in compared for phrase in _phrases(text))
    named = []
    for rows in clusters:
        inside = Counter(phrase for row in rows for phrase in _phrases(texts[row]))
        weights = {
            phrase: count * math.log(2 + len(compared) / (1 + overall[phrase])) * len(phrase) ** 0.6
            for phrase, count in inside.items()
            # What a single message says may be private, and describes no cluster.
            if count >= max(2, len(rows) / 5)
        }
        chosen: list[tuple[str, ...]] = []
        for phrase in sorted(weights, key=lambda phrase: (-weights[phrase], phrase)):
            if len(chosen) < _PHRASES and all(set(phrase).isdisjoint(other) for other in chosen):
                chosen.append(phrase)
        named.append(tuple(" ".join(phrase) for phrase in chosen) or ("unnamed",))
    return named


def _phrases(text: str) -> set[tuple[str, ...]]:
    tokens = [word[:_LONGEST_WORD] for word in words(text)]
    telling = [len(word) > 1 and not word.isdigit() and word not in _EMPTY_WORDS for word in tokens]
    return {
        tuple(tokens[start : end + 1])
        for start in range(len(tokens))
        for end in range(start, min(start + _LONGEST_PHRASE, len(tokens)))
        if telling[start] and telling[end]
    }
