"""A plain intent classifier: logistic regression on sentence embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeling.encoder import Encoder
from labeling.examples import Example, Prediction
from labeling.models import saved
from labeling.models.folds import assign_folds, out_of_fold
from labeling.models.linear import Linear, fit_logistic, softmax
from labeling.text import words

_KIND, _VERSION = "classifier", 1
_ENOUGH_TO_CALIBRATE = 50


@dataclass(frozen=True)
class Classifier:
    intents: list[str]
    linear: Linear
    encoder: str
    """The identity of the encoder that it was fitted on."""

    @classmethod
    def fit(
        cls, examples: Sequence[Example], encoder: Encoder, *, calibrate: bool = False
    ) -> "Classifier":
        intents, labels = np.unique([e.intent for e in examples], return_inverse=True)
        vectors = encoder.encode([example.text for example in examples])
        linear = fit_logistic(vectors, labels, len(intents))
        if calibrate:
            read = np.array([example.read for example in examples], dtype=bool)
            sharpness = _sharpness(vectors[read], labels[read], len(intents))
            linear = Linear(linear.weights * sharpness, linear.bias * sharpness)
        return cls(intents.tolist(), linear, encoder.identity)

    def predict(self, texts: Sequence[str], encoder: Encoder, model: str) -> list[Prediction]:
        if len(self.intents) < 2:
            # With nothing to tell apart, it has no ground for confidence.
            only = next(iter(self.intents), None)
            return [Prediction(only, 0.0, model, fallback=True) for _ in texts]
        probabilities = self.linear.probabilities(encoder.encode(texts))
        return [
            Prediction(
                self.intents[row.argmax()],
                float(row.max()),
                model,
                fallback=not words(text),
                likeliest=self._likeliest(row) if words(text) else (),
            )
            for text, row in zip(texts, probabilities, strict=True)
        ]

    def _likeliest(self, row: np.ndarray) -> tuple[tuple[str, float], ...]:
        return tuple((self.intents[number], float(row[number])) for number in np.argsort(-row)[:3])

    def save(self, path: Path) -> None:
        facts = {"intents": self.intents, "encoder": self.encoder}
        arrays = {"weights": self.linear.weights, "bias": self.linear.bias}
        saved.save(path, _KIND, _VERSION, facts, arrays)

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        facts, arrays = saved.load(path, _KIND, _VERSION)
        try:
            linear = Linear(arrays["weights"], arrays["bias"])
            return cls(facts["intents"], linear, facts["encoder"])
        except KeyError as error:
            raise saved.Unusable(f"{path}: a damaged classifier ({error!r})") from None


def _sharpness(vectors: np.ndarray, labels: np.ndarray, n_classes: int) -> float:
    """The factor on the scores that makes confidence fit held-out examples best."""
    graders = np.bincount(labels, minlength=n_classes)[labels] > 1
    if graders.sum() < _ENOUGH_TO_CALIBRATE:
        return 1.0
    scores = out_of_fold(
        assign_folds(labels, 3, seed=0),
        lambda seen, held: fit_logistic(vectors[seen], labels[seen], n_classes).scores(
            vectors[held]
        ),
    )[graders]
    is_right = scores.argmax(axis=1) == labels[graders]
    factors = np.linspace(0.5, 2, 31)
    errors = [np.mean((softmax(scores * f).max(axis=1) - is_right) ** 2) for f in factors]
    return float(factors[np.argmin(errors)])
