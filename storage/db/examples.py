"""The training files as last read, the intents on offer, and those that people renamed."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from labeling.errors import InputError
from labeling.examples import Example
from labeling.text import words
from storage.db import Database, intent_changes
from storage.db.intent_changes import Change
from storage.db.values import as_list, dump_entities, key_of, load_example

_OUT_OF_SCOPE = ("outofscope", "oos")


def last_read(db: Database) -> list[Example]:
    """As the files have them, whatever intents the maintainers have changed since."""
    rows = db.rows(
        """SELECT text, coalesce(intent_in_files, intent) AS intent, entities, 1 AS read
        FROM examples ORDER BY rowid"""
    )
    return [load_example(row) for row in rows]


def in_files(db: Database, key: str) -> list[Example]:
    """Under the intents' present names. More than one where the files hold a text twice."""
    rows = db.rows("SELECT *, 1 AS read FROM examples WHERE key = ? ORDER BY rowid", [key])
    return [load_example(row) for row in rows]


def keys_of(db: Database, intent: str) -> list[str]:
    return db.column("SELECT key FROM examples WHERE intent = ?", [intent])


def replace(
    db: Database, examples: Sequence[Example], heirs: Mapping[str, str] | None = None
) -> None:
    """A rename or merge that the files lack is stored as if people had made it there.

    `heirs` are new names that are known otherwise, for intents that kept none of their texts.
    """
    with db.transaction():
        pending = intent_changes.pending(intent_changes.history(db))
        rows = [_row(example, pending) for example in examples]
        _follow_renames(db, ((key, intent) for key, _, intent, *_ in rows), heirs or {})
        db.write("DELETE FROM examples")
        db.write_many("INSERT INTO examples VALUES (?, ?, ?, ?, ?, ?)", rows)
        db.write(
            """UPDATE suggestions SET waiting = 0
            WHERE text_id IN (SELECT t.id FROM examples JOIN texts t USING (key))"""
        )


def _row(example: Example, pending: Sequence[Change]) -> tuple[str, str, str, str, str, bool]:
    key, intent, is_deleted = key_of(example.text), example.intent, False
    for change in pending:
        intent = change.intent_of(key, intent)
        if change.kind == "delete" and change.stands and intent == change.old:
            is_deleted |= key in change.keys
    return key, example.text, intent, dump_entities(example.entities), example.intent, is_deleted


def leave_intents_to_the_files(db: Database) -> None:
    """Once autolf has written an intent's lines, the files say whether it exists."""
    with db.transaction():
        db.write(
            """DELETE FROM new_intents WHERE name IN (SELECT intent FROM examples)
            AND name IN (SELECT intent FROM recorded_decisions WHERE written)"""
        )
        # A rollback may take an intent's last lines, and their release needs the intent.
        for intent, maintainer in db.rows(
            """SELECT intent, maintainer FROM recorded_decisions
            WHERE held AND NOT undone AND intent NOT NULL"""
        ):
            add_intent(db, intent, maintainer)


def intents(db: Database) -> list[str]:
    """The intents that a message can be approved under."""
    return db.column(
        "SELECT intent FROM examples WHERE NOT is_deleted UNION SELECT name FROM new_intents"
    )


def short(db: Database, longest: int) -> list[tuple[str, str]]:
    """The short texts of the files and of the standing approvals, each with its intent."""
    rows = db.rows(
        """SELECT text, intent FROM examples WHERE length(text) <= :longest
        UNION SELECT text, intent FROM recorded_decisions
        WHERE action = 'approve' AND NOT undone AND NOT held AND length(text) <= :longest""",
        {"longest": longest},
    )
    return [(row["text"], row["intent"]) for row in rows]


def may_hold(db: Database, word: str) -> list[str]:
    """Examples with these ASCII letters, and all with other letters, which LIKE cannot compare."""
    found = "(text LIKE :it OR length(text) < length(CAST(text AS BLOB)))"
    return db.column(
        f"""SELECT text FROM examples WHERE {found}
        UNION SELECT text FROM decisions WHERE action = 'approve' AND {found}""",
        {"it": f"%{word}%"},
    )


def has_intent(db: Database, name: str) -> bool:
    sql = """SELECT EXISTS (SELECT 1 FROM examples WHERE intent = :it AND NOT is_deleted)
        OR :it IN (SELECT name FROM new_intents)"""
    return bool(db.value(sql, {"it": name}))


def out_of_scope_intent(db: Database) -> str | None:
    """The project's own intent for what fits no other, if it has one."""
    return next(filter(is_out_of_scope, intents(db)), None)


def is_out_of_scope(intent: str) -> bool:
    return "".join(words(intent.replace("_", " "))) in _OUT_OF_SCOPE


def add_intent(db: Database, name: str, maintainer: str) -> None:
    """Raises `InputError` for a name that a rename or a merge gave up."""
    with db.transaction():
        if not has_intent(db, name):
            # The decisions that were made under it would go over to the new intent.
            if successor := intent_changes.successor(db, name):
                raise InputError(
                    f"{name} is a former name of {successor}. Choose that, or another."
                )
            _forget_rename(db, name)
            sql = "INSERT OR IGNORE INTO new_intents VALUES (?, ?, ?)"
            db.write(sql, [name, maintainer, time.time()])


def retire_intent(db: Database, name: str, heir: str | None, *, is_merged: bool) -> None:
    """What names it leads to the heir, from the next `replace` on."""
    with db.transaction():
        if heir and not is_merged:
            db.write("UPDATE OR IGNORE new_intents SET name = ? WHERE name = ?", [heir, name])
            _forget_rename(db, heir)
        db.write("DELETE FROM new_intents WHERE name = ?", [name])
        sql = "INSERT OR REPLACE INTO vanished_intents VALUES (?, '[]', ?, ?)"
        db.write(sql, [name, heir, is_merged])


@dataclass
class _Vanished:
    keys: set[str]
    heir: str | None = None
    is_merged: bool = False


def _follow_renames(
    db: Database, lines: Iterable[tuple[str, str]], known_heirs: Mapping[str, str]
) -> None:
    """Call it with each line's (key, intent) before these replace the examples as last read.

    Nothing that names a renamed or merged intent is rewritten: the new name is laid over it for as
    long as the files lack the old one.
    """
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
    for name, gone in vanished.items():
        if gone.heir is None and name in known_heirs:
            gone.heir, gone.is_merged = known_heirs[name], False
    _store_renames(db, vanished, present)


def _forget_rename(db: Database, name: str) -> None:
    """The name is in use again."""
    with db.transaction():
        db.write("DELETE FROM vanished_intents WHERE name = ?", [name])
        db.write("DELETE FROM renamed_intents WHERE old = ?", [name])


def renamed_intents(db: Database) -> dict[str, str]:
    """By its old name, what each renamed intent is called now."""
    return {row["old"]: row["new"] for row in db.rows("SELECT * FROM renamed_intents")}


def all_names(db: Database, intent: str) -> list[str]:
    """Its own, and those of the intents that were renamed to it or merged into it."""
    return [intent, *db.column("SELECT old FROM renamed_intents WHERE new = ?", [intent])]


def _store_renames(db: Database, vanished: Mapping[str, _Vanished], present: set[str]) -> None:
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
