"""Have the NLU parse the messages that were logged, and reply to those that await it."""

import logging
import time
from collections.abc import Iterable
from itertools import chain, islice

from bot import jobs
from bot.answering import replying
from bot.jobs.isolation import each_that_works
from bot.nlu.interface import NLUUnavailable
from bot.slack.notices import Notice
from bot.slack.outbox import REPLY_WITHIN_SECONDS
from bot.training.deploy import PARSE_AGAIN
from bot.workspace import Workspace
from labeling.progress import track
from storage.db import Database, predictions, replies, search_index
from storage.db.messages import slack_origin
from storage.db.predictions import Unparsed

logger = logging.getLogger(__name__)

_BATCH = 200
_LABEL_WITHIN_SECONDS = 5


def parse(workspace: Workspace, _: jobs.Parse) -> str:
    db = workspace.db
    parsed = 0
    batches = iter(lambda: _next_batch(db), [])
    backlog = -(-predictions.count_unparsed(db) // _BATCH)
    # Messages keep arriving, so only the backlog has a total.
    for batch in chain(track(islice(batches, backlog), "Parsing", backlog), batches):
        results = each_that_works(workspace, batch, workspace.nlu.parse)
        drafts = replying.prepare(workspace, results)
        with db.transaction():
            fresh = [m for m, _ in predictions.record(db, results, workspace.config.threshold)]
            for message in filter(drafts.get, fresh):
                replying.send(workspace, message, drafts[message])
            jobs.Label().request(db, _LABEL_WITHIN_SECONDS)
        relay(workspace, fresh)
        parsed += len(fresh)
    _parse_waiting_again(workspace)
    while search_index.add_some(db) and not predictions.unparsed(db, 1):
        pass  # new messages come first
    return f"{parsed:,} parsed"


def _next_batch(db: Database) -> list[predictions.Unparsed]:
    """Somebody who has just asked goes before any backlog."""
    asking = replies.asking(db, time.time() - REPLY_WITHIN_SECONDS, _BATCH)
    return asking or predictions.unparsed(db, _BATCH)


def _parse_waiting_again(workspace: Workspace) -> None:
    """What a new model understands need not be reviewed. New messages come first."""
    db = workspace.db
    model, after = PARSE_AGAIN.get(db)
    while model and not predictions.unparsed(db, 1):
        batch = predictions.outdated(db, model, after, _BATCH)
        results = each_that_works(workspace, batch, workspace.nlu.parse)
        model, after = (model, batch[-1].text_id) if batch else (None, 0)
        with db.transaction():
            predictions.keep(db, results)
            PARSE_AGAIN.put(db, (model, after))
            jobs.Label().request(db, _LABEL_WITHIN_SECONDS)


def relay(workspace: Workspace, fresh: Iterable[Unparsed]) -> None:
    """At most once a message, since the assistant acts on what it hears."""
    if not workspace.nlu.relays:
        return
    for message in sorted(filter(replying.is_addressed, fresh), key=lambda m: m.sent_at):
        if replies.claim(workspace.db, message) and (said := _ask(workspace, message)):
            replying.post_reply(workspace.db, message, Notice("\n\n".join(said)))


def _ask(workspace: Workspace, message: Unparsed) -> list[str]:
    origin = slack_origin(message.channel or "", message.ts or "")
    sender = f"{message.user}_{message.channel}"
    try:
        return workspace.nlu.reply(sender, message.text, origin)
    except NLUUnavailable as error:
        logger.warning("No reply to %s: %s", origin, error)
        return ["The assistant did not answer. Please try again."]
