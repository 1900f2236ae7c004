"""Settling the gate's doubts by asking a person about messages on which the two models differ.

Only those messages make one model better than the other, so a dozen of them say as much as a few
hundred drawn from all the traffic.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from labeling.evaluation.evidence import Message, Tally

QUESTIONS = 12
_ABOUT_INTENTS_AT_RISK = 4


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    before: str | None
    after: str | None
    is_at_risk: bool
    """It leaves an intent that loses much of its traffic."""


def choose_questions(
    traffic: Sequence[Message], at_risk: Collection[str], seed: int = 0
) -> list[Question]:
    """Drawn as often as they are asked. The candidate's own examples come only as a last resort."""
    random = Random(seed)
    drawn = sorted(
        (message for message in traffic if message.is_disputed),
        key=lambda message: (message.is_learnt, random.expovariate(message.asked)),
    )
    leaving = [m for m in drawn if m.before.intent in at_risk][:_ABOUT_INTENTS_AT_RISK]
    chosen = [*leaving, *(message for message in drawn if message not in leaving)][:QUESTIONS]
    random.shuffle(chosen)
    return [Question(m.text, m.before.intent, m.after.intent, m in leaving) for m in chosen]


def tally(answers: Iterable[tuple[Question, str | None]]) -> Tally:
    """Each answer is the right intent, or None if neither model has it."""
    return Tally.of(
        (intent is not None and intent == q.before, intent is not None and intent == q.after)
        for q, intent in answers
    )


def candidate_wins(answers: Sequence[tuple[Question, str | None]]) -> bool:
    """It was in doubt, so a draw is not enough, unless the old model is never right either."""
    overall = tally(answers)
    at_risk = tally(answer for answer in answers if answer[0].is_at_risk)
    is_better = overall.gained > overall.lost or not overall.lost
    return is_better and at_risk.gained >= at_risk.lost
