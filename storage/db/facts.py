"""Single values that must survive a restart, such as how far a log has been read."""

import json
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from storage.db import Database

T = TypeVar("T")


@dataclass(frozen=True)
class Fact(Generic[T]):
    """Each is declared in the module that owns it. The value is stored as JSON."""

    name: str
    default: T

    def get(self, db: Database) -> T:
        stored = db.value("SELECT value FROM facts WHERE name = ?", [self.name])
        return self.default if stored is None else json.loads(stored)

    def put(self, db: Database, value: T) -> None:
        db.write("INSERT OR REPLACE INTO facts VALUES (?, ?)", [self.name, json.dumps(value)])

    def remove(self, db: Database) -> None:
        db.write("DELETE FROM facts WHERE name = ?", [self.name])

    def of(self, subject: str) -> "Fact[T]":
        """The same fact, kept for each subject."""
        return replace(self, name=self.name + subject)
