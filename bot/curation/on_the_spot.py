"""A review screen for one message that a maintainer picked."""

from bot.review.dealing import as_left, item_of
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.prediction import Prediction
from storage.db import examples, messages, review_batches, review_queue
from storage.db.messages import PickedText
from storage.db.review_batches import ReviewBatch
from storage.db.review_queue import Suggestion


def claim(workspace: Workspace, maintainer: str, origin: str) -> ReviewBatch:
    db = workspace.db
    with db.transaction():
        text = messages.picked_text(db, origin)
        if text is None or not text.is_open:
            raise InputError("That message was decided on or erased just now.")
        review_batches.release(db, maintainer)
        if not review_queue.unclaimed(db, [text.text_id]):
            raise InputError("Another maintainer has that message open in a review.")
        dossier = review_queue.suggestions(db, [text.text_id]).get(
            text.text_id
        ) or _without_suggestion(text)
        items = as_left(db, maintainer, [item_of(workspace, dossier, examples.intents(db))])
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
