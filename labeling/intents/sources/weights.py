"""The sources' weights, measured on examples that they did not see."""

import numpy as np

from labeling.intents.sources.model import weighted
from labeling.linear import softmax

_DOUBT = 0.003
"""A few labels are wrong however clear the text seems."""
_COMMON_SPREAD = 0.35


def probabilities(scores: np.ndarray) -> np.ndarray:
    return (1 - _DOUBT) * softmax(scores) + _DOUBT / scores.shape[1]


def measure(
    scores: np.ndarray, labels: np.ndarray, usual: np.ndarray, spreads: np.ndarray
) -> np.ndarray:
    """The weights that best explain the labels, from (sources, texts, intents) held-out scores.

    Each is its usual weight times a factor of its own and one common to all. The factors have
    log-normal priors with these `spreads`, so a handful of examples moves them little.
    """
    from scipy.optimize import minimize

    rows = np.arange(len(labels))
    spreads = np.append(spreads, _COMMON_SPREAD)

    def weights_of(logs: np.ndarray) -> np.ndarray:
        return usual * np.exp(logs[:-1] + logs[-1])

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights = weights_of(logs)
        slopes = softmax(weighted(scores, weights))
        on_label = (1 - _DOUBT) * slopes[rows, labels]
        likelihood = on_label + _DOUBT / slopes.shape[1]
        slopes[rows, labels] -= 1
        slopes *= (on_label / likelihood)[:, None]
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
