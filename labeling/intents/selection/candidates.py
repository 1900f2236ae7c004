"""A text that waits for a decision, and how well the next NLU would know it already."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.examples import Example, Prediction
from labeling.intents.labels import Label
from labeling.models.linear import fit_ridge, softmax

_RIDGE = 0.5
_SHARPNESS = 10


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    label: Label
    asked: int = 1
    nlu: Prediction | None = None
    needs_reader: bool = False
    """Something in it was masked, it needs its conversation, or its entities are in doubt."""

    @property
    def logged_lead(self) -> float:
        """From -1 to 1: the NLU's confidence, negative where its intent is not the labeler's."""
        if self.nlu is None:
            return 0.0
        return self.nlu.confidence * (1 if self.nlu.intent == self.label.intent else -1)


def leads(
    candidates: Sequence[Candidate],
    vectors: np.ndarray,
    examples: Sequence[Example],
    example_vectors: np.ndarray,
) -> np.ndarray:
    """(candidates,) from -1 to 1: how far the labeler's intent leads the best other one.

    The judge is a ridge regression on the examples alone, which takes milliseconds. It is a second
    opinion: the labeler's own guesses about the pool can vouch for each other.
    """
    column = {intent: n for n, intent in enumerate(sorted({each.intent for each in examples}))}
    if not column:
        return np.zeros(len(candidates), dtype=np.float32)
    targets = np.eye(len(column), dtype=np.float32)[[column[each.intent] for each in examples]]
    chances = softmax(_SHARPNESS * fit_ridge(example_vectors, targets, _RIDGE).scores(vectors))
    rows = np.arange(len(candidates))
    guesses = np.array([column.get(each.label.intent or "", -1) for each in candidates])
    own = chances[rows, guesses]
    chances[rows, guesses] = 0
    return np.where(guesses >= 0, own - chances.max(axis=1), 0)
