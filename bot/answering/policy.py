"""Whether to answer a question, to ask back, or to admit ignorance."""

from collections.abc import Collection
from dataclasses import dataclass

from labeling.examples import Prediction

# Asking back costs one press, and a wrong answer costs far more.
_ANSWER_FROM = 0.95
_OFFER_FROM = 0.1


@dataclass(frozen=True, slots=True)
class Guess:
    """With neither field, nothing fits."""

    intent: str | None = None
    """Certain enough to answer."""
    choices: tuple[str, ...] = ()
    """For "Did you mean", the likeliest first."""

    @property
    def reply(self) -> str:
        return "answer" if self.intent else "choices" if self.choices else "none"


def guess(said: Prediction, threshold: float, known: Collection[str]) -> Guess:
    """`known` are the intents that have an answer."""
    if said.fallback:
        return Guess()
    if said.confidence >= max(_ANSWER_FROM, threshold):
        return Guess(said.intent if said.intent in known else None)
    likely = (intent for intent, chance in said.likeliest if chance >= _OFFER_FROM)
    return Guess(choices=tuple(intent for intent in likely if intent in known))
