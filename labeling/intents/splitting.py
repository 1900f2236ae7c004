"""Proposing the parts of an intent that covers several subjects."""

from dataclasses import dataclass

import numpy as np

from labeling.text.vectors import unit_length

MOST_PARTS = 4
FEWEST_EXAMPLES = 2
"""In each part: a model learns little from one, and nothing can check it."""

_ROWS_SCORED = 2_000


@dataclass(frozen=True)
class Part:
    examples: list[int]
    """Rows, the least typical first, since those are the likeliest strays."""
    queries: list[int]


def propose_parts(
    examples: np.ndarray, queries: np.ndarray, count: int | None = None
) -> list[Part]:
    """The largest first. Without `count`, as many as are best set apart.

    Both are embeddings. The queries help to find the subjects, but each part needs examples.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    rows = np.vstack([examples, queries])
    most = min(MOST_PARTS, len(examples) // FEWEST_EXAMPLES)
    found = []
    for parts in [min(count, most)] if count else range(2, most + 1):
        for seen in (rows, examples):
            labels = KMeans(parts, n_init=10, random_state=0).fit(seen).predict(rows)
            if np.bincount(labels[: len(examples)], minlength=parts).min() >= FEWEST_EXAMPLES:
                score = silhouette_score(rows, labels, sample_size=_ROWS_SCORED, random_state=0)
                found.append((score, labels))
                break
    labels = (
        max(found, key=lambda pair: pair[0])[1]
        if found
        else _in_equal_parts(examples, rows, min(count or 2, most))
    )
    return _parts(examples, labels[: len(examples)], labels[len(examples) :])


def _in_equal_parts(examples: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """Along the direction in which the examples differ most."""
    direction = np.linalg.svd(examples - examples.mean(axis=0), full_matrices=False)[2][0]
    places = rows @ direction
    runs = np.array_split(np.argsort(places[: len(examples)], kind="stable"), count)
    labels = np.searchsorted([places[run[-1]] for run in runs[:-1]], places)
    for label, run in enumerate(runs):
        labels[run] = label
    return labels


def _parts(examples: np.ndarray, labels: np.ndarray, of_queries: np.ndarray) -> list[Part]:
    centres = [examples[labels == label].mean(axis=0) for label in range(labels.max() + 1)]
    likeness = examples @ unit_length(np.array(centres)).T
    parts = []
    for label in range(len(centres)):
        margin = likeness[:, label] - np.delete(likeness, label, axis=1).max(axis=1)
        members = sorted(np.flatnonzero(labels == label).tolist(), key=margin.__getitem__)
        parts.append(Part(members, np.flatnonzero(of_queries == label).tolist()))
    return sorted(parts, key=lambda part: -len(part.examples))
