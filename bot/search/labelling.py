"""Giving found texts an intent, whether they are open, decided or in the training data."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.curation.correcting import correction
from bot.review.annotating import proposals
from bot.review.new_intents import adding
from bot.review.saving import decide, request_refit
from bot.training.masking import as_example, stand_ins
from bot.workspace import Workspace
from labeling.examples import Example
from storage.db import decisions, search, training_data
from storage.db.decisions import APPROVE, MOVE, NO_INTENT, Decision, RecordedDecision
from storage.db.search import Found
from storage.db.values import key_of


@dataclass(frozen=True)
class Result:
    found: Found
    text: str
    """Exactly as it is in the training data, or would enter it."""
    masked: list[str]
    example: Example | None
    decision: RecordedDecision | None


def results(workspace: Workspace, text_ids: Sequence[int]) -> list[Result]:
    return [_result(workspace, found) for found in search.load(workspace.db, text_ids)]


def label(
    workspace: Workspace, text_ids: Sequence[int], intent: str | None, maintainer: str
) -> list[RecordedDecision]:
    """One press, which supersedes earlier decisions. None stands for "fits no intent"."""
    db = workspace.db
    with adding(db, [intent] if intent else [], maintainer):
        batch = decisions.last_id(db) + 1
        recorded: list[RecordedDecision] = []
        for found in search.load(db, text_ids):
            # One by one: texts that differ only in what is masked are one example.
            result = _result(workspace, found)
            if result.example:
                if intent not in (None, result.example.intent):
                    move = correction(result.example, MOVE, intent)
                    recorded += decisions.record(db, [move], maintainer, batch)
            elif not found.problem:
                recorded += _decide(workspace, result, intent, maintainer, batch)
        request_refit(db)
    return recorded


def _decide(
    workspace: Workspace, result: Result, intent: str | None, maintainer: str, batch: int
) -> list[RecordedDecision]:
    db, action = workspace.db, APPROVE if intent else NO_INTENT
    if earlier := result.decision:
        if earlier.action == action == NO_INTENT:
            return []
        decisions.undo(db, [earlier.id], maintainer, batch)
    entities = proposals(db, result.text, intent)[0]
    wanted = Decision("query", result.found.key, action, result.text, intent, entities)
    return decide(db, [wanted], maintainer, batch)


def _result(workspace: Workspace, found: Found) -> Result:
    db = workspace.db
    decision = next((d for d in decisions.about_query(db, found.key) if not d.undone), None)
    shown = as_example(workspace, found.text)
    # A maintainer's edit may have taken out what masking missed.
    text = decision.text if decision else shown.text
    example = training_data.confirmed(db, key_of(text)) or training_data.confirmed(db, found.key)
    text = example.text if example else text
    return Result(
        found, text, [each for each in stand_ins(shown) if each in text], example, decision
    )
