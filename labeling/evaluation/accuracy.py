"""A model's accuracy on its traffic, from a few random checks and every message's confidence.

Sixty random messages are, by luck, easier or harder than the traffic. The confidence of the unread
ones shows by how much. So the checks fit two curves over the confidence, the chance that a message
has an intent and the chance that it is then guessed right, and the curves are averaged over the
traffic. Both are Bayesian logistic regressions whose level is set by the checks alone: a confidence
that is too high, or means nothing, leaves the range wider but not wrong.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

FEWEST_CHECKS = 10
"""With fewer checks that have an intent, no figure is given."""
USEFUL_WIDTH = 0.25

_Z = 1.96
_TAIL = 0.025
_SAMPLES = 2_000
# The priors: a curve's log-odds at the traffic's mean confidence, and its slope there per standard
# deviation of the confidence's log-odds.
_LEVELS, _USUAL_LEVEL, _LEVEL_SPREAD = np.linspace(-7, 7, 281), 1.0, 1.5
_SLOPES, _USUAL_SLOPE, _SLOPE_SPREAD = np.linspace(-1, 3, 11), 1.0, 0.7


@dataclass(frozen=True, slots=True)
class Graded:
    confidence: float
    is_right: bool | None
    """None if the message fits no intent."""


@dataclass(frozen=True)
class Estimate:
    """A share, with the range that holds the true one 95 times in 100."""

    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


def estimate_accuracy(checks: Sequence[Graded], traffic: Mapping[float, float]) -> Estimate | None:
    """Among messages that have an intent. `traffic` counts all messages by their confidence."""
    graded = [check for check in checks if check.is_right is not None]
    if len(graded) < FEWEST_CHECKS:
        return None
    counts = np.array(list(traffic.values()), float)
    odds = _log_odds(list(traffic))
    mean = np.average(odds, weights=counts)
    spread = math.sqrt(np.average((odds - mean) ** 2, weights=counts))
    places = (odds - mean) / max(spread, 0.1)
    rng = np.random.default_rng(0)

    def curves(some: Sequence[Graded], outcomes: Sequence[bool | None]) -> np.ndarray:
        distances = np.abs(np.subtract.outer([check.confidence for check in some], list(traffic)))
        nearest = distances.argmin(axis=1)
        tried = np.bincount(nearest, minlength=len(places))
        hits = np.bincount(nearest, np.array(outcomes, float), len(places))
        return _likely_curves(places, hits, tried - hits, rng)

    # The traffic is itself a sample of what will be asked next.
    weights = rng.gamma(counts, size=(_SAMPLES, len(counts)))
    weights *= curves(checks, [check.is_right is not None for check in checks])
    right = curves(graded, [check.is_right for check in graded])
    low, value, high = np.quantile(
        (weights * right).sum(axis=1) / weights.sum(axis=1), [_TAIL, 0.5, 1 - _TAIL]
    ).tolist()
    # No curve reaches 0 or 1, but a model that no check has faulted may be faultless.
    outcomes = {check.is_right for check in graded}
    return Estimate(value, low if True in outcomes else 0.0, high if False in outcomes else 1.0)


def estimate_share(hits: int, tries: int) -> Estimate:
    """With Wilson's interval."""
    share, pull = hits / tries, _Z**2 / tries
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(middle - reach, 0.0), min(middle + reach, 1.0))


def checks_to_go(checks: Sequence[Graded], found: Estimate | None) -> int:
    """About how many more would bring the range within `USEFUL_WIDTH`."""
    if found:
        return max(0, math.ceil(len(checks) * ((found.width / USEFUL_WIDTH) ** 2 - 1)))
    graded = [check.is_right for check in checks if check.is_right is not None]
    # Until the checks say otherwise, four in five have an intent, and four in five are right.
    with_intent = (len(graded) + 4) / (len(checks) + 5)
    right = (sum(graded) + 4) / (len(graded) + 5)
    wanted = max((2 * _Z / USEFUL_WIDTH) ** 2 * right * (1 - right), FEWEST_CHECKS)
    return math.ceil(max(wanted - len(graded), 1) / with_intent)


def _log_odds(confidences: Sequence[float]) -> np.ndarray:
    clipped = np.clip(confidences, 0.01, 0.99)
    return np.log(clipped / (1 - clipped))


def _likely_curves(
    places: np.ndarray, hits: np.ndarray, misses: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Samples from the posterior, which two parameters let a grid give exactly."""
    level, slope = (axis.ravel() for axis in np.meshgrid(_LEVELS, _SLOPES))
    chances = 1 / (1 + np.exp(-np.clip(level[:, None] + slope[:, None] * places, -30, 30)))
    fit = np.log(chances) @ hits + np.log1p(-chances) @ misses
    fit -= ((level - _USUAL_LEVEL) / _LEVEL_SPREAD) ** 2 / 2
    fit -= ((slope - _USUAL_SLOPE) / _SLOPE_SPREAD) ** 2 / 2
    posterior = np.exp(fit - fit.max())
    return chances[rng.choice(len(fit), _SAMPLES, p=posterior / posterior.sum())]
