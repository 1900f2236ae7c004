"""Erasing messages that are deleted in Slack, or that have been kept for long enough."""

import time

from bot import jobs
from bot.labeler.state import LABELER_STATE
from bot.privacy import backups, lines, unlearning
from bot.slack.kit import count
from bot.slack.routes import Routes
from bot.workspace import Workspace
from labeling.atomic import remove_abandoned
from storage.db import erased_approvals, erasing, sweeping, vectors
from storage.db.erasing import Erased
from storage.db.messages import slack_origin

# Several deletions in a row make one sweep.
_WITHIN_SECONDS = 30
_CHUNK = 1_000


def register(routes: Routes) -> None:
    routes.on_deletion.append(_delete)


def after_erasing(workspace: Workspace, erased: Erased) -> None:
    """Call it in the erasing transaction, so that no crash comes between the two."""
    if not erased.is_nothing:
        jobs.Forget().request(workspace.db, _WITHIN_SECONDS)


def _delete(workspace: Workspace, channel: str, ts: str) -> None:
    with workspace.db.transaction():
        origin = slack_origin(channel, ts)
        after_erasing(workspace, erasing.delete_slack_message(workspace.db, origin, channel, ts))


def expire(workspace: Workspace, _: jobs.Expire) -> str:
    db = workspace.db
    logged_before = time.time() - workspace.config.privacy.keep_days * 86_400
    erasures = erasing.count_of_erasures(db)
    expired = sum(iter(lambda: erasing.expire(db, logged_before, _CHUNK), 0))
    if erasing.count_of_erasures(db) != erasures:
        jobs.Generate().request(db)
    erased_approvals.drop_copies_of_examples(db)
    if lines.is_behind(workspace):
        jobs.Forget().request(db)
    workspace.nlu.shed_erased_text()
    unlearning.look_after_models(workspace)
    backups.clean(workspace)
    # The labeler's encoder is the current one, and asking the encoder itself would load it.
    encoder = LABELER_STATE.get(db).get("encoder")
    if encoder:
        vectors.drop_unused(db, encoder)
    sweeping.wipe(db)
    remove_abandoned(workspace.state)
    return f"Erased {count(expired, 'old message')}."
