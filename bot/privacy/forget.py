"""Remove what was made from erased text, and name the training lines that remain."""

from collections.abc import Sequence

from bot import jobs
from bot.jobs import LANES
from bot.labeler import fitting, rules
from bot.slack import kit, notices
from bot.training.data import latest_readable
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.examples import Example
from labeling.progress import track
from storage.db import chat, erasing, outbox, suggestions

_LINES_A_MESSAGE = 10


def forget(workspace: Workspace, job: jobs.Forget) -> str:
    db = workspace.db
    erased_examples = erasing.erased_examples(db)
    try:
        # First, since a retraining may keep the rest waiting for an hour.
        with workspace.lock(jobs.Generate.lane):
            fitting.shed_erased_text(workspace, regardless=job.at_any_cost)
        _outwait_running_jobs(workspace)
        outbox.drop_screens(db)
        # A failed training's log may quote its examples.
        (workspace.state / "rasa" / "train.log").unlink(missing_ok=True)
        _drop_choices_about_erased_words(workspace)
        with db.transaction():
            lines = erasing.settle_erased_examples(db, erased_examples)
            _report(workspace, lines)
            if chat.unjudged_dialogs(db):  # drafts that quoted it are made again without it
                jobs.Reports().request(db)
        workspace.nlu.shed_erased_text()
    finally:
        erasing.wipe(db, at_any_cost=job.at_any_cost)
    return f"swept; {kit.count(len(lines), 'training line')} reported"


def _drop_choices_about_erased_words(workspace: Workspace) -> None:
    """This reads the training files again. Erasing does not wait for broken ones to be mended."""
    db = workspace.db
    data = latest_readable(workspace)
    pool = suggestions.pool(db, workspace.config.labeler.pool)
    rules.forget_what_was_erased(db, data, [logged.text for logged in pool])


def _outwait_running_jobs(workspace: Workspace) -> None:
    """One that read the text before it was erased may yet write something made from it."""
    for lane in track(sorted(LANES.keys() - {jobs.Forget.lane}), "Waiting for running jobs"):
        with workspace.lock(lane):
            pass


def _report(workspace: Workspace, lines: Sequence[Example]) -> None:
    """The lines are in the files already; still, they go to no channel."""
    if not lines:
        return
    text = (
        f"Erased messages left {kit.count(len(lines), 'line')} in the training files. "
        "Remove from the files what should not stay."
    )
    for some in batched(lines, _LINES_A_MESSAGE):
        blocks = [kit.section(text), *(kit.section(f"{e.intent}: {e.text}") for e in some)]
        for maintainer in workspace.config.slack.maintainers:
            notices.tell(workspace, notices.Notice(text, blocks), to=maintainer)
