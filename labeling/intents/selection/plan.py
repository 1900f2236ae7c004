"""The order of a review."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.intents.selection.readings import choose_readings
from labeling.intents.selection.sampling import Group, draw_sample
from labeling.intents.selection.student import leads
from labeling.intents.selection.unread import safe_unread, worth_adding

READINGS = 200
READS_BETWEEN_SAMPLES = 140


@dataclass(frozen=True)
class Plan:
    """Indices into the candidates. The group, if there is one, comes before the readings."""

    readings: tuple[int, ...] = ()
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
    chosen = choose_readings(
        [candidates[row] for row in rest], vectors[rest], lead[rest], decided, READINGS
    )
    return Plan(tuple(rest[row] for row in chosen), group)
