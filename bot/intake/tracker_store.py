"""Log the queries in a Rasa tracker store, with what the assistant made of them."""

import logging
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, TypedDict

from bot import jobs
from bot.intake.small_talk import MereCourtesies
from bot.privacy.erasing import after_erasing
from bot.slack import notices
from bot.slack.kit import count
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.progress import track
from storage.db import erasing, messages, predictions
from storage.db.facts import Fact
from storage.db.messages import Message
from storage.rasa.tracker import Batch, Cursor, TrackerStore
from storage.rasa.tracker_events import Utterance

logger = logging.getLogger(__name__)

_LABEL_WITHIN_SECONDS = 60


class _Heard(TypedDict):
    position: list[Any]
    at: float
    told: bool


_CURSOR = Fact[dict[str, Any]]("cursor ", {})
LAST_HEARD = Fact[_Heard | None]("tracker_heard", None)


def ingest(workspace: Workspace, _: jobs.Ingest) -> str:
    nlu = workspace.nlu
    if not (nlu.tracker_store and workspace.train):
        raise InputError("no tracker store is set; put tracker_store under [rasa]")
    store = TrackerStore(nlu.tracker_store, workspace.train)
    new = import_store(workspace, store)[1]
    _tell_if_silent(workspace, store, nlu.silent_hours)
    return f"Logged {count(new, 'new message')}." if new else ""


def import_store(workspace: Workspace, store: TrackerStore) -> tuple[int, int]:
    """Read on from where the last reading ended. Returns the queries read, and the new ones."""
    db, read, new = workspace.db, 0, 0
    courtesies = MereCourtesies(db)
    for batch in track(_batches(workspace, store), "Reading the tracker store"):
        with db.transaction():
            new += sum(_log(workspace, query, courtesies) for query in batch.queries)
            for answer in batch.form_answers:
                _keep_out(workspace, answer)
            _CURSOR.of(store.name).put(db, asdict(batch.cursor))
            if batch.queries:
                jobs.Parse().request(db)
                jobs.Label().request(db, _LABEL_WITHIN_SECONDS)
        read += len(batch.queries)
        if batch.unreadable:
            logger.warning("%s: skipped the damaged events %s", store.name, batch.unreadable)
    return read, new


def _batches(workspace: Workspace, store: TrackerStore) -> Iterator[Batch]:
    forms = workspace.nlu.assistant().free_text_slots
    free_text_slots = {slot for slots in forms.values() for slot in slots}
    cursor, more = Cursor(**_CURSOR.of(store.name).get(workspace.db)), True
    while more:
        batch = store.read(cursor, free_text_slots)
        yield batch
        cursor, more = batch.cursor, batch.more


def _as_message(said: Utterance) -> Message:
    origin = f"tracker:{said.key}"
    return Message(origin, "tracker", said.text, said.sent_at, said.user, context=said.question)


def _log(workspace: Workspace, query: Utterance, courtesies: MereCourtesies) -> bool:
    db, message = workspace.db, _as_message(query)
    if query.relayed_from and messages.is_logged(db, query.relayed_from):
        messages.add_context(db, query.relayed_from, query.question)
        return False
    if not messages.log(db, message):
        return False
    # The embedded NLU's own opinion is wanted where it is the one being taught.
    if workspace.nlu.has_own_replies and (
        logged := predictions.unparsed_by_origin(db, message.origin)
    ):
        predictions.record(db, [(logged, query.prediction)], workspace.config.threshold, courtesies)
    return True


def _keep_out(workspace: Workspace, answer: Utterance) -> None:
    """Seen in Slack, an answer to a form looked like any query."""
    db = workspace.db
    if origin := answer.relayed_from or messages.twin_of(db, _as_message(answer)):
        after_erasing(workspace, erasing.delete_message(db, origin))


def _tell_if_silent(workspace: Workspace, store: TrackerStore, hours: float) -> None:
    """Rasa falls back on memory, without a word, when it cannot reach its store."""
    db, now = workspace.db, time.time()
    cursor = Cursor(**_CURSOR.of(store.name).get(db))
    position = [store.name, cursor.last_id, cursor.last_timestamp]
    heard = LAST_HEARD.get(db)
    if not heard or heard["position"] != position:
        LAST_HEARD.put(db, {"position": position, "at": now, "told": False})
    elif not heard["told"] and now - heard["at"] > hours * 3600:
        with db.transaction():
            LAST_HEARD.put(db, {**heard, "told": True})
            notices.tell(
                workspace,
                f"The tracker store {store.name} has had no new event for {hours:g} hours. If "
                "people have used the assistant, check that it still writes there.",
            )
