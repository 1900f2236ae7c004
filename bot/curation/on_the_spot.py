"""A review screen for one message that a maintainer picked."""

from bot.review.dealing import as_left, item_of
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.prediction import Prediction
from storage.db import examples, picked, queue, screens
from storage.db.picked import Picked
from storage.db.queue import Dossier
from storage.db.screens import Screen


def claim(workspace: Workspace, maintainer: str, origin: str) -> Screen:
    db = workspace.db
    with db.transaction():
        text = picked.text_of(db, origin)
        if text is None or not text.is_open:
            raise InputError("That message was decided on or erased just now.")
        screens.release(db, maintainer)
        if not queue.unclaimed(db, [text.text_id]):
            raise InputError("Another maintainer has that message open in a review.")
        dossier = queue.dossiers(db, [text.text_id]).get(text.text_id) or _without_suggestion(text)
        items = as_left(db, maintainer, [item_of(workspace, dossier, examples.intents(db))])
        return screens.create(db, maintainer, items, only_intent=None, remaining=0, group_id=None)


def _without_suggestion(text: Picked) -> Dossier:
    return Dossier(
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
