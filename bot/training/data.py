"""Reading the training files, and carrying the maintainers' decisions into them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot import jobs
from bot.nlu.interface import Writing
from bot.slack import notices
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from storage.db import (
    Database,
    answers,
    decisions,
    erased_approvals,
    examples,
    training_data,
)
from storage.db.decisions import RecordedDecision
from storage.db.facts import Fact
from storage.db.training_data import Entry
from storage.db.values import key_of
from storage.formats.faq import renamed_entries

TRAINING_FILES = "training files"
"""Stands as the maintainer where the files could not take an approval."""

MISSING_LINES = Fact[list[int]]("missing_lines", [])
"""The approvals that the last retraining found missing from the files."""
_ERASED_LINES_SEEN = Fact[int]("erased_lines_seen", 0)


@dataclass(frozen=True)
class Training:
    files: TrainingData
    """As read, less the lines of erased messages."""
    data: TrainingData
    """What they would hold with every decision carried out."""
    entries: Mapping[str, Entry]
    erased: Sequence[Example] = ()
    """Lines that autolf wrote for messages that have been erased, and the files still have."""

    @property
    def missing(self) -> list[RecordedDecision]:
        """Approvals whose lines autolf wrote, and the files no longer have."""
        return [approval for entry in self.entries.values() for approval in entry.missing]

    def with_lines_that_wait(self, ready: Sequence[Example]) -> list[Example]:
        """A line whose move is not among the `ready` examples stays where the files have it."""
        waiting = {key_of(e.text) for e in self.data.examples} - {key_of(e.text) for e in ready}
        return [*ready, *(e for e in self.files.examples if key_of(e.text) in waiting)]


def read_training(workspace: Workspace) -> Training:
    """Read the files again, since people edit them. No decision changes."""
    db = workspace.db
    # Else an older reading could be stored over a newer one.
    with workspace.lock("training"):
        files, erased = _without_erased_lines(workspace, workspace.nlu.read_project())
        if examples.last_read(db) != list(files.examples):
            heirs = renamed_entries(answers.last_read(db), files.answers)
            examples.replace(db, files.examples, heirs)
        answers.follow_files(db, files, TRAINING_FILES)
        entries = training_data.entries(db)
    laid_over = tuple(example for entry in entries.values() for example in entry.examples)
    return Training(files, replace(files, examples=laid_over), entries, erased)


def _without_erased_lines(
    workspace: Workspace, files: TrainingData
) -> tuple[TrainingData, list[Example]]:
    """A stash or another branch may bring such lines back, and then they are taken out again."""
    db, nlu = workspace.db, workspace.nlu
    keys = erased_approvals.erased_lines(db) if nlu.writes_files else set()
    erased = [example for example in files.examples if keys and key_of(example.text) in keys]
    if len(erased) != (seen := _ERASED_LINES_SEEN.get(db)):
        with db.transaction():
            _ERASED_LINES_SEEN.put(db, len(erased))
            if len(erased) > seen:
                jobs.Forget().request(db)
    gone = set(erased)
    return replace(files, examples=tuple(e for e in files.examples if e not in gone)), erased


def latest_readable(workspace: Workspace) -> TrainingData:
    """While the files are broken, the examples as they were last read."""
    try:
        return read_training(workspace).data
    except (InputError, OSError):
        entries = training_data.entries(workspace.db).values()
        return TrainingData(tuple(example for entry in entries for example in entry.examples))


def write_training(
    workspace: Workspace, training: Training, wanted: Sequence[Example], report: str
) -> Writing:
    """Make the files, as `training` read them, hold these examples."""
    db = workspace.db
    training_data.note_proposed(db, training.entries, wanted)
    # A line that is erased from here on is known to be autolf's, and is taken out again.
    erased = erased_approvals.approvals_just_erased(db)
    writing = workspace.nlu.write([e for e in wanted if key_of(e.text) not in erased], report)
    files = read_training(workspace).files.examples
    reasons = {key_of(example.text): reason for example, reason in writing.skipped}
    left_out = reasons.keys() - {key_of(example.text) for example in files}
    refused = [a for a in decisions.approvals(db) if a.text_key in left_out and not a.undone]
    with db.transaction():
        training_data.note_written(db, training.entries, files)
        examples.leave_intents_to_the_files(db)
        for approval in refused:
            _take_back(db, approval)
        for maintainer in {approval.maintainer for approval in refused}:
            lines = [
                f"“{a.text}” ({a.intent}): {reasons[a.text_key]}"
                for a in refused
                if a.maintainer == maintainer
            ]
            # Users' text goes to no channel.
            text = "\n".join(["These approvals cannot go into the training files:", *lines])
            notices.tell(workspace, text, to=maintainer)
    return writing


def _take_back(db: Database, approval: RecordedDecision) -> None:
    decisions.undo(db, [approval.id], TRAINING_FILES)
    # Otherwise it would come up for review again.
    rejection = replace(approval, action=decisions.REJECT, intent=None, read=False)
    decisions.record(db, [rejection], TRAINING_FILES)
