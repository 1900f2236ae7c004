"""The texts whose answers teach the most."""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from labeling.intents.selection.candidates import Candidate

_SHORTLIST = 2000
_DECIDED_COMPARED = 5000
_REACH = 0.2  # an answer settles 1/e of the doubt about a text this far away, in cosine distance
_NEAR_DUPLICATE = 0.9
_LABELERS_DOUBT = 0.1
_DISPUTE = 0.8
_OFF_TOPIC = 0.8  # what a text that fits no intent loses of its worth


def choose_readings(
    candidates: Sequence[Candidate],
    vectors: np.ndarray,
    leads: np.ndarray,
    decided: np.ndarray,
    count: int,
) -> list[int]:
    """Each text in turn is the one that settles the most doubt that is left.

    An answer settles some doubt about similar texts too, and so did the answers about the
    `decided` vectors. That favours common questions, and keeps the choices unlike each other.
    """
    pairs = zip(candidates, leads.tolist(), strict=True)
    doubt = np.array([_doubt(candidate, lead) for candidate, lead in pairs], dtype=np.float32)
    rows = np.argsort(-doubt, kind="stable")[:_SHORTLIST]
    shortlist = vectors[rows]
    similarity = shortlist @ shortlist.T
    # A flood of near-duplicates is frequent, but one answer teaches most of it.
    crowd = (similarity > _NEAR_DUPLICATE).sum(axis=1, dtype=np.float32).clip(min=1)
    worth = doubt[rows] * (1 + np.log(crowd)) / crowd
    closest = (shortlist @ decided[-_DECIDED_COMPARED:].T).max(axis=1, initial=-1)
    settles = np.exp((similarity - 1) / _REACH) * worth
    return rows[_cover(settles, np.exp((closest - 1) / _REACH) * worth, count)].tolist()


def _doubt(candidate: Candidate, lead: float) -> float:
    """Mostly the NLU's: texts that puzzle only the labeler teach the NLU little."""
    label = candidate.label
    chances = [chance for _, chance in label.likeliest]
    in_scope = sum(chances)
    margin = (chances[0] - sum(chances[1:2])) / in_scope if in_scope else 0.0
    doubt = 1 - lead + _LABELERS_DOUBT * (1 - margin)
    if candidate.nlu and candidate.disputed:
        # An NLU that is confidently wrong never shows up as unsure.
        doubt = max(doubt, _DISPUTE * candidate.nlu.confidence * label.confidence)
    return doubt * (1 - _OFF_TOPIC * (1 - in_scope)) * (1 + math.log(candidate.asked))


def _cover(settles: np.ndarray, settled: np.ndarray, count: int) -> list[int]:
    """Greedy maximum coverage. Gains only fall, so a stale gain is an upper bound."""
    gains = np.maximum(settles - settled, 0).sum(axis=1)
    queue = [(-gain, row) for row, gain in enumerate(gains.tolist())]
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
