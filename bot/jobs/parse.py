"""Have the NLU parse the messages that were logged."""

from bot.jobs.isolation import each_that_works
from bot.workspace import Workspace
from labeling.progress import track
from storage.db import facts, jobs, predictions

_BATCH = 200
_LABEL_WITHIN_SECONDS = 5


def run(workspace: Workspace) -> str:
    db = workspace.db
    parsed = 0
    batches = iter(lambda: predictions.unparsed(db, _BATCH), [])
    total = -(-predictions.count_unparsed(db) // _BATCH)
    for batch in track(batches, "Parsing", total):
        results = each_that_works(workspace, batch, workspace.nlu.parse)
        with db.transaction():
            parsed += len(predictions.record(db, results, workspace.config.threshold))
            jobs.request(db, "label", delay=_LABEL_WITHIN_SECONDS)
    _parse_waiting_again(workspace)
    return f"{parsed:,} parsed"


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
            jobs.request(db, "label", delay=_LABEL_WITHIN_SECONDS)
