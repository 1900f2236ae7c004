"""Spot checks in the review: how many a batch gets, and what their answers become."""

from collections.abc import Sequence
from random import Random

from bot import jobs
from bot.intake.small_talk import MereCourtesies
from bot.review.masking import as_asked
from bot.training.masking import as_example, stand_ins
from bot.workspace import Workspace
from storage.db import (
    Database,
    decisions,
    messages,
    review_queue,
    spot_checks,
    training_data,
)
from storage.db.decisions import APPROVE, NO_INTENT, REJECT, Decision, RecordedDecision
from storage.db.facts import Fact
from storage.db.review_batches import SKIP, Item
from storage.db.spot_checks import Drawn
from storage.db.values import key_of

READS_A_CHECK = 5
"""At most one read in this many is a spot check."""
SEED = Fact[int]("spot_check_seed", 0)

_ENOUGH = 60
"""So many give a useful figure. A check teaches the next model nothing, so then they thin out."""
_READS_A_FURTHER_CHECK = 25
_MOST_ON_A_SCREEN = 4
_MOST_OWED = 60

_OWED = Fact[int]("reads_without_a_check", 0)
"""Reads without their share of checks, as on a sample's screens. Later screens make it up."""
_SHOWN = Fact[int]("spot_checks_shown", 0)


def mixed_in(workspace: Workspace, maintainer: str, items: Sequence[Item], size: int) -> list[Item]:
    """At most `size` items: spot checks, and the first of these."""
    db = workspace.db
    owed, every = _OWED.get(db), _reads_a_check(db)
    wanted = min(_MOST_ON_A_SCREEN, (owed + size) // every, (owed + len(items)) // (every - 1))
    wanted = max(0, min(wanted, size))
    # Those drawn before come first, so that closing the review and opening it picks nothing.
    random = Random(repr((SEED.get(db), _SHOWN.get(db), decisions.last_id(db), maintainer)))
    spot_checks.draw(db, wanted - len(_free(db)), random, MereCourtesies(db))
    # One that was drawn is never shown with its guess, as it would be after an Undo.
    due = {item.text_id for item in items}
    drawn = [text for rank, text in enumerate(_free(db)) if rank < wanted or text.text_id in due]
    taken = {text.text_id for text in drawn}
    rest = [item for item in items if item.text_id not in taken]
    return [*(_item(workspace, text) for text in drawn), *rest][:size]


def _reads_a_check(db: Database) -> int:
    is_enough = spot_checks.count_new_with_intent(db) >= _ENOUGH
    return _READS_A_FURTHER_CHECK if is_enough else READS_A_CHECK


def _free(db: Database) -> list[Drawn]:
    waiting = {text.text_id: text for text in spot_checks.unanswered(db)}
    return [waiting[text_id] for text_id in review_queue.unclaimed(db, list(waiting))]


def _item(workspace: Workspace, drawn: Drawn) -> Item:
    shown = as_example(workspace, drawn.text)
    return Item(
        text_id=drawn.text_id,
        key=drawn.key,
        text=shown.text,
        masked=stand_ins(shown),
        suggested=None,
        confidence=0.0,
        alternatives=[],
        is_hard=False,
        action=SKIP,
        intent=None,
        is_spot_check=True,
        wording=as_asked(workspace, drawn.text),
        is_labelled=not drawn.is_open,
    )


def about_labelled_text(db: Database, item: Item) -> Decision | None:
    """The decision for an answered check, unless an ordinary one can be made on its text."""
    is_new = messages.is_open(db, item.text_id) and not training_data.confirmed(
        db, key_of(item.text)
    )
    if is_new or item.action not in (APPROVE, NO_INTENT):
        return None
    return spot_checks.about_labelled_text(item.key, item.text, item.intent)


def settle(db: Database, items: Sequence[Item], recorded: Sequence[RecordedDecision]) -> None:
    """Note which of a saved batch's decisions answer spot checks."""
    by_key = {decision.subject.rpartition(":")[2]: decision for decision in recorded}
    checks = [item for item in items if item.is_spot_check]
    owed = _OWED.get(db) + len(items) - _reads_a_check(db) * len(checks)
    for item in checks:
        if item.action in (SKIP, REJECT):
            spot_checks.pass_over(db, item.text_id)
        elif item.key in by_key:
            spot_checks.note_answer(db, item.text_id, by_key[item.key].id)
    _OWED.put(db, min(owed, _MOST_OWED))
    _SHOWN.put(db, _SHOWN.get(db) + len(checks))


def request_measuring(db: Database) -> None:
    if spot_checks.unparsed(db):
        jobs.Measure().request(db)
