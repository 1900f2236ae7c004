"""The order of a review."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.intents.selection.readings import choose_readings
from labeling.intents.selection.sampling import Group, draw_sample
from labeling.intents.selection.unread import safe_unread

READINGS = 200
READS_BETWEEN_SAMPLES = 100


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
    group = None
    if read_since_sample >= READS_BETWEEN_SAMPLES:
        rng = np.random.default_rng([seed, len(candidates), len(examples)])
        group = draw_sample(np.array(safe_unread(candidates, examples)), rng)
    grouped = {*group.members, *group.sample} if group else set()
    rest = [row for row in range(len(candidates)) if row not in grouped]
    chosen = choose_readings([candidates[row] for row in rest], vectors[rest], READINGS)
    return Plan(tuple(rest[row] for row in chosen), group)
