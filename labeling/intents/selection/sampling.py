"""Approving a group of texts on the strength of a random sample of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

SAMPLE_SIZE = 20
SMALLEST_GROUP = 3 * SAMPLE_SIZE


@dataclass(frozen=True)
class Group:
    members: tuple[int, ...]
    """The candidates that nobody will read."""
    sample: tuple[int, ...]
    """The candidates that stand for them. None of these is a member."""


@dataclass(frozen=True, slots=True)
class Guess:
    """A suggestion as it stood when its group was drawn."""

    intent: str
    confidence: float


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["approved", "split", "sent back"]
    approved: tuple[int, ...]
    """Positions among the members."""


def draw_sample(rows: Sequence[int], rng: np.random.Generator) -> Group | None:
    """None when a sample would save too little reading."""
    if len(rows) < SMALLEST_GROUP:
        return None
    shuffled = rng.permutation(rows).tolist()
    return Group(tuple(sorted(shuffled[SAMPLE_SIZE:])), tuple(shuffled[:SAMPLE_SIZE]))


def judge_sample(
    members: Sequence[Guess], sample: Sequence[Guess], answers: Sequence[str | None]
) -> Verdict:
    """Decide on a group. `answers` are the intents given to the sample, None where none was.

    A miss cuts off every member that is no surer than it, and the two intents it confused. The
    rest is approved if half of the sample stands for it.
    """
    misses = [
        (guess, answer)
        for guess, answer in zip(sample, answers, strict=True)
        if guess.intent != answer
    ]
    cut = max((guess.confidence for guess, _ in misses), default=-1.0)
    confused = {intent for guess, answer in misses for intent in (guess.intent, answer)}

    def stands(guess: Guess) -> bool:
        return guess.confidence > cut and guess.intent not in confused

    approved = tuple(row for row, guess in enumerate(members) if stands(guess))
    if not approved or sum(map(stands, sample)) < SAMPLE_SIZE // 2:
        return Verdict("sent back", ())
    return Verdict("split" if misses else "approved", approved)
