"""The training data: the training files, with the maintainers' decisions laid over them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.slack import notices
from bot.slack.blocks.kit import count
from bot.workspace import Workspace
from labeling.examples import Example, TrainingData
from labeling.gate import renamed_intents
from storage.db import Database, answers, decisions, examples, facts
from storage.db.decisions import MOVE, REMOVE, Verdict
from storage.db.values import key_of

EDITED_BY_HAND = "training files"
"""Stands as the maintainer where a decision was taken back by an edit of the files."""
_DELETED = (
    "{lines} left the training files, so autolf will not write them again. If that was a slip, "
    "such as a git stash, put them back in the files."
)


@dataclass(frozen=True)
class Training:
    files: TrainingData
    """As read."""
    data: TrainingData
    """What they would hold with every decision carried out."""

    def with_lines_that_wait(self, ready: Sequence[Example]) -> list[Example]:
        """A line whose move is not among the `ready` examples stays where the files have it."""
        waiting = {key_of(e.text) for e in self.data.examples} - {key_of(e.text) for e in ready}
        return [*ready, *(e for e in self.files.examples if key_of(e.text) in waiting)]


def read_training(workspace: Workspace) -> Training:
    """Read the files again, since people edit them, and let decisions follow their edits."""
    db = workspace.db
    # Else a job that read the files before a deployment could take its lines for deleted.
    with workspace.lock("training"):
        files = workspace.nlu.read_project()
        earlier = examples.last_read(db)
        in_files = {key_of(example.text): example for example in files.examples}
        with db.transaction():
            names = renamed_intents(earlier, files.examples)
            if deleted := _follow_approvals(db, in_files, names):
                notices.tell(workspace, _DELETED.format(lines=count(deleted, "approved line")))
            answers.follow_renames(db, names)
            _follow_corrections(db, files.examples, names)
            if earlier != list(files.examples):
                examples.replace(db, files.examples)
                # A rollback may take an intent's last lines, and their release needs the intent.
                for held in (a for a in decisions.approvals(db) if a.held and not a.undone):
                    examples.add_intent(db, held.example.intent, held.maintainer)
    laid_over = _with_corrections(db, _with_approvals(db, files.examples))
    return Training(files, replace(files, examples=tuple(laid_over)))


def write_training(workspace: Workspace, wanted: Sequence[Example], report: str) -> str:
    """Make the files, as last read, hold these examples. Returns what was done, for maintainers."""
    db = workspace.db
    writing = workspace.nlu.write(wanted, report)
    # Reading also notes which lines now stand in the files, and which are gone.
    in_files = {key_of(example.text) for example in read_training(workspace).files.examples}
    reasons = {key_of(example.text): reason for example, reason in writing.skipped}
    left_out = reasons.keys() - in_files
    refused = [a for a in decisions.approvals(db) if a.text_key in left_out and not a.undone]
    unseen = {key_of(example.text) for example in wanted} - in_files - left_out
    with db.transaction():
        # A pull request may be merged after one of its approvals was taken back.
        facts.put(db, "proposed", [a.id for a in decisions.approvals(db) if a.text_key in unseen])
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
    return writing.detail


def _take_back(db: Database, approval: Verdict) -> None:
    decisions.undo(db, [approval.id], EDITED_BY_HAND)
    # Otherwise it would come up for review again.
    rejection = replace(approval, action=decisions.REJECT, intent=None, read=False)
    decisions.record(db, [rejection], EDITED_BY_HAND)


def _follow_approvals(db: Database, in_files: dict[str, Example], names: dict[str, str]) -> int:
    """Returns how many were taken back because people deleted their lines."""
    proposed = set(facts.get(db, "proposed", []))
    arrived, deleted = set(), 0
    for approval in decisions.approvals(db):
        line = in_files.get(approval.text_key)
        stands = not (approval.undone or approval.held)
        if approval.written and line is None:
            decisions.set_fate(db, [approval.id], written=False)
            if stands:
                _take_back(db, approval)
                deleted += 1
        elif line is not None and stands:
            if (approval.written, approval.intent) != (True, line.intent):
                decisions.set_fate(db, [approval.id], written=True, intent=line.intent)
        elif approval.intent in names:
            decisions.set_fate(db, [approval.id], intent=names[approval.intent])
        elif line is not None and (approval.written or approval.id in proposed):
            # A withdrawn line that people have put under another intent is theirs, and stays.
            decisions.set_fate(db, [approval.id], written=line.intent == approval.intent)
        if line is not None:
            arrived.add(approval.id)
    if proposed & arrived:
        facts.put(db, "proposed", sorted(proposed - arrived))
    return deleted


def _corrections(db: Database) -> list[Verdict]:
    return [v for v in decisions.of_kind(db, "example") if v.action in (MOVE, REMOVE)]


def _follow_corrections(db: Database, in_files: Sequence[Example], names: dict[str, str]) -> None:
    """Note which moves and removals the files show, so that each is made, or unmade, once."""
    approved = {approval.text_key for approval in decisions.approvals(db) if not approval.written}
    intents_of: dict[str, set[str | None]] = {}
    for example in in_files:
        intents_of.setdefault(key_of(example.text), set()).add(example.intent)
    for correction in _corrections(db):
        now = intents_of.get(correction.subject, {None})
        if correction.intent in names:
            decisions.set_fate(db, [correction.id], intent=names[correction.intent])
        if correction.undone and correction.written and correction.suggested in now:
            decisions.set_fate(db, [correction.id], written=False)
        elif not (correction.undone or correction.written or correction.subject in approved):
            decisions.set_fate(db, [correction.id], written=now == {correction.intent})


def _with_approvals(db: Database, in_files: Sequence[Example]) -> list[Example]:
    approvals = decisions.approvals(db)
    standing = {a.text_key: a for a in approvals if not (a.undone or a.held)}
    withdrawn = {a.text_key for a in approvals if a.written} - standing.keys()
    kept = [(key, e) for e in in_files if (key := key_of(e.text)) not in withdrawn]
    present = {key for key, _ in kept}
    # An approval whose intent is gone waits until the intent comes back.
    offered = set(examples.intents(db))
    return [
        *(replace(e, read=standing[key].read) if key in standing else e for key, e in kept),
        *(a.example for key, a in standing.items() if key not in present and a.intent in offered),
    ]


def _with_corrections(db: Database, current: list[Example]) -> list[Example]:
    corrected: dict[str, Example | None] = {}
    for correction in _corrections(db):
        if correction.undone and correction.written:
            corrected[correction.subject] = replace(
                correction.example, intent=correction.suggested or ""
            )
        elif not (correction.undone or correction.written):
            corrected[correction.subject] = correction.example if correction.intent else None
    if not corrected:
        return current
    keys = [key_of(example.text) for example in current]
    untouched = [e for key, e in zip(keys, current, strict=True) if key not in corrected]
    restored = {
        c.subject for c in _corrections(db) if c.undone and c.written and c.action == REMOVE
    }
    return untouched + [e for key, e in corrected.items() if e and (key in restored or key in keys)]
