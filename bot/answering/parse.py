"""Have the NLU parse the messages that were logged, and reply to those that await it."""

import logging
import time
from collections.abc import Iterable, Sequence

from bot import jobs
from bot.answering import replying
from bot.intake.small_talk import MereCourtesies
from bot.jobs.isolation import each_that_works
from bot.nlu.interface import NLUUnavailable
from bot.slack.kit import count
from bot.slack.notices import Notice
from bot.slack.outbox import REPLY_WITHIN_SECONDS
from bot.training.deploy import PARSE_AGAIN
from bot.workspace import Workspace
from labeling.examples import Prediction
from labeling.progress import track
from storage.db import Database, predictions, replies, search_index
from storage.db.messages import slack_origin
from storage.db.predictions import Unparsed

logger = logging.getLogger(__name__)

_BATCH = 200
_BACKLOG_BATCH = 1_000
_MOST_ASKED = 400
_LABEL_WITHIN_SECONDS = 5


def parse(workspace: Workspace, _: jobs.Parse) -> str:
    db, parsed = workspace.db, 0
    while batch := (asking := _asking(db)) or predictions.unparsed(db, _BATCH):
        if not asking and predictions.are_many_unparsed(db, jobs.Backlog.FIRST):
            parsed += _parse_the_first_of_many(workspace)
        else:
            parsed += _parse(workspace, batch)
            jobs.Label().request(db, _LABEL_WITHIN_SECONDS)
    _parse_waiting_again(workspace)
    if predictions.has_backlog(db):
        jobs.Backlog().request(db)
    else:
        while search_index.add_some(db) and not predictions.unparsed(db, 1):
            pass  # new messages come first
    return f"The bot read {count(parsed, 'new message')}." if parsed else ""


def _parse_the_first_of_many(workspace: Workspace) -> int:
    """The most asked and the newest, so that a first review and first topics come soon."""
    db = workspace.db
    parsed = _parse(workspace, predictions.bring_forward_most_asked(db, _MOST_ASKED))
    batches = range((jobs.Backlog.FIRST - parsed) // _BATCH)
    for _ in track(batches, "Reading the newest messages, in batches"):
        parsed += _parse(workspace, _next_batch(db))
    with db.transaction():
        predictions.leave_the_rest_as_backlog(db)
        _request_review_and_topics(db)
    return parsed


def parse_backlog(workspace: Workspace, _: jobs.Backlog) -> str:
    db, parsed = workspace.db, 0
    if not predictions.has_backlog(db):
        return ""
    batches = iter(lambda: predictions.backlog(db, _BACKLOG_BATCH), [])
    total = -(-predictions.count_unparsed(db) // _BACKLOG_BATCH)
    for batch in track(batches, "Reading older messages, in thousands", total):
        workspace.follow_encoder()
        parsed += _parse(workspace, batch)
        search_index.add_some(db)
        if 0 <= jobs.Backlog.FIRST + parsed - workspace.config.labeler.pool < len(batch):
            jobs.Label().request(db)  # its pool is full now
    for _indexed in search_index.catching_up(db):
        pass
    with db.transaction():
        predictions.close_backlog(db)
        _request_review_and_topics(db)
    return f"The bot read {count(parsed, 'older message')}."


def _request_review_and_topics(db: Database) -> None:
    jobs.Label().request(db)
    jobs.Discover().request(db)


def _next_batch(db: Database) -> list[Unparsed]:
    """Somebody who has just asked goes before all others."""
    return _asking(db) or predictions.unparsed(db, _BATCH)


def _asking(db: Database) -> list[Unparsed]:
    return replies.asking(db, time.time() - REPLY_WITHIN_SECONDS, _BATCH)


def _parse(workspace: Workspace, batch: Sequence[Unparsed]) -> int:
    """Returns how many were recorded."""

    def each_text_once(texts: Sequence[str]) -> list[Prediction]:
        distinct = list(dict.fromkeys(texts))
        said = dict(zip(distinct, workspace.nlu.parse(distinct), strict=True))
        return [said[text] for text in texts]

    if not batch:
        return 0
    db, results = workspace.db, each_that_works(workspace, batch, each_text_once)
    drafts = replying.prepare(workspace, results)
    with db.transaction():
        recorded = predictions.record(db, results, workspace.config.threshold, MereCourtesies(db))
        fresh = [message for message, _ in recorded]
        for message in filter(drafts.get, fresh):
            replying.send(workspace, message, drafts[message])
    relay(workspace, fresh)
    return len(fresh)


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
