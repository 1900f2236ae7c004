"""Whether to answer a question, to ask back, or to admit ignorance."""

from collections.abc import Collection
from dataclasses import dataclass

from labeling.examples import Prediction
from labeling.intents.labels import Label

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


def guess(nlu: Prediction, label: Label | None, threshold: float, known: Collection[str]) -> Guess:
    """`known` are the intents that have an answer.

    The NLU spreads all its confidence over its intents, whatever is asked. Only the labeler can
    tell that a question fits none, so without it the bot asks back.
    """
    if label is None:
        likely = [] if nlu.is_unsure(threshold) else [nlu.intent]
    elif label.status == "unknown":
        likely = []
    elif _both_are_sure(nlu, label, threshold):
        return Guess(label.intent if label.intent in known else None)
    else:
        likely = [intent for intent, chance in label.likeliest if chance >= _OFFER_FROM]
    return Guess(choices=tuple(intent for intent in likely if intent and intent in known))


def _both_are_sure(nlu: Prediction, label: Label, threshold: float) -> bool:
    is_sure = label.status == "sure" and label.confidence >= _ANSWER_FROM
    return is_sure and nlu.intent == label.intent and not nlu.is_unsure(threshold)
