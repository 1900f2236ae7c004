"""Single values that must survive a restart, such as how far a log has been read."""

import json
from typing import Any

from storage.db import Database


def get(db: Database, name: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM facts WHERE name = ?", [name])
    return default if stored is None else json.loads(stored)


def put(db: Database, name: str, value: Any) -> None:
    db.write("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, json.dumps(value)])


def remove(db: Database, name: str) -> None:
    db.write("DELETE FROM facts WHERE name = ?", [name])
