"""The sources' weights, measured on examples that they did not see."""

import numpy as np

from labeling.intents.sources.model import weighted
from labeling.linear import softmax

_DOUBT = 0.1
_DOUBTFUL_SCALE = 1 / 3
_OWN_SPREAD = 0.35
_COMMON_SPREAD = 0.4


def _two_views(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (1 - _DOUBT) * softmax(scores), _DOUBT * softmax(_DOUBTFUL_SCALE * scores)


def probabilities(scores: np.ndarray) -> np.ndarray:
    """A softmax with a heavier tail: a few labels are wrong however clear the text seems."""
    plain, doubtful = _two_views(scores)
    return plain + doubtful


def measure(scores: np.ndarray, labels: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The weights that best explain the labels, from (sources, texts, intents) held-out scores.

    Each is its usual weight times a factor of its own and one common to all. The factors have
    log-normal priors, so a handful of examples moves them little.
    """
    from scipy.optimize import minimize

    rows = np.arange(len(labels))
    spreads = np.append(np.full(len(usual), _OWN_SPREAD), _COMMON_SPREAD)

    def weights_of(logs: np.ndarray) -> np.ndarray:
        return usual * np.exp(logs[:-1] + logs[-1])

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights = weights_of(logs)
        plain, doubtful = _two_views(weighted(scores, weights))
        on_label = plain[rows, labels], doubtful[rows, labels]
        likelihood = on_label[0] + on_label[1] + 1e-9
        pulls = on_label[0] / likelihood, _DOUBTFUL_SCALE * on_label[1] / likelihood
        slopes = pulls[0][:, None] * plain / (1 - _DOUBT) + pulls[1][:, None] * doubtful / _DOUBT
        slopes[rows, labels] -= pulls[0] + pulls[1]
        gradient = weights * np.tensordot(scores, slopes, axes=2)
        return (
            -np.log(likelihood).sum(dtype=float) + 0.5 * np.sum((logs / spreads) ** 2),
            np.append(gradient, gradient.sum()) + logs / spreads**2,
        )

    start = np.zeros(len(spreads))
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", tol=1e-5, bounds=[(-3, 3)] * len(start)
    )
    return weights_of(found.x).astype(np.float32)
