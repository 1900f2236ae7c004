"""Keeping, moving and removing the examples that the audit suspects."""

from bot.review.saving import request_refit
from labeling.examples import Example
from storage.db import Database, decisions, suspects, training_data
from storage.db.decisions import MOVE, REMOVE, Decision, RecordedDecision
from storage.db.values import key_of


def example_of(db: Database, key: str, intent: str) -> Example | None:
    """The example, unless it has left this intent or a maintainer has confirmed it there."""
    if suspects.is_confirmed(db, key, intent):
        return None
    return next((e for e in training_data.with_key(db, key) if e.intent == intent), None)


def correction(example: Example, action: str, intent: str | None) -> Decision:
    """`intent` is the one that the example has afterwards."""
    key = key_of(example.text)
    return Decision("example", key, action, example.text, intent, example.entities, example.intent)


def removal(db: Database, example: Example) -> Decision:
    """A removal takes every line with its text, so one under another intent makes it a move."""
    twins = training_data.with_key(db, key_of(example.text))
    other = next((twin.intent for twin in twins if twin.intent != example.intent), None)
    return correction(example, MOVE if other else REMOVE, other)


def correct(
    db: Database, key: str, intent: str, action: str, new_intent: str | None, maintainer: str
) -> RecordedDecision | None:
    """None when the example is no longer as it was shown."""
    with db.transaction():
        if (example := example_of(db, key, intent)) is None:
            return None
        wanted = (
            removal(db, example) if action == REMOVE else correction(example, action, new_intent)
        )
        [decision] = decisions.record(db, [wanted], maintainer)
        request_refit(db)
    return decision
