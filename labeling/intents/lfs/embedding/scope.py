"""The probability that a text fits some intent.

Starting data has no example of a text that fits none. But held-out examples show how familiar a
text that fits looks, and a pool with too few such texts must hold others. Answers then refine that.
They are chosen for how they look, never for their truth, so a model of the truth given the looks is
not biased by the choice. Their share of out-of-scope texts would be, and is never used.
"""

from dataclasses import dataclass

import numpy as np

_USUAL_FAMILIARITY = 6.2
_USUAL_MARGIN = 4.0
"""The log odds of a typical text that fits, when there is no pool to go by."""
_SLOPE, _SLOPE_SPREAD = 1.3, 0.25
_STRANGENESS, _STRANGENESS_SPREAD = -3.0, 2.0
_OFFSET_SPREAD = 1.5
_CUT = 0.1
_LEAST_OUTSIDE, _MOST_OUTSIDE = 0.015, 0.9
_TEXTS_FOR_HALF_TRUST = 20


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    """SciPy's `expit`, whose import would slow the start of every labelling."""
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds.astype(np.float64))


@dataclass(frozen=True)
class Scope:
    offset: float
    slope: float
    strangeness: float

    def log_odds(self, familiarity: np.ndarray, strangeness: np.ndarray) -> np.ndarray:
        looks = np.array([familiarity, strangeness], dtype=np.float64)
        return self.offset + np.array([self.slope, self.strangeness]) @ looks


def _share_outside(examples: np.ndarray, traffic: np.ndarray, weights: np.ndarray) -> float:
    """The share of the traffic that fits no intent, from its familiarity and held-out examples'.

    Above a cut nearly every text fits, so the traffic falls short there by that share (Storey).
    """
    above = np.average(traffic > np.quantile(examples, _CUT), weights=weights)
    error = np.sqrt(_CUT / (1 - _CUT) * (1 / len(examples) + 1 / weights.sum()))
    outside = 1 - above / (1 - _CUT)
    # A shortfall within chance is no evidence.
    outside *= outside**2 / (outside**2 + error**2)
    return float(np.clip(outside, _LEAST_OUTSIDE, _MOST_OUTSIDE))


def of_traffic(examples: np.ndarray, traffic: np.ndarray, weights: np.ndarray) -> Scope:
    """The scope that leaves out as much of the traffic as seems to fit no intent."""
    from scipy.optimize import brentq

    typical = (examples.sum() + 2 * _USUAL_FAMILIARITY) / (len(examples) + 2)
    offset = _USUAL_MARGIN - _SLOPE * typical
    if weights.any() and len(examples):
        outside = _share_outside(examples, traffic, weights)
        matching = brentq(
            lambda b: np.average(sigmoid(b + _SLOPE * traffic), weights=weights) - (1 - outside),
            -100,
            100,
        )
        trust = weights.sum() / (weights.sum() + _TEXTS_FOR_HALF_TRUST)
        trust *= len(examples) / (len(examples) + 2)
        offset += trust * (matching - offset)
    return Scope(float(offset), _SLOPE, _STRANGENESS)


@dataclass(frozen=True)
class Answered:
    """Texts that a person read, as LFs that had not been told the answers saw them."""

    familiarity: np.ndarray
    strangeness: np.ndarray
    if_inside: np.ndarray
    """How likely the answer is for a text that fits some intent."""
    if_outside: np.ndarray


def refine(scope: Scope, answered: Answered) -> Scope:
    from scipy.optimize import minimize

    if not len(answered.familiarity):
        return scope
    # The slope turns about the point of even odds.
    pivot = -scope.offset / scope.slope
    spreads = np.array([_OFFSET_SPREAD, _SLOPE_SPREAD, _STRANGENESS_SPREAD])

    def moved(steps: np.ndarray) -> Scope:
        offset, slope, strangeness = (steps * spreads).tolist()
        return Scope(
            scope.offset + offset - slope * pivot,
            scope.slope + slope,
            scope.strangeness + strangeness,
        )

    def loss(steps: np.ndarray) -> float:
        inside = sigmoid(moved(steps).log_odds(answered.familiarity, answered.strangeness))
        likelihood = inside * answered.if_inside + (1 - inside) * answered.if_outside
        return float(0.5 * steps @ steps - np.log(likelihood + 1e-3).sum())

    bounds = [(-10, 10), (-3, 3), (-3, -scope.strangeness / _STRANGENESS_SPREAD)]
    return moved(minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=bounds).x)
