"""The order of a review: first the texts whose answers help the NLU most."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate, leads
from labeling.intents.selection.groups import Group, draw_sample, safe_unread, worth_adding

MOST_TO_READ = 200
READS_BETWEEN_SAMPLES = 140
_SHORTLIST = 2000
_DECIDED_COMPARED = 5000
_REACH = 0.2  # an answer settles 1/e of the doubt about a text this far away, in cosine distance
_NEAR_DUPLICATE = 0.9
_LABELERS_DOUBT = 0.1
_DISPUTE = 0.8
_OFF_TOPIC = 0.8  # what a text that fits no intent loses of its worth


@dataclass(frozen=True)
class Plan:
    """Indices into the candidates. The group, if there is one, comes first."""

    to_read: tuple[int, ...] = ()
    group: Group | None = None


def plan_review(
    candidates: Sequence[Candidate],
    examples: Sequence[Example],
    encoder: Encoder,
    *,
    dismissed: Sequence[str] = (),
    read_since_sample: int,
    seed: int = 0,
) -> Plan:
    """Plan the review of distinct, undecided texts.

    `dismissed` are the texts found to fit no intent. `read_since_sample` counts the messages read
    since a group was last judged.
    """
    if not candidates:
        return Plan()
    vectors = encoder.encode([candidate.text for candidate in candidates])
    decided = encoder.encode([*(example.text for example in examples), *dismissed])
    example_vectors = decided[: len(examples)]
    lead = leads(candidates, vectors, examples, example_vectors)
    group = None
    if read_since_sample >= READS_BETWEEN_SAMPLES:
        safe = safe_unread(candidates, examples)
        rows = worth_adding(safe, candidates, vectors, lead, examples, example_vectors)
        group = draw_sample(rows, np.random.default_rng([seed, len(candidates), len(examples)]))
    grouped = {*group.members, *group.sample} if group else set()
    rest = [row for row in range(len(candidates)) if row not in grouped]
    chosen = choose_to_read(
        [candidates[row] for row in rest], vectors[rest], lead[rest], decided, MOST_TO_READ
    )
    return Plan(tuple(rest[row] for row in chosen), group)


def choose_to_read(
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
    # A flood of near-duplicates is frequent, but one answer settles most of it.
    crowd = (similarity > _NEAR_DUPLICATE).sum(axis=1, dtype=np.float32).clip(min=1)
    worth = doubt[rows] * (1 + np.log(crowd)) / crowd
    closest = (shortlist @ decided[-_DECIDED_COMPARED:].T).max(axis=1, initial=-1)
    settles = np.exp((similarity - 1) / _REACH) * worth
    return rows[_cover(settles, np.exp((closest - 1) / _REACH) * worth, count)].tolist()


def _doubt(candidate: Candidate, lead: float) -> float:
    """Mostly the NLU's: texts that puzzle only the labeler help the NLU little."""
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
