"""What the labeler says about texts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Status = Literal["sure", "unsure", "unknown"]


@dataclass(frozen=True, slots=True)
class Label:
    intent: str | None
    """The best guess. None for an empty text, and where a majority vote abstains."""
    confidence: float
    """The probability that `intent` is right."""
    status: Status
    votes: tuple[str, ...] = ()
    """The names of the labeling functions that fired."""
    likeliest: tuple[tuple[str, float], ...] = ()
    """Up to three intents with their probabilities, the best guess first."""
    nearest: str | None = None
    """The confirmed example of `intent` that is most like the text."""
    reasons: tuple[str, ...] = ()
    """Those of `votes` that were for `intent`."""


@dataclass(frozen=True)
class Assessment:
    """The same as arrays, a row for each text."""

    probabilities: np.ndarray
    """(texts, intents), supposing that the text fits some intent."""
    in_scope: np.ndarray
    """(texts,) the probability that it does."""
    vectors: np.ndarray
    """(texts, dimensions) the encoder's."""

    @property
    def confidence(self) -> np.ndarray:
        return self.in_scope * self.probabilities.max(axis=1, initial=0)
