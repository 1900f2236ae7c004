"""Whether a chat message asks for an improvement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy import optimize, special

from labeling.batches import batched
from labeling.encoder import Encoder
from labeling.models.linear import Linear
from labeling.patterns.feedback import KINDS, FeedbackModel, Sentences, cues

REQUEST = 0.6
"""From this confidence on, a message counts as a request."""

_TEXTS_AT_ONCE = 500
_TRUST_IN_DECISIONS = 30.0


@dataclass(frozen=True, slots=True)
class Request:
    is_request: bool
    confidence: float
    sentence: str
    """The sentence that most likely asks, verbatim."""
    matches: tuple[str, ...]
    """The shipped patterns that occur in it."""


@dataclass(frozen=True)
class RequestDetector:
    model: FeedbackModel
    linear: Linear
    """From a sentence's features to the log-odds that it asks."""

    @classmethod
    def shipped(cls, encoder: Encoder | None = None) -> "RequestDetector":
        model = FeedbackModel.load(encoder)
        return cls(model, _shipped_weights(model))

    def detect(self, texts: Sequence[str]) -> list[Request]:
        names = [str(cue) for cue in cues("request")]
        found = []
        for batch in batched(texts, _TEXTS_AT_ONCE):
            sentences = Sentences(batch)
            confidences = special.expit(self.linear.scores(sentences.features(self.model.encoder)))
            for row in sentences.best(confidences):
                sentence = sentences.verbatim[row]
                confidence = float(confidences[row]) if sentence else 0.0
                matches = tuple(compress(names, sentences.fired["request"][row]))
                found.append(Request(confidence >= REQUEST, confidence, sentence, matches))
        return found

    def learn(self, confirmed: Sequence[str], dismissed: Sequence[str]) -> "RequestDetector":
        """The shipped weights, moved towards these decisions. Earlier learning is forgotten.

        Drafts are no sample of a channel, and a run of confirmations must not make everything a
        request. So a help channel's mean sentence keeps its score, and the drafts' other sentences
        are held near theirs.
        """
        shipped = _shipped_weights(self.model)
        if not confirmed and not dismissed:
            return replace(self, linear=shipped)
        sentences = Sentences([*confirmed, *dismissed])
        features = sentences.features(self.model.encoder)
        before, ordinary = shipped.scores(features), self.model.ordinary
        targets = special.expit(before.astype(float))
        targets[sentences.best(before)] = np.repeat([1, 0], [len(confirmed), len(dismissed)])

        def loss_and_slope(change: np.ndarray) -> tuple[float, np.ndarray]:
            scores = before + features @ change - ordinary @ change
            loss = (np.logaddexp(0, scores) - targets * scores).sum() * _TRUST_IN_DECISIONS
            errors = (special.expit(scores) - targets) * _TRUST_IN_DECISIONS
            slope = errors @ features - errors.sum() * ordinary
            return loss + change @ change / 2, slope + change

        start = np.zeros(len(ordinary))
        change = optimize.minimize(loss_and_slope, start, jac=True, method="L-BFGS-B").x
        moved = Linear(shipped.weights + change, shipped.bias - ordinary @ change)
        return replace(self, linear=moved)


def _shipped_weights(model: FeedbackModel) -> Linear:
    column = KINDS.index("request")
    return Linear(model.linear.weights[:, column], model.linear.bias[column])
