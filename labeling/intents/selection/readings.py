"""The texts whose answers teach the most."""

import heapq
from collections.abc import Sequence

import numpy as np

from labeling.intents.selection.candidates import Candidate

SHORTLIST = 2000
WIDTH = 0.15


def choose_readings(candidates: Sequence[Candidate], vectors: np.ndarray, count: int) -> list[int]:
    """Each text in turn is the one that settles the most doubt that the earlier ones left."""
    doubt = np.array([_doubt(candidate) for candidate in candidates], dtype=np.float32)
    rows = np.argsort(-doubt, kind="stable")[:SHORTLIST]
    settles = np.exp((vectors[rows] @ vectors[rows].T - 1) / WIDTH) * doubt[rows]
    return rows[_cover(settles, count)].tolist()


def _doubt(candidate: Candidate) -> float:
    first, second, *_ = [chance for _, chance in candidate.label.likeliest] + [0.0, 0.0]
    return (1 - first + second) * (1 + np.log(candidate.asked))


def _cover(settles: np.ndarray, count: int) -> list[int]:
    """Greedy maximum coverage. Gains only fall, so a stale gain is an upper bound."""
    settled = np.zeros(len(settles), dtype=np.float32)
    queue = [(-gain, row) for row, gain in enumerate(settles.sum(axis=1).tolist())]
    heapq.heapify(queue)
    chosen: list[int] = []
    while queue and len(chosen) < count:
        _, row = heapq.heappop(queue)
        fresh = (-float(np.maximum(settles[row] - settled, 0).sum()), row)
        if queue and fresh > queue[0]:
            heapq.heappush(queue, fresh)
        else:
            chosen.append(row)
            settled = np.maximum(settled, settles[row])
    return chosen
