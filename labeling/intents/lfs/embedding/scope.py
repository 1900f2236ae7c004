"""The probability that a text fits some intent.

Starting data has no example of a text that fits none. But held-out examples show how familiar a
text that fits looks, and a pool with too few such texts must hold others. Answers then refine that.
They are chosen for how they look, never for their truth, so a model of the truth given the looks is
not biased by the choice. Their share of out-of-scope texts would be, so only that of spot checks
is used.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_USUAL_FAMILIARITY, _FAMILIARITY_OF_ONE_EXAMPLE = 6.2, 4.8
_USUAL_MARGIN = 4.0
"""The log odds of a typical text that fits, when there is no pool to go by."""
_SLOPE, _SLOPE_SPREAD = 1.3, 0.25
_LEAST_SLOPE = 0.85
"""Answers are mostly about the hard texts. A flatter line would put the clear ones in doubt."""
_STRANGENESS, _STRANGENESS_SPREAD = -3.0, 2.0
_OFFSET_SPREAD = 1.5
_LACK, _LEAST_LACK, _CLEAR_EXCESS = 3.3, 0.05, 0.15
_CUT = 0.1
_UNSEEN_NEAR = 0.7
"""Some texts of a topic right beside an intent lie above the cut, and the shortfall misses them."""
_ESTIMATE_WORTH = 30
"""How many spot checks say as much of the share outside as the shortfall does."""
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
    lack: float = 0.0
    """How much familiarity a lack of examples in reach takes away."""

    def log_odds(
        self, familiarity: np.ndarray, strangeness: np.ndarray, lack: np.ndarray | float = 0.0
    ) -> np.ndarray:
        looks = np.array([familiarity - self.lack * lack, strangeness], dtype=np.float64)
        return self.offset + np.array([self.slope, self.strangeness]) @ looks


class Sample(NamedTuple):
    values: np.ndarray
    counts: np.ndarray
    """How much each value counts. They sum to the number of texts that the sample is worth."""

    @property
    def size(self) -> float:
        return float(self.counts.sum())

    def mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.counts))


def weight_of_lack(examples: Sample, traffic: Sample) -> float:
    """It counts as far as the traffic lacks examples in reach more than held-out examples do."""
    if not (traffic.size and examples.size):
        return 0.0
    excess = traffic.mean(traffic.values) - examples.mean(examples.values)
    error = np.sqrt((examples.values.var() + 0.05) * (1 / examples.size + 1 / traffic.size))
    return float(
        _LACK * np.clip(_LEAST_LACK + (excess - 3 * error) / _CLEAR_EXCESS, _LEAST_LACK, 1)
    )


def _share_outside(examples: Sample, traffic: Sample, lack: float) -> float:
    """The share of the traffic that fits no intent, from its familiarity and held-out examples'.

    Above a cut nearly every text fits, so the traffic falls short there by that share (Storey).
    """
    cut = np.quantile(examples.values, _CUT, weights=examples.counts, method="inverted_cdf")
    error = np.sqrt(_CUT / (1 - _CUT) * (1 / examples.size + 1 / traffic.size))
    outside = max(1 - traffic.mean(traffic.values > cut) / (1 - _CUT), 0)
    missed = _UNSEEN_NEAR * lack / _LACK * (1 - outside)
    # A shortfall within chance is no evidence.
    return float(outside * (1 + missed) * outside**2 / (outside**2 + 2 * error**2))


def of_traffic(
    examples: Sample, traffic: Sample, lack: float = 0.0, checked: Sequence[bool] = ()
) -> Scope:
    """The scope that leaves out as much of the traffic as seems to fit no intent.

    The samples are of familiarity less `lack` times the lack. `checked` says of each spot check
    whether it fitted no intent.
    """
    from scipy.optimize import brentq

    n_examples = len(examples.values)
    usual = _USUAL_FAMILIARITY if n_examples else _FAMILIARITY_OF_ONE_EXAMPLE
    offset = _USUAL_MARGIN - _SLOPE * (examples.values.sum() + 2 * usual) / (n_examples + 2)
    if traffic.size and n_examples:
        estimate = _ESTIMATE_WORTH * _share_outside(examples, traffic, lack)
        outside = (estimate + sum(checked)) / (_ESTIMATE_WORTH + len(checked))
        inside = 1 - np.clip(outside, _LEAST_OUTSIDE, _MOST_OUTSIDE)
        matching = brentq(
            lambda b: traffic.mean(sigmoid(b + _SLOPE * traffic.values)) - inside, -100, 100
        )
        trust = traffic.size / (traffic.size + _TEXTS_FOR_HALF_TRUST)
        offset += trust * n_examples / (n_examples + 2) * (matching - offset)
    return Scope(float(offset), _SLOPE, _STRANGENESS, lack)


@dataclass(frozen=True)
class Answered:
    """Texts that a person read, as LFs that had not been told the answers saw them."""

    familiarity: np.ndarray
    """With the lack taken off."""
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
            scope.lack,
        )

    def loss(steps: np.ndarray) -> float:
        inside = sigmoid(moved(steps).log_odds(answered.familiarity, answered.strangeness))
        likelihood = inside * answered.if_inside + (1 - inside) * answered.if_outside
        return float(0.5 * steps @ steps - np.log(likelihood + 1e-3).sum())

    flattest = (_LEAST_SLOPE - scope.slope) / _SLOPE_SPREAD
    bounds = [(-10, 10), (flattest, 3), (-3, -scope.strangeness / _STRANGENESS_SPREAD)]
    return moved(minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=bounds).x)
