"""The maintainers' renames, merges, splits and deletions of intents, and the state of each."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from labeling.errors import InputError
from labeling.examples import Example
from storage.db import Database
from storage.db.values import as_list
from storage.formats.intent_edit import IntentEdit, Kind

KIND, ACTION = "intent", "change"
"""Of the decision that stands for a change."""


@dataclass(frozen=True)
class Change:
    batch: int
    kind: Kind
    old: str
    new: tuple[str, ...]
    keys: frozenset[str]
    """Of the examples that `old` had."""
    decision_id: int
    description: str
    maintainer: str
    at: float
    stands: bool
    held: bool
    is_pending: bool
    """The files may lack it though it stands, or show it though it does not."""

    @property
    def names(self) -> set[str]:
        return {self.old, *self.new}

    def intent_of(self, key: str, intent: str) -> str:
        """What a pending rename or merge makes of a line. A split moves lines by decisions."""
        if self.kind not in ("rename", "merge"):
            return intent
        if self.stands:
            return self.new[0] if intent == self.old else intent
        came_from_old = intent == self.new[0] and (self.kind == "rename" or key in self.keys)
        return self.old if came_from_old else intent


def add(
    db: Database,
    batch: int,
    kind: Kind,
    old: str,
    new: Sequence[str],
    keys: Iterable[str],
    answer: str | None = None,
) -> None:
    lists = {"new": as_list(new), "keys": as_list(keys)}
    db.insert("intent_changes", batch=batch, kind=kind, old=old, answer=answer, **lists)


def history(db: Database) -> list[Change]:
    """Oldest first, with those undone or held."""
    changes, taken = [], set[str]()
    for row in db.rows("SELECT * FROM intent_changes ORDER BY batch DESC"):
        change = _load(db, row)
        # Lines under a name that a later change gave are not this one's to take back.
        if not change.stands and change.kind == "rename" and change.new[0] in taken:
            change = replace(change, is_pending=False)
        taken.update(change.new * change.stands)
        changes.append(change)
    return changes[::-1]


def pending(changes: Sequence[Change]) -> list[Change]:
    """In the order in which they take effect: what is withdrawn goes first, the latest first."""
    waiting = [change for change in changes if change.is_pending]
    return [*(c for c in reversed(waiting) if not c.stands), *(c for c in waiting if c.stands)]


def edits(db: Database) -> list[IntentEdit]:
    """What the training files have yet to show, in order."""
    return [
        IntentEdit(change.kind, change.old, new, change.batch, not change.stands)
        for change in pending(history(db))
        for new in change.new or [""]
    ]


def successor(db: Database, name: str) -> str | None:
    """The intent that goes on under another name since a change took this one away."""
    changes = (c for c in history(db) if c.stands and c.kind in ("rename", "merge"))
    is_given_up = any(change.old == name for change in changes)
    return (
        db.value("SELECT new FROM renamed_intents WHERE old = ?", [name]) if is_given_up else None
    )


def deleted(db: Database) -> set[str]:
    """The intents that maintainers deleted, and that have not come back."""
    names = {change.old for change in history(db) if change.stands and change.kind == "delete"}
    sql = "SELECT intent FROM examples WHERE NOT is_deleted UNION SELECT name FROM new_intents"
    return names and names - set(db.column(sql))


def still_telling(db: Database, tests: Sequence[Example]) -> list[Example]:
    """Test examples under today's names, less those of an intent that was deleted or split.

    Tests that name one of the parts have been brought up to date, and all of them count.
    """
    tests, gone = list(tests), deleted(db)
    for change in (change for change in history(db) if change.stands):
        if change.kind == "split" and not any(test.intent in change.new for test in tests):
            tests = [test for test in tests if test.intent != change.old]
        elif change.kind != "split" and successor(db, change.old):
            tests = [replace(test, intent=change.intent_of("", test.intent)) for test in tests]
    return [test for test in tests if test.intent not in gone]


def check_undoing(db: Database, decision_ids: Collection[int]) -> None:
    """Raises `InputError` if a later change, which is to stay, builds on one of these."""
    undone_names = set[str]()
    for change in (change for change in history(db) if change.stands):
        if change.decision_id in decision_ids:
            undone_names |= change.names
        elif change.names & undone_names:
            raise InputError(f"Undo the later change first: {change.description}.")


def _load(db: Database, row: sqlite3.Row) -> Change:
    states = db.rows(
        """SELECT kind, max(id) AS id, text, maintainer, at, held AND NOT undone AS held,
            NOT (undone OR held) AS stands, written, proposed
        FROM recorded_decisions WHERE batch = ? AND id NOT IN (SELECT taken_back FROM restorations)
        GROUP BY kind, undone, held, written, proposed""",
        [row["batch"]],
    )
    [own] = [state for state in states if state["kind"] == KIND]
    parts = [state for state in states if state["kind"] != KIND] or [own]
    # History can take single moves and removals back, and a rollback holds them.
    holds = any if row["kind"] == "split" else all
    stands = bool(own["stands"]) and holds(part["stands"] for part in parts)
    is_written = any(part["written"] for part in parts)
    return Change(
        row["batch"],
        row["kind"],
        row["old"],
        tuple(json.loads(row["new"])),
        frozenset(json.loads(row["keys"])),
        own["id"],
        own["text"],
        own["maintainer"],
        own["at"],
        stands=stands,
        held=any(part["held"] for part in parts),
        is_pending=not is_written if stands else is_written or any(p["proposed"] for p in parts),
    )
