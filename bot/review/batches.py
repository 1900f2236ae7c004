"""Building a maintainer's next batch of messages."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bot.review import spot_checking
from bot.review.annotating import with_proposals
from bot.review.masking import as_asked
from bot.training.masking import as_example, stand_ins
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Prediction
from storage.db import (
    Database,
    examples,
    groups,
    messages,
    review_batches,
    review_queue,
    suggestions,
)
from storage.db.decisions import APPROVE, NO_INTENT
from storage.db.messages import PickedText
from storage.db.review_batches import Item, ReviewBatch
from storage.db.review_queue import Suggestion

SCREEN_SIZE = 10
WITHOUT_INTENT = ""
"""Narrows a review to the messages that seem to fit no intent."""

_HARD_BELOW = 0.6
_THE_GUESS = ("suggested", "confidence", "alternatives", "is_hard", "is_spot_check", "is_labelled")


@dataclass(frozen=True)
class Sitting:
    messages: int
    only_intent: str | None = None
    of_skipped: bool = False
    between: tuple[str, str] | None = None
    """Two intents that the bot mixes up. Such a sitting is one batch at most."""


def next_batch(workspace: Workspace, maintainer: str, sitting: Sitting) -> ReviewBatch | None:
    """Claim the next messages for this maintainer. None when there are no more."""
    db = workspace.db
    size = min(SCREEN_SIZE, sitting.messages)
    with db.transaction():
        review_batches.release(db, maintainer)
        is_ordinary = sitting == Sitting(sitting.messages)
        group = groups.current(db) if is_ordinary else None
        sample = {text.text_id: text for text in group.sample if text.is_open} if group else {}
        text_ids = review_queue.unclaimed(db, list(sample))[:size]
        group_id = group.id if group and text_ids else None
        text_ids = text_ids or _most_useful(db, maintainer, sitting, size)
        intents = set(examples.intents(db))
        items = [
            # A sample tests the guesses that its group was made with.
            item_of(workspace, suggestion, intents, sample[text_id].intent if group_id else None)
            for text_id, suggestion in review_queue.suggestions(db, text_ids).items()
        ]
        if not items:
            return None
        if is_ordinary and not group_id:
            items.sort(key=lambda item: text_ids.index(item.text_id))
            items = spot_checking.mixed_in(workspace, maintainer, items, size)
        return review_batches.create(
            db,
            maintainer,
            sorted(as_left(db, maintainer, items), key=_place),
            only_intent=sitting.only_intent,
            remaining=0 if sitting.between else sitting.messages - len(items),
            group_id=group_id,
            of_skipped=sitting.of_skipped,
        )


def item_of(
    workspace: Workspace, suggestion: Suggestion, intents: Collection[str], guess: str | None = None
) -> Item:
    likeliest = [intent for intent, _ in suggestion.likeliest if intent in intents]
    chosen = guess or suggestion.intent
    chosen = chosen if chosen in intents else None
    suggested = chosen or next(iter(likeliest), None)
    shown = as_example(workspace, suggestion.text)
    item = Item(
        text_id=suggestion.text_id,
        key=suggestion.key,
        text=shown.text,
        masked=stand_ins(shown),
        suggested=suggested,
        confidence=suggestion.confidence,
        alternatives=[intent for intent in likeliest if intent != suggested][:2],
        is_hard=chosen is None or suggestion.confidence < _HARD_BELOW,
        action=APPROVE if chosen else NO_INTENT,
        intent=chosen,
        wording=as_asked(workspace, suggestion.text),
    )
    # The NLU's spans are positions in the text that it parsed.
    return with_proposals(
        workspace.db, item, suggestion.nlu.entities * (shown.text == suggestion.text)
    )


def as_left(db: Database, maintainer: str, items: Iterable[Item]) -> list[Item]:
    """With the choices that this maintainer made on an earlier screen, and did not save."""
    choices, intents = review_batches.unsaved_choices(db, maintainer), set(examples.intents(db))
    renamed = examples.renamed_intents(db)

    def restored(item: Item) -> Item:
        left = choices.get(item.text_id, item)
        if left.intent in intents:
            left = replace(left, is_new_intent=False)
        elif left.intent in renamed:
            left = replace(left, intent=renamed[left.intent], is_new_intent=False)
        elif left.action == APPROVE and left.intent is None:
            left = replace(left, action=item.action, intent=item.intent)
        # The guess is today's: a sample is judged by it.
        guess = {name: getattr(item, name) for name in _THE_GUESS}
        return replace(left, **guess)

    return [restored(item) for item in items]


def _place(item: Item) -> tuple[bool, bool, str, float]:
    """What needs a press comes first: Slack's Save button is in reach without scrolling."""
    return not item.is_spot_check, not item.is_hard, item.suggested or "", -item.confidence


def _most_useful(db: Database, maintainer: str, sitting: Sitting, size: int) -> list[int]:
    if sitting.of_skipped:
        return review_queue.unclaimed(db, review_queue.skipped(db))[:size]
    if sitting.between:
        return review_queue.between(db, *sitting.between, size)
    if sitting.only_intent is not None:
        return review_queue.waiting_under(db, sitting.only_intent or None, size)
    text_ids = dict.fromkeys(
        [*review_queue.left_unsaved(db, maintainer), *review_queue.planned(db, size)]
    )
    for intent in suggestions.waiting_by_intent(db):
        if len(text_ids) >= size:
            break
        text_ids |= dict.fromkeys(review_queue.waiting_under(db, intent, size))
    return list(text_ids)[:size]


def claim(workspace: Workspace, maintainer: str, origin: str) -> ReviewBatch:
    db = workspace.db
    with db.transaction():
        text = messages.picked_text(db, origin)
        if text is None or not text.is_open:
            raise InputError("That message was decided on or erased just now.")
        review_batches.release(db, maintainer)
        if not review_queue.unclaimed(db, [text.text_id]):
            raise InputError("Another maintainer has that message open in a review.")
        suggestion = review_queue.suggestions(db, [text.text_id]).get(
            text.text_id
        ) or _without_suggestion(text)
        items = as_left(db, maintainer, [item_of(workspace, suggestion, examples.intents(db))])
        return review_batches.create(
            db, maintainer, items, only_intent=None, remaining=0, group_id=None
        )


def _without_suggestion(text: PickedText) -> Suggestion:
    return Suggestion(
        text_id=text.text_id,
        key=text.key,
        text=text.text,
        asked=1,
        intent=None,
        confidence=0.0,
        status="unknown",
        votes=[],
        likeliest=[],
        nearest_key=None,
        nlu=Prediction(None, 0.0, ""),
        context=None,
        channel=None,
        ts=None,
    )
