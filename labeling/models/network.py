"""A network with one hidden layer: fitted by scikit-learn, applied and saved as four arrays."""

import warnings
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from labeling.models.linear import Linear, linear_of

_HIDDEN, _PASSES = 256, 15


@dataclass(frozen=True)
class Network:
    hidden: Linear
    output: Linear

    @classmethod
    def fit(cls, features: np.ndarray, labels: np.ndarray, n_classes: int, seed: int) -> "Network":
        """On labels in `range(n_classes)`. A class with no row is never predicted."""
        from sklearn.neural_network import MLPClassifier

        model = MLPClassifier(
            (_HIDDEN,), alpha=0.01, learning_rate_init=0.003, max_iter=_PASSES, random_state=seed
        )
        with warnings.catch_warnings(action="ignore"):  # that it stops before it has converged
            model.fit(features, labels)
        last_layer = SimpleNamespace(
            classes_=model.classes_,
            n_features_in_=_HIDDEN,
            coef_=model.coefs_[1].T,
            intercept_=model.intercepts_[1],
        )
        return cls(Linear(model.coefs_[0], model.intercepts_[0]), linear_of(last_layer, n_classes))

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return self.output.probabilities(np.maximum(self.hidden.scores(features), 0))
