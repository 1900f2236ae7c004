"""Whether to answer a question, to ask back, or to admit ignorance."""

from collections.abc import Collection
from dataclasses import dataclass

from labeling.examples import Prediction

_OFFER_FROM = 0.1
"""The chance that one of the choices is right."""
_LEAST_ODDS_TO_THE_BEST = 0.002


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


def is_sure(said: Prediction, threshold: float) -> bool:
    """Asking back costs one press, and a wrong answer costs far more."""
    return not said.is_unsure(max(said.answer_from, threshold))


def guess(said: Prediction, threshold: float, known: Collection[str]) -> Guess:
    """`known` are the intents that have an answer."""
    if is_sure(said, threshold) and said.is_like_examples:
        return Guess(said.intent if said.intent in known else None)
    least = _LEAST_ODDS_TO_THE_BEST * said.confidence
    likely = {name: chance for name, chance in said.likeliest if name in known and chance >= least}
    return Guess(choices=tuple(likely) if sum(likely.values()) >= _OFFER_FROM else ())
