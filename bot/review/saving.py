"""Turning a screen's choices into decisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot import jobs
from bot.review import spot_checking
from bot.review.annotating import beyond_doubt, proposals
from bot.review.new_intents import adding, named_in, respelt
from bot.workspace import Workspace
from labeling.examples import Entity
from labeling.intents.selection import Guess, judge_sample
from storage.db import (
    Database,
    decisions,
    examples,
    groups,
    review_batches,
    review_queue,
    training_data,
)
from storage.db.decisions import APPROVE, DUPLICATE, Decision, RecordedDecision
from storage.db.facts import Fact
from storage.db.groups import Progress
from storage.db.review_batches import Item, ReviewBatch
from storage.db.values import key_of

_HARD_CASES_WORTH_ASKING = 3
_DECISIONS_WORTH_A_REFIT = 20
_REFIT_WITHIN_SECONDS = 20

LABELLED_AFTER = Fact[int]("labelled_after", 0)
"""The last decision when the `label` job began."""


@dataclass(frozen=True)
class Saved:
    review_batch_id: int
    recorded: list[RecordedDecision]
    skipped: int
    overtaken: int
    """Messages that somebody else had decided meanwhile."""
    sample_outcome: str | None
    without_intent: Sequence[Item] = ()
    """Not saved, because the training files lack their intent just now."""
    unanswered: int = 0
    """Spot checks."""


def point_out_hard_cases(db: Database, review_batch: ReviewBatch) -> int:
    """How many hard cases a press that looks accidental would skip. The next press is trusted.

    A double press falls on the next screen's Save.
    """
    hard = [item for item in review_batch.items if item.is_hard]
    if len(hard) < _HARD_CASES_WORTH_ASKING or any(
        item.is_checked or item.is_pointed_out for item in review_batch.items
    ):
        return 0
    for item in hard:
        review_batches.update(db, review_batch.id, replace(item, is_pointed_out=True))
    return len(hard)


def save(workspace: Workspace, maintainer: str, review_batch: ReviewBatch) -> Saved:
    db = workspace.db
    left = [item for item in review_batch.items if not item.is_answered]
    skipped = [item.text_id for item in left if not item.is_spot_check]
    answered = [respelt(db, item) for item in review_batch.items if item.is_answered]
    with adding(db, named_in(answered), maintainer):
        review_batches.release(db, maintainer)
        review_batches.forget_choices(db, maintainer, [item.text_id for item in review_batch.items])
        review_queue.unskip(db, [item.text_id for item in answered])
        review_queue.skip(db, skipped, review_batch.id)
        recorded = decide(db, [_decision_of(db, item) for item in answered], maintainer)
        untouched = {item.key for item in answered if not item.is_checked}
        decisions.note_untouched(db, [d.id for d in recorded if d.subject in untouched])
        spot_checking.settle(db, review_batch.items, recorded)
        intents = {None, *examples.intents(db)}
        without_intent = [item for item in answered if item.intent not in intents]
        overtaken = len(answered) - len(recorded) - len(without_intent)
        _keep_choices(db, maintainer, review_batch, recorded, without_intent)
        outcome, unread = _judge(db, review_batch.group_id)
        batch = recorded[0].batch if recorded else None
        recorded += decide(db, [d for d in unread if _is_new(db, d)], maintainer, batch)
        if recorded:
            jobs.LabelUpcoming(review_batch.only_intent).request(db)
        request_refit(db)
    unanswered = len(left) - len(skipped)
    return Saved(
        review_batch.id, recorded, len(skipped), overtaken, outcome, without_intent, unanswered
    )


def _keep_choices(
    db: Database,
    maintainer: str,
    review_batch: ReviewBatch,
    recorded: Sequence[RecordedDecision],
    without_intent: Sequence[Item],
) -> None:
    """For Undo, and where the training files stood in the way, for when they change back."""
    chosen = [item for item in review_batch.items if item.is_checked]
    review_batches.keep_choices(db, maintainer, chosen, saved_on=review_batch.id)
    known = {decision.subject for decision in recorded if decision.action == DUPLICATE}
    hindered = [replace(item, is_checked=True) for item in review_batch.items if item.key in known]
    hindered += [item for item in without_intent if item.is_checked]
    review_batches.keep_choices(db, maintainer, hindered)


def decide(
    db: Database, wanted: Sequence[Decision], maintainer: str, batch: int | None = None
) -> list[RecordedDecision]:
    """Record decisions on queries, adding no text that the training data has already."""
    recorded: list[RecordedDecision] = []
    with db.transaction():
        intents = set(examples.intents(db))
        for decision in wanted:
            if decision.intent not in {None, *intents}:
                continue
            if decision.action == APPROVE and (
                known := training_data.confirmed(db, key_of(decision.text))
            ):
                decision = replace(decision, action=DUPLICATE, intent=known.intent)
            recorded += decisions.record(db, [decision], maintainer, batch)
            batch = recorded[0].batch if recorded else batch
    return recorded


def request_refit(db: Database, *, at_once: bool = False) -> None:
    jobs.Label().request(db, 0 if at_once or is_worth_a_refit(db) else _REFIT_WITHIN_SECONDS)


def is_worth_a_refit(db: Database) -> bool:
    return decisions.last_id(db) - LABELLED_AFTER.get(db) >= _DECISIONS_WORTH_A_REFIT


def _decision_of(db: Database, item: Item) -> Decision:
    if item.is_spot_check and (about_labelled := spot_checking.about_labelled_text(db, item)):
        return about_labelled
    return Decision(
        "query",
        item.key,
        item.action,
        item.text,
        item.intent,
        item.entities,
        item.suggested,
        item.confidence,
    )


def _is_new(db: Database, decision: Decision) -> bool:
    return training_data.confirmed(db, key_of(decision.text)) is None


def _judge(db: Database, group_id: int | None) -> tuple[str | None, list[Decision]]:
    """If this screen ended a sample: its outcome, and the unread approvals that it supports."""
    group = groups.current(db) if group_id else None
    if group is None or group.id != group_id or group.sample_left:
        return None, []
    members = [member for member in group.members if member.is_open]
    judgement = judge_sample(
        [Guess(member.intent, member.confidence) for member in members],
        [Guess(text.intent, text.confidence) for text in group.sample],
        [None if _is_annotated_otherwise(db, text) else text.answer for text in group.sample],
    )
    groups.close(db, group.id, judgement.outcome)
    return judgement.outcome, [
        Decision(
            "query", m.key, APPROVE, m.text, m.intent, found, m.intent, m.confidence, read=False
        )
        for m in (members[position] for position in judgement.approved)
        # The training files may have changed since the group was drawn.
        if (found := beyond_doubt(db, m.text, m.intent)) is not None
    ]


def _is_annotated_otherwise(db: Database, text: Progress) -> bool:
    """A sample tests its group's annotations too, so one that had to be corrected is a miss."""

    def marked(entities: Iterable[Entity]) -> list[Entity]:
        return [replace(entity, start=0, end=0) for entity in entities]  # an edit moves them

    proposed = marked(proposals(db, text.text, text.intent)[0])
    return text.answer == text.intent and any(
        decision.action == APPROVE and decision.stands and marked(decision.entities) != proposed
        for decision in decisions.about_query(db, text.key)
    )
