"""Logistic and ridge regression: fitted by scikit-learn, applied and saved as two arrays."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    shifted = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return shifted / shifted.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray
    """(features, classes)"""
    bias: np.ndarray
    """(classes,)"""

    def scores(self, features: Any) -> np.ndarray:
        """(rows, classes), from dense or sparse features."""
        return np.asarray(features @ self.weights) + self.bias

    def probabilities(self, features: Any) -> np.ndarray:
        return softmax(self.scores(features))


_IMPOSSIBLE = -1e4


def _blank(n_features: int, n_classes: int, present: np.ndarray) -> Linear:
    bias = np.full(n_classes, _IMPOSSIBLE, dtype=np.float32)
    bias[present] = 0
    return Linear(np.zeros((n_features, n_classes), dtype=np.float32), bias)


def linear_of(model: Any, n_classes: int) -> Linear:
    """The arrays of a scikit-learn linear classifier, fitted on labels in `range(n_classes)`."""
    present = model.classes_
    linear = _blank(model.n_features_in_, n_classes, present)
    # With two classes scikit-learn keeps only the second one's row.
    fitted = present if len(present) > 2 else present[1:]
    linear.weights[:, fitted] = model.coef_.T
    linear.bias[fitted] = model.intercept_
    return linear


def fit_logistic(
    features: Any,
    labels: np.ndarray,
    n_classes: int,
    *,
    c: float = 100.0,
    sample_weight: np.ndarray | None = None,
) -> Linear:
    """Fit on labels in `range(n_classes)`. A class with no row is never predicted."""
    from sklearn.linear_model import LogisticRegression

    present = np.unique(labels).astype(np.int64)
    if len(present) < 2:
        return _blank(features.shape[1], n_classes, present)
    model = LogisticRegression(C=c, max_iter=300)
    with warnings.catch_warnings():
        # Few examples of many intents are normal here.
        warnings.filterwarnings("ignore", message="The number of unique classes")
        model.fit(features, np.asarray(labels, dtype=np.int64), sample_weight=sample_weight)
    return linear_of(model, n_classes)


def fit_ridge(features: np.ndarray, targets: np.ndarray, penalty: float) -> Linear:
    """Fit on (rows, classes) targets."""
    from sklearn.linear_model import Ridge

    model = Ridge(penalty).fit(features, targets)
    # scikit-learn drops an axis for a single class.
    bias = np.full(targets.shape[1], model.intercept_, dtype=np.float32)
    return Linear(np.atleast_2d(model.coef_).T, bias)
