"""Calls to Slack that wait to be made. They are stored with the work that they report."""

import json
import time
from dataclasses import dataclass
from typing import Any

from storage.db import Database


@dataclass(frozen=True, slots=True)
class Call:
    id: int
    method: str
    """A method of Slack's `WebClient`, such as `chat_postMessage`."""
    arguments: dict[str, Any]
    attempts: int


def put(db: Database, method: str, **arguments: Any) -> None:
    db.insert("outbox", method=method, arguments=json.dumps(arguments))


def due(db: Database) -> list[Call]:
    rows = db.rows("SELECT * FROM outbox WHERE not_before <= ? ORDER BY id", [time.time()])
    return [Call(r["id"], r["method"], json.loads(r["arguments"]), r["attempts"]) for r in rows]


def postpone(db: Database, call: Call, seconds: float) -> None:
    db.write(
        "UPDATE outbox SET attempts = attempts + 1, not_before = ? WHERE id = ?",
        [time.time() + seconds, call.id],
    )


def remove(db: Database, call: Call) -> None:
    db.write("DELETE FROM outbox WHERE id = ?", [call.id])


def count(db: Database) -> int:
    return db.value("SELECT count(*) FROM outbox")
