"""Have the NLU parse the messages that were logged, and reply to those that await it."""

import time

from bot.answering import replying
from bot.jobs.isolation import each_that_works
from bot.jobs.relay import relay
from bot.slack.courier import REPLY_WITHIN_SECONDS
from bot.workspace import Workspace
from labeling.progress import track
from storage.db import Database, facts, job_queue, predictions, replies

_BATCH = 200
_LABEL_WITHIN_SECONDS = 5


def run(workspace: Workspace) -> str:
    db = workspace.db
    parsed = 0
    batches = iter(lambda: _next_batch(db), [])
    total = -(-predictions.count_unparsed(db) // _BATCH)
    for batch in track(batches, "Parsing", total):
        results = each_that_works(workspace, batch, workspace.nlu.parse)
        drafts = replying.draft(workspace, results)
        with db.transaction():
            fresh = [m for m, _ in predictions.record(db, results, workspace.config.threshold)]
            for message in filter(drafts.get, fresh):
                replying.send(db, message, drafts[message])
            job_queue.request(db, "label", delay=_LABEL_WITHIN_SECONDS)
        relay(workspace, fresh)
        parsed += len(fresh)
    _parse_waiting_again(workspace)
    return f"{parsed:,} parsed"


def _next_batch(db: Database) -> list[predictions.Unparsed]:
    """Somebody who has just asked goes before any backlog."""
    asking = replies.asking(db, time.time() - REPLY_WITHIN_SECONDS, _BATCH)
    return asking or predictions.unparsed(db, _BATCH)


def _parse_waiting_again(workspace: Workspace) -> None:
    """What a new model understands need not be reviewed. New messages come first."""
    db = workspace.db
    model, after = facts.get(db, "parse_again") or (None, 0)
    while model and not predictions.unparsed(db, 1):
        batch = predictions.outdated(db, model, after, _BATCH)
        results = each_that_works(workspace, batch, workspace.nlu.parse)
        model, after = (model, batch[-1].text_id) if batch else (None, 0)
        with db.transaction():
            predictions.keep(db, results)
            facts.put(db, "parse_again", [model, after])
            job_queue.request(db, "label", delay=_LABEL_WITHIN_SECONDS)
