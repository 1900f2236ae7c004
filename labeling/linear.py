"""Logistic regression: fitted by scikit-learn, applied and saved as two arrays."""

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


def fit_logistic(
    features: Any,
    labels: np.ndarray,
    n_classes: int,
    *,
    c: float = 100.0,
    sample_weight: np.ndarray | None = None,
    balanced: bool = False,
) -> Linear:
    """Fit on labels in `range(n_classes)`. A class with no row is never predicted."""
    from sklearn.linear_model import LogisticRegression

    present = np.unique(labels)
    weights = np.zeros((features.shape[1], n_classes), dtype=np.float32)
    bias = np.full(n_classes, _IMPOSSIBLE, dtype=np.float32)
    bias[present] = 0
    if len(present) > 1:
        model = LogisticRegression(C=c, max_iter=300, class_weight="balanced" if balanced else None)
        with warnings.catch_warnings():
            # Few examples of many intents are normal here.
            warnings.filterwarnings("ignore", message="The number of unique classes")
            model.fit(features, labels, sample_weight=sample_weight)
        # With two classes scikit-learn keeps only the second one's row.
        fitted = present if len(present) > 2 else present[1:]
        weights[:, fitted] = model.coef_.T
        bias[fitted] = model.intercept_
    return Linear(weights, bias)
