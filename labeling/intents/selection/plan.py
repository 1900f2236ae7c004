"""The order of a review: first the texts whose answers help the NLU most."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example
from labeling.intents.feedback import Answer
from labeling.intents.selection.candidates import Candidate, leads
from labeling.intents.selection.groups import (
    SAMPLE_SIZE,
    SMALLEST_SAMPLE,
    Group,
    draw_sample,
    safe_unread,
    worth_adding,
)

MOST_TO_READ = 200
READS_BEFORE_A_SAMPLE = 100
READS_BEFORE_A_LABELERS_SAMPLE = 60, 300
"""The least and the most. It learns from the pool anyway, so unread approvals teach it little."""
_TEXTS_A_READ = 8
_SHORTLIST = 2000
_DECIDED_COMPARED = 5000
_REACH = 0.14  # an answer settles 1/e of the doubt about a text this far away, in cosine distance
_NEAR_DUPLICATE = 0.9
_SECOND_OPINION, _ANSWERS_THAT_HALVE_IT = 0.5, 200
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
    answers: Sequence[Answer] = (),
    read_since_sample: int,
    nlu_is_a_labeler: bool = True,
    nothing_waits: bool = False,
    seed: int = 0,
) -> Plan:
    """Plan the review of distinct, undecided texts.

    `answers` are those of all reviews so far. `read_since_sample` counts the messages read since a
    group was last judged. Of an NLU that is no labeler, as Rasa, only the logged predictions tell
    what it lacks. If `nothing_waits` for review, a sample takes the place of no other reading.
    """
    if not candidates:
        return Plan()
    vectors = encoder.encode([candidate.text for candidate in candidates])
    dismissed = [answer.text for answer in answers if answer.fits_no_intent]
    decided = encoder.encode([*(example.text for example in examples), *dismissed])
    example_vectors = decided[: len(examples)]
    lead = leads(candidates, vectors, examples, example_vectors)
    if nlu_is_a_labeler:
        # The next model will be much like today's labeler, so the serving one's errors are past.
        # Doubt that is left beside an example marks a border, which is just what needs answers.
        known, settling = lead, decided[len(examples) :]
        doubt = _labelers_doubt(candidates, lead, len(answers))
    else:
        known, settling = np.array([candidate.logged_lead for candidate in candidates]), decided
        doubt = 1 - known
    doubt = (doubt * [*map(_importance, candidates)]).astype(np.float32)

    group = None
    is_idle = nothing_waits and read_since_sample > 0
    if is_idle or _is_sample_due(candidates, read_since_sample, nlu_is_a_labeler):
        safe = safe_unread(candidates, lead, examples)
        rows = worth_adding(safe, candidates, vectors, known, examples, example_vectors)
        group = draw_sample(rows, np.random.default_rng([seed, len(candidates), len(examples)]))
    grouped = {*group.members, *group.sample} if group else set()
    rest = [row for row in range(len(candidates)) if row not in grouped]
    chosen = choose_to_read(doubt[rest], vectors[rest], settling, MOST_TO_READ)
    return Plan(tuple(rest[row] for row in chosen), group)


def _is_sample_due(
    candidates: Sequence[Candidate], read_since_sample: int, nlu_is_a_labeler: bool
) -> bool:
    # A small bot runs out of doubtful texts after a few screens.
    if sum(candidate.label.status != "sure" for candidate in candidates) < SAMPLE_SIZE:
        return read_since_sample >= SMALLEST_SAMPLE
    if not nlu_is_a_labeler:
        return read_since_sample >= READS_BEFORE_A_SAMPLE
    least, most = READS_BEFORE_A_LABELERS_SAMPLE
    return read_since_sample >= min(max(len(candidates) // _TEXTS_A_READ, least), most)


def choose_to_read(
    doubt: np.ndarray, vectors: np.ndarray, decided: np.ndarray, count: int
) -> list[int]:
    """Each text in turn is the one that settles the most doubt that is left.

    An answer settles some doubt about similar texts too, and so did the answers about the
    `decided` vectors. That favours common questions, and keeps the choices unlike each other.
    """
    rows = np.argsort(-doubt, kind="stable")[:_SHORTLIST]
    shortlist = vectors[rows]
    similarity = shortlist @ shortlist.T
    # A flood of near-duplicates is frequent, but one answer settles most of it.
    crowd = (similarity > _NEAR_DUPLICATE).sum(axis=1, dtype=np.float32).clip(min=1)
    worth = doubt[rows] * (1 + np.log(crowd)) / crowd
    closest = (shortlist @ decided[-_DECIDED_COMPARED:].T).max(axis=1, initial=-1)
    settles = np.exp((similarity - 1) / _REACH) * worth
    return rows[_cover(settles, np.exp((closest - 1) / _REACH) * worth, count)].tolist()


def _labelers_doubt(candidates: Sequence[Candidate], leads: np.ndarray, answers: int) -> np.ndarray:
    """Its own, and the second opinion's.

    At first that finds errors of which the labeler is sure. Later it mostly finds its own.
    """
    share = _SECOND_OPINION / (1 + answers / _ANSWERS_THAT_HALVE_IT)
    margins = np.array([_margin(candidate) for candidate in candidates])
    return 1 - share * leads - (1 - share) * margins


def _margin(candidate: Candidate) -> float:
    chances = [chance for _, chance in candidate.label.likeliest]
    return (chances[0] - sum(chances[1:2])) / sum(chances) if any(chances) else 0.0


def _importance(candidate: Candidate) -> float:
    in_scope = sum(chance for _, chance in candidate.label.likeliest)
    return (1 - _OFF_TOPIC * (1 - in_scope)) * (1 + math.log(candidate.asked))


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
