"""The training data: the training files as last read, with the decisions laid over them.

It is worked out afresh each time, so a file that changes back gives the same data again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile, takewhile

from labeling.examples import Example
from storage.db import Database, decisions, examples, intent_changes
from storage.db.decisions import APPROVE, MOVE, RecordedDecision
from storage.db.following import follow_changes
from storage.db.intent_changes import Change
from storage.db.values import IN_LIST, as_list, key_of, load_example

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
    changes: list[Change] = field(default_factory=list)
    """The renames and merges of an intent that it was under, oldest first."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What renamed and merged intents are called now."""

    @property
    def missing(self) -> list[RecordedDecision]:
        """Approvals whose line autolf wrote, and people have since taken out."""
        standing = [decision for decision in self.decided if decision.stands]
        is_gone = standing and not (self.in_files or self.examples) and standing[-1].intent
        return [decision for decision in standing if decision.written] if is_gone else []


def entries(db: Database) -> dict[str, Entry]:
    """By key: first in the order of the files, then of the approvals."""
    follow_changes(db)
    names, changes = examples.renamed_intents(db), intent_changes.history(db)
    found: defaultdict[str, Entry] = defaultdict(lambda: Entry(names=names))
    for example in examples.last_read(db):
        found[key_of(example.text)].in_files.append(example)
    for decision in decisions.select(db, _CHANGES, []):
        found[decision.text_key].decided.append(decision)
    for change in (change for change in changes if change.kind in ("rename", "merge")):
        for key in change.keys & found.keys():
            found[key].changes.append(change)
    intents, pending = set(examples.intents(db)), intent_changes.pending(changes)
    own = {d.id: d for d in decisions.of_kind(db, intent_changes.KIND)} if pending else {}
    for key, entry in found.items():
        lines = entry.in_files
        for change in pending:
            decision, earlier = own[change.decision_id], lines
            if any(change.intent_of(key, line.intent) != line.intent for line in lines):
                lines = [replace(e, intent=change.intent_of(key, e.intent)) for e in lines]
            # A pull request may have carried it into the files since it was proposed.
            may_be_written = change.stands and decision.proposed and change in entry.changes
            entry.due += [decision] * (lines is not earlier or may_be_written)
        _lay_over(entry, lines, intents)
    return dict(found)


def with_key(db: Database, key: str) -> list[Example]:
    """More than one where the files hold a text under several intents."""
    decided = decisions.select(db, f"text_key = ? AND {_CHANGES}", [key])
    entry = Entry(examples.in_files(db, key), decided)
    named = {decision.intent or "" for decision in decided}
    _lay_over(entry, entry.in_files, {name for name in named if examples.has_intent(db, name)})
    return entry.examples


def of_intent(db: Database, intent: str) -> dict[str, Example]:
    """Its examples by key, in the order of `entries`, without working out those of the others."""
    names = as_list(examples.all_names(db, intent))
    keys = db.column(
        f"""SELECT key FROM examples WHERE intent = ? UNION ALL SELECT text_key FROM decisions
        WHERE {_CHANGES} AND (intent {IN_LIST} OR action != 'approve' AND suggested {IN_LIST})
        UNION ALL SELECT text_key FROM decisions JOIN decision_states s ON decision_id = id
        WHERE s.intent {IN_LIST}""",
        [intent, names, names, names],
    )
    found, listed = {key: Entry() for key in keys}, [as_list(keys)]
    for row in db.rows(f"SELECT *, 1 AS read FROM examples WHERE key {IN_LIST}", listed):
        found[row["key"]].in_files.append(load_example(row))
    for decision in decisions.select(db, f"text_key {IN_LIST} AND {_CHANGES}", listed):
        found[decision.text_key].decided.append(decision)
    intents = set(examples.intents(db))
    for entry in found.values():
        _lay_over(entry, entry.in_files, intents)
    return {key: e for key, entry in found.items() for e in entry.examples if e.intent == intent}


def confirmed(db: Database, key: str) -> Example | None:
    return next(iter(with_key(db, key)), None)


def new_decisions(
    found: Mapping[str, Entry], old: Iterable[Example], new: Iterable[Example]
) -> list[int]:
    """The ids of the decisions that lead from the old examples to the new."""
    before, after = intents_by_key(old), intents_by_key(new)
    changed = [(entry, key) for key, entry in found.items() if before[key] != after[key]]
    ids = (each for entry, key in changed for each in _leading(entry, before[key], after[key]))
    return list(dict.fromkeys(ids))


def note_proposed(db: Database, found: Mapping[str, Entry], wanted: Iterable[Example]) -> None:
    """Call it before writing, so that autolf knows its own lines even after a kill."""
    due = [decision for entry in _agreeing(found, wanted) for decision in entry.due]
    decisions.set_state(db, [decision.id for decision in due if decision.stands], proposed=True)


def note_written(db: Database, found: Mapping[str, Entry], files: Iterable[Example]) -> None:
    """`found` is from before the writing, and `files` from after it."""
    settled = [entry for entry in _agreeing(found, files) if entry.due]
    written = [d.id for entry in settled for d in entry.due if d.stands]
    withdrawn = [(e, d) for e in settled for d in (*e.decided, *e.due) if not d.stands]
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
        follow_changes(db)


def intents_by_key(some: Iterable[Example]) -> defaultdict[str, set[str]]:
    intents = defaultdict(set)
    for example in some:
        intents[key_of(example.text)].add(example.intent)
    return intents


def _agreeing(found: Mapping[str, Entry], some: Iterable[Example]) -> list[Entry]:
    intents = intents_by_key(some)
    return [entry for key, entry in found.items() if _intents(entry.examples) == intents[key]]


def _leading(entry: Entry, before: set[str], after: set[str]) -> list[int]:
    """A new name for its intent does not make the decisions on a text new."""
    for change in (change for change in reversed(entry.changes) if not change.stands):
        before = {change.old if name in change.new else name for name in before}
    standing = (change for change in entry.changes if change.stands)
    since = [c.decision_id for c in dropwhile(lambda change: change.old not in before, standing)]
    before = {entry.names.get(name, name) for name in before}
    return since + [decision.id for decision in _made_since(entry, before) if before != after]


def _made_since(entry: Entry, intents: set[str]) -> Iterable[RecordedDecision]:
    """The standing decisions after the last that left the text under these intents."""
    latest_first = (decision for decision in reversed(entry.decided) if decision.stands)
    return takewhile(lambda decision: {decision.intent} - {None} != intents, latest_first)


def _lay_over(entry: Entry, lines: list[Example], intents: Collection[str]) -> None:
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
