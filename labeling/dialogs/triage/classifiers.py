"""The text classifiers that stage one can use."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from labeling.linear import softmax

CLASSIFIERS = ("full", "svm", "nb", "lr", "rf")
"""`full` is a linear SVM on every feature. The others are the paper's, on words alone."""


@dataclass(frozen=True)
class TextClassifier:
    model: Any
    columns: np.ndarray
    """The hashed columns that training rows used; the rest would only cost time."""
    n_classes: int

    @classmethod
    def fit(
        cls, kind: str, features: sparse.csr_array, labels: np.ndarray, n_classes: int, seed: int
    ) -> "TextClassifier":
        from sklearn.exceptions import ConvergenceWarning

        uses = np.bincount(features.indices, minlength=features.shape[1])
        columns = np.flatnonzero(uses >= min(2, uses.max()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return cls(_estimator(kind, seed).fit(features[:, columns], labels), columns, n_classes)

    def probabilities(self, features: sparse.csr_array) -> np.ndarray:
        """(rows, classes). They rank well; stage two makes them true."""
        features = features[:, self.columns]
        chances = np.zeros((features.shape[0], self.n_classes))
        if hasattr(self.model, "predict_proba"):
            chances[:, self.model.classes_] = self.model.predict_proba(features)
        else:
            margins = self.model.decision_function(features)
            if margins.ndim == 1:
                margins = np.column_stack([-margins, margins])
            chances[:, self.model.classes_] = softmax(1.5 * margins)
        return chances


def _estimator(kind: str, seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC

    return {
        "full": LinearSVC(C=0.6, dual=True, tol=0.05, random_state=seed),
        "svm": LinearSVC(dual=True, tol=0.05, random_state=seed),
        "nb": MultinomialNB(alpha=0.1),
        "lr": LogisticRegression(C=10, tol=1e-5),
        "rf": RandomForestClassifier(n_estimators=100, random_state=seed),
    }[kind]
