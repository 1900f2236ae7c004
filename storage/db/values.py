"""How values that are not plain columns are stored."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from dataclasses import astuple

from labeling.examples import Entity, Example
from labeling.text import normalize

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes `as_list(values)`; a mark for each value would run into SQLite's limit."""


def monday_of(seconds: str) -> str:
    """SQL for the Monday, in UTC, of the week that holds this time."""
    return f"date({seconds}, 'unixepoch', 'weekday 0', '-6 days')"


def present_name(intent: str) -> str:
    """SQL for what this intent is called after any rename or merge."""
    return f"coalesce((SELECT new FROM renamed_intents WHERE old = {intent}), {intent})"


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def key_of(text: str) -> str:
    return hashlib.blake2b(normalize(text).encode(), digest_size=12).hexdigest()


def dump_entities(entities: Iterable[Entity]) -> str:
    return as_list(map(astuple, entities))


def load_entities(stored: str) -> tuple[Entity, ...]:
    return () if stored == "[]" else tuple(Entity(*fields) for fields in json.loads(stored))


def load_example(row: sqlite3.Row) -> Example:
    return Example(row["text"], row["intent"], load_entities(row["entities"]), bool(row["read"]))
