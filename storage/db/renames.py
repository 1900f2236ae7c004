"""Intents that people renamed or merged in the training files.

Nothing that names the old intent is rewritten: the new name is laid over it for as long as the
files lack the old one.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from storage.db import Database
from storage.db.values import as_list


@dataclass
class _Vanished:
    keys: set[str]
    heir: str | None = None
    is_merged: bool = False


def follow(db: Database, lines: Iterable[tuple[str, str]]) -> None:
    """Call it with each line's (key, intent) before these replace the examples as last read."""
    intent_of, present = {}, set(db.column("SELECT name FROM new_intents"))
    for key, intent in lines:
        intent_of[key] = intent
        present.add(intent)
    earlier: defaultdict[str, _Vanished] = defaultdict(lambda: _Vanished(set()))
    for name, keys, heir, is_merged in db.rows("SELECT * FROM vanished_intents"):
        earlier[name] = _Vanished(set(json.loads(keys)), heir, is_merged)
    for key, intent in db.rows("SELECT key, intent FROM examples"):
        earlier[intent].keys.add(key)

    vanished = {name: gone for name, gone in earlier.items() if name not in present}
    orphans = [gone for gone in vanished.values() if gone.heir is None and gone.keys]
    for gone in orphans:
        [(gone.heir, _)] = Counter(map(intent_of.get, sorted(gone.keys))).most_common(1)
    heirs = Counter(gone.heir for gone in orphans)
    for gone in orphans:
        had_others = gone.heir in earlier and not earlier[gone.heir or ""].keys & gone.keys
        gone.is_merged = heirs[gone.heir] > 1 or had_others
    _store(db, vanished, present)


def forget(db: Database, name: str) -> None:
    """The name is in use again."""
    with db.transaction():
        db.write("DELETE FROM vanished_intents WHERE name = ?", [name])
        db.write("DELETE FROM renamed_intents WHERE old = ?", [name])


def current_names(db: Database) -> dict[str, str]:
    """By its old name, what each renamed intent is called now."""
    return {row["old"]: row["new"] for row in db.rows("SELECT * FROM renamed_intents")}


def _store(db: Database, vanished: Mapping[str, _Vanished], present: set[str]) -> None:
    renamed = []
    for old in vanished:
        name, chain = old, {}
        while name in vanished and name not in chain:
            chain[name] = vanished[name].is_merged
            name = vanished[name].heir or ""
        if name in present:
            renamed.append((old, name, any(chain.values())))
    with db.transaction():
        db.write("DELETE FROM vanished_intents")
        db.write("DELETE FROM renamed_intents")
        db.write_many(
            "INSERT INTO vanished_intents VALUES (?, ?, ?, ?)",
            ((name, as_list(v.keys), v.heir, v.is_merged) for name, v in vanished.items()),
        )
        db.write_many("INSERT INTO renamed_intents VALUES (?, ?, ?)", renamed)
