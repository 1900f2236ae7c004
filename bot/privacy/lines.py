"""Taking erased messages' lines out of the training files, and naming those that people wrote."""

from collections.abc import Sequence

from bot.slack import kit, notices
from bot.training import deploy
from bot.training.data import Training, read_training, write_training
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.examples import Example
from storage.db import erased_approvals
from storage.db.facts import Fact

LAST_REMOVAL = Fact[str]("last_removal", "")
"""What the last sweep did about the lines, or why it could not."""

_LINES_A_MESSAGE = 10
_NOT_YET = "Lines of erased messages may still be in the training files. autolf will try again: "
_REASON = "Take out the examples whose messages were erased."
_DEALT_WITH = Fact[int]("erased_lines_dealt_with", 0)
"""How many lines had been erased when the pull request was last written."""


def take_out(workspace: Workspace) -> None:
    """A failure is told once. `is_behind` then has it tried again."""
    db = workspace.db
    if not (workspace.nlu.writes_files and (erased := erased_approvals.erased_lines(db))):
        LAST_REMOVAL.remove(db)
        return
    try:
        with workspace.lock(deploy.LOCK):
            outcome = _take_out(workspace, read_training(workspace), len(erased))
    except (InputError, OSError) as error:
        outcome = _NOT_YET + str(error)
    with db.transaction():
        if outcome and not (is_behind(workspace) and outcome.startswith(_NOT_YET)):
            # The cause may quote a line, so it goes to no channel.
            for maintainer in workspace.config.slack.maintainers:
                notices.tell(workspace, outcome, to=maintainer)
        LAST_REMOVAL.put(db, outcome)


def is_behind(workspace: Workspace) -> bool:
    return LAST_REMOVAL.get(workspace.db).startswith(_NOT_YET)


def _take_out(workspace: Workspace, training: Training, erased: int) -> str:
    if workspace.nlu.opens_pull_requests:
        return _propose(workspace, training, erased)
    if not training.erased:
        return ""
    workspace.nlu.remove(training.erased)
    read_training(workspace)
    return (
        f"Erasing took {kit.count(len(training.erased), 'line')} out of the "
        "training files. Commit that change; git's history keeps what was committed before."
    )


def _propose(workspace: Workspace, training: Training, erased: int) -> str:
    """The pull request keeps what else it proposed, and gains no approval that waits."""
    if _DEALT_WITH.get(workspace.db) == erased:
        return ""
    wanted = [
        example
        for entry in training.entries.values()
        for example in (entry.examples if all(d.proposed for d in entry.due) else entry.in_files)
    ]
    writing = write_training(workspace, training, wanted, _REASON)
    if writing.has_failed:
        raise InputError(writing.detail)
    _DEALT_WITH.put(workspace.db, erased)
    return f"Messages were erased, so the pull request no longer adds them. {writing.detail}"


def report(workspace: Workspace, lines: Sequence[Example]) -> None:
    """The lines are in the files already; still, they go to no channel."""
    text = (
        f"Erased messages left {kit.count(len(lines), 'line')} in the training files, which autolf "
        "did not write. Remove from the files what should not stay."
    )
    for some in batched(lines, _LINES_A_MESSAGE):
        blocks = [kit.section(text), *(kit.section(f"{e.intent}: {e.text}") for e in some)]
        for maintainer in workspace.config.slack.maintainers:
            notices.tell(workspace, notices.Notice(text, blocks), to=maintainer)
