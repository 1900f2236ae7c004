"""The training data: the training files as last read, with the decisions laid over them.

It is worked out afresh each time, so a file that changes back gives the same data again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from labeling.examples import Example
from storage.db import Database, decisions, examples
from storage.db.decisions import APPROVE, MOVE, RecordedDecision
from storage.db.values import key_of

_CHANGES = "action IN ('approve', 'move', 'remove')"


@dataclass
class Entry:
    """One text in the training data."""

    in_files: list[Example] = field(default_factory=list)
    decided: list[RecordedDecision] = field(default_factory=list)
    """Its approvals, moves and removals, oldest first."""
    examples: list[Example] = field(default_factory=list)
    """What the files would hold with every decision carried out."""
    due: list[RecordedDecision] = field(default_factory=list)
    """The decisions that autolf has yet to carry into the files, or out of them."""

    @property
    def missing(self) -> list[RecordedDecision]:
        """Approvals whose line autolf wrote, and people have since taken out."""
        standing = [decision for decision in self.decided if decision.stands]
        is_gone = standing and not (self.in_files or self.examples) and standing[-1].intent
        return [decision for decision in standing if decision.written] if is_gone else []


def entries(db: Database) -> dict[str, Entry]:
    """By key: first in the order of the files, then of the approvals."""
    found: defaultdict[str, Entry] = defaultdict(Entry)
    for example in examples.last_read(db):
        found[key_of(example.text)].in_files.append(example)
    for decision in decisions.select(db, _CHANGES, []):
        found[decision.text_key].decided.append(decision)
    intents = set(examples.intents(db))
    for entry in found.values():
        _lay_over(entry, intents)
    return dict(found)


def with_key(db: Database, key: str) -> list[Example]:
    """More than one where the files hold a text under several intents."""
    decided = decisions.select(db, f"text_key = ? AND {_CHANGES}", [key])
    entry = Entry(examples.in_files(db, key), decided)
    named = {decision.intent or "" for decision in decided}
    _lay_over(entry, {intent for intent in named if examples.has_intent(db, intent)})
    return entry.examples


def confirmed(db: Database, key: str) -> Example | None:
    return next(iter(with_key(db, key)), None)


def new_decisions(
    found: Mapping[str, Entry], old: Iterable[Example], new: Iterable[Example]
) -> list[int]:
    """The ids of the decisions that lead from the old examples to the new."""
    before, after = intents_by_key(old), intents_by_key(new)
    return [
        decision.id
        for key, entry in found.items()
        if before[key] != after[key]
        for decision in _made_since(entry, before[key])
    ]


def note_proposed(db: Database, found: Mapping[str, Entry], wanted: Iterable[Example]) -> None:
    """Call it before writing, so that autolf knows its own lines even after a kill."""
    due = [decision for entry in _agreeing(found, wanted) for decision in entry.due]
    decisions.set_state(db, [decision.id for decision in due if decision.stands], proposed=True)


def note_written(db: Database, found: Mapping[str, Entry], files: Iterable[Example]) -> None:
    """`found` is from before the writing, and `files` from after it."""
    settled = [entry for entry in _agreeing(found, files) if entry.due]
    written = [d.id for entry in settled for d in entry.due if d.stands]
    withdrawn = [(entry, d) for entry in settled for d in entry.decided if not d.stands]
    # A stash or another branch may bring back what was withdrawn, and it must not count then.
    watched = [
        d.id
        for entry, d in withdrawn
        if (d.held or d.action == APPROVE) and not any(later.stands for later in entry.due)
    ]
    with db.transaction():
        decisions.set_state(db, written, written=True, proposed=False)
        decisions.set_state(db, [d.id for _, d in withdrawn], written=False, proposed=False)
        decisions.set_state(db, watched, proposed=True)


def intents_by_key(some: Iterable[Example]) -> defaultdict[str, set[str]]:
    intents = defaultdict(set)
    for example in some:
        intents[key_of(example.text)].add(example.intent)
    return intents


def _agreeing(found: Mapping[str, Entry], some: Iterable[Example]) -> list[Entry]:
    intents = intents_by_key(some)
    return [entry for key, entry in found.items() if _intents(entry.examples) == intents[key]]


def _made_since(entry: Entry, intents: set[str]) -> Iterable[RecordedDecision]:
    """The standing decisions after the last that left the text under these intents."""
    latest_first = (decision for decision in reversed(entry.decided) if decision.stands)
    return takewhile(lambda decision: {decision.intent} - {None} != intents, latest_first)


def _lay_over(entry: Entry, intents: Collection[str]) -> None:
    lines = entry.in_files
    for decision in reversed(entry.decided):
        if not decision.stands and (decision.written or decision.proposed):
            before, lines = lines, _without(decision, lines, entry.decided)
            entry.due += [decision] * (lines != before)
    for decision in (decision for decision in entry.decided if decision.stands):
        # Once it is written, the files say what became of it.
        is_due = not decision.written
        if decision.action == APPROVE and lines:
            lines = [replace(line, read=decision.read) for line in lines]
        elif decision.action == APPROVE:
            # An approval whose intent is gone waits until the intent comes back.
            is_due = is_due and decision.intent in intents
            lines = [decision.example] * is_due
        elif is_due and decision.suggested in _intents(lines):
            lines = [decision.example] * (decision.action == MOVE)
        else:
            is_due = is_due and decision.proposed
        entry.due += [decision] * is_due
    entry.examples = lines


def _without(
    decision: RecordedDecision, lines: list[Example], decided: Sequence[RecordedDecision]
) -> list[Example]:
    """The lines before this decision. One that people put under another intent is theirs."""
    if decision.action == APPROVE:
        ours = {decision.intent, *(move.intent for move in decided if move.action == MOVE)}
        return [line for line in lines if line.intent not in ours]
    shows_it = _intents(lines) == {decision.intent} - {None}
    return [replace(decision.example, intent=decision.suggested or "")] if shows_it else lines


def _intents(lines: Iterable[Example]) -> set[str]:
    return {line.intent for line in lines}
