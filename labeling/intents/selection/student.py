"""A stand-in for the next NLU, to tell which texts it still has to learn."""

from collections.abc import Sequence

import numpy as np

from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.linear import softmax

_RIDGE = 0.5
_SHARPNESS = 10


def leads(
    candidates: Sequence[Candidate],
    vectors: np.ndarray,
    examples: Sequence[Example],
    example_vectors: np.ndarray,
) -> np.ndarray:
    """(candidates,) from -1 to 1: how far the labeler's intent leads the best other one.

    The judge is a ridge regression on the examples, which takes milliseconds. What the real NLU
    said is as old as the last retraining, and knows nothing of this review.
    """
    column = {intent: n for n, intent in enumerate(sorted({each.intent for each in examples}))}
    if not column:
        return np.zeros(len(candidates), dtype=np.float32)
    targets = np.eye(len(column), dtype=np.float32)[[column[each.intent] for each in examples]]
    mean = example_vectors.mean(axis=0)
    centred = example_vectors - mean
    spread = centred.T @ centred + _RIDGE * np.eye(len(mean), dtype=np.float32)
    weights = np.linalg.solve(spread, centred.T @ targets)
    chances = softmax(_SHARPNESS * (vectors @ weights - mean @ weights + targets.mean(axis=0)))
    rows = np.arange(len(candidates))
    guesses = np.array([column.get(each.label.intent or "", -1) for each in candidates])
    own = chances[rows, guesses]
    chances[rows, guesses] = 0
    return np.where(guesses >= 0, own - chances.max(axis=1), 0)
