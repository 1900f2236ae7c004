"""How traffic is spread over the intents.

With few examples, some intents draw in their neighbours' texts. Evening out the counts mends that
where traffic really is even, and harms where it is not. So the counts are evened out only as far as
their unevenness could be the labeler's own errors and chance.
"""

import numpy as np

from labeling.linear import softmax

_ERROR_VARIANCE = 0.15
"""How far errors alone scatter the counts, relative to their size."""
_TEXTS_FOR_HALF_TRUST = 1.5
_MAX_SHIFT = 6.0
_PRIOR_WEIGHT = 0.5
_STEPS = 20


def _counts(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ softmax(2 * scores)


def _expected(counts: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Even counts, or counts that follow the numbers of examples as far as the traffic does."""
    sizes = np.log(examples + 1)
    sizes -= sizes.mean()
    following = np.clip(sizes @ np.log(counts + 1) / (sizes @ sizes + 1), 0, 1)
    return softmax(following * sizes) * counts.sum()


def unevenness(scores: np.ndarray, weights: np.ndarray, examples: np.ndarray) -> float:
    """From 0, traffic as expected, to 1, clearly otherwise.

    `scores` is (texts, intents), `weights` how much traffic each text stands for, and `examples`
    the number of starting examples of each intent.
    """
    counts = _counts(scores, weights)
    expected = _expected(counts, examples) + 1e-6
    variance = np.mean((counts / expected - 1) ** 2)
    return float(np.clip(variance / np.mean(_ERROR_VARIANCE + 1 / (expected + 1)) - 1, 0, 1))


def bias(
    scores: np.ndarray, weights: np.ndarray, examples: np.ndarray, uneven: float
) -> np.ndarray:
    """(intents,) what to add to the scores."""
    counts = _counts(scores, weights)
    expected = _expected(counts, examples).astype(np.float32) + 1e-6
    probabilities = softmax(scores)
    factors = np.ones_like(expected)
    for _ in range(_STEPS):  # Sinkhorn's scaling
        drawn = (weights / (probabilities @ factors)) @ probabilities
        factors = np.clip(expected / (drawn + 1e-6), 1e-4, 1e4)
    shift = np.clip(np.log(factors / np.median(factors)), -_MAX_SHIFT, _MAX_SHIFT)
    trust = counts.mean() / (counts.mean() + _TEXTS_FOR_HALF_TRUST)
    prior = np.log((counts + 2) / (counts.mean() + 2))
    return ((1 - uneven) * trust * shift + uneven * _PRIOR_WEIGHT * prior).astype(np.float32)
