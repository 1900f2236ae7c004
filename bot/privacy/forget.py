"""The sweep after an erasure: removing all that was made from the erased text."""

from bot import jobs
from bot.jobs import LANES
from bot.labeler import fitting, rules
from bot.privacy import backups, lines, unlearning
from bot.slack.notices import Notice
from bot.training.data import latest_readable
from bot.training.masking import remember_vocabulary
from bot.workspace import Workspace
from labeling.progress import track
from storage.db import chat, erased_approvals, outbox, suggestions, sweeping

_OPEN_AGAIN = "A message was erased while this screen was on its way. Please open it again."


def forget(workspace: Workspace, job: jobs.Forget) -> str:
    db = workspace.db
    erased_examples = erased_approvals.erased_examples(db)
    backups.write_records(workspace)
    try:
        # First, since a retraining may keep the rest waiting for an hour.
        with workspace.lock(jobs.Generate.lane):
            fitting.shed_erased_text(workspace, regardless=job.at_any_cost)
        _outwait_running_jobs(workspace)
        outbox.replace_screens(db, Notice(_OPEN_AGAIN).as_modal())
        # A failed training's log may quote its examples.
        (workspace.state / "rasa" / "train.log").unlink(missing_ok=True)
        lines.take_out(workspace)
        _drop_choices_about_erased_words(workspace)
        with db.transaction():
            peoples = erased_approvals.settle_erased_examples(db, erased_examples)
            lines.report(workspace, peoples)
            if chat.unjudged_dialogs(db):  # drafts that quoted it are made again without it
                jobs.Reports().request(db)
        workspace.nlu.shed_erased_text()
        unlearning.look_after_models(workspace)
        if not job.at_any_cost:  # `purge` does it, to say which backups it failed on
            backups.clean(workspace)
    finally:
        sweeping.wipe(db, at_any_cost=job.at_any_cost)
    return "Removed what was made from erased messages."


def _drop_choices_about_erased_words(workspace: Workspace) -> None:
    """This reads the training files again. Erasing does not wait for broken ones to be mended."""
    db = workspace.db
    data = latest_readable(workspace)
    remember_vocabulary(db, data)
    pool = suggestions.pool(db, workspace.config.labeler.pool)
    rules.forget_what_was_erased(db, data, [logged.text for logged in pool])


def _outwait_running_jobs(workspace: Workspace) -> None:
    """One that read the text before it was erased may yet write something made from it."""
    for lane in track(sorted(LANES.keys() - {jobs.Forget.lane}), "Waiting for work under way"):
        with workspace.lock(lane):
            pass
