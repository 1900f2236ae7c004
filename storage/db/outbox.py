"""Calls to Slack that wait to be made. They are stored with the work that they report."""

import html
import json
import time
from collections.abc import Iterable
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
    reply_to: int | None
    """The logged message that it answers. Erasing that message erases the call."""
    card_of: int | None = None
    """The hand-over that it shows to the team. Erasing the question erases the call."""


def put(db: Database, method: str, *, reply_to: int | None = None, **arguments: Any) -> None:
    db.write(
        """INSERT INTO outbox (method, arguments, reply_to) SELECT :method, :arguments, :message
        WHERE :message IS NULL OR (SELECT text FROM messages WHERE id = :message) IS NOT NULL""",
        {"method": method, "arguments": json.dumps(arguments), "message": reply_to},
    )


def put_card(db: Database, handover_id: int, method: str, **arguments: Any) -> None:
    db.insert("outbox", method=method, arguments=json.dumps(arguments), card_of=handover_id)


def due(db: Database) -> list[Call]:
    rows = db.rows("SELECT * FROM outbox WHERE not_before <= ? ORDER BY id", [time.time()])
    return [
        Call(
            r["id"],
            r["method"],
            json.loads(r["arguments"]),
            r["attempts"],
            r["reply_to"],
            r["card_of"],
        )
        for r in rows
    ]


def hold(db: Database, call: Call, seconds: float) -> bool:
    """Keep it from being due for a while. False when it was erased meanwhile."""
    sql = "UPDATE outbox SET not_before = ? WHERE id = ?"
    return bool(db.write(sql, [time.time() + seconds, call.id]))


def postpone(db: Database, call: Call, seconds: float) -> None:
    db.write(
        "UPDATE outbox SET attempts = attempts + 1, not_before = ? WHERE id = ?",
        [time.time() + seconds, call.id],
    )


def asked_at(db: Database, call: Call) -> float:
    """When the message that it answers was sent."""
    return db.value("SELECT sent_at FROM messages WHERE id = ?", [call.reply_to])


def remove(db: Database, call: Call) -> None:
    db.write("DELETE FROM outbox WHERE id = ?", [call.id])


def strike_out(db: Database, texts: Iterable[str]) -> None:
    """Take erased texts out of what waits. A word or two could be the message's own."""
    long = [text for text in texts if len(text.split()) > 2]
    as_slack_has_them = [html.escape(text, quote=False) for text in long]
    db.write_many(
        "UPDATE outbox SET arguments = replace(arguments, :it, '…') WHERE instr(arguments, :it)",
        ({"it": json.dumps(text)[1:-1]} for text in [*long, *as_slack_has_them]),
    )


def replace_screens(db: Database, instead: dict[str, Any]) -> None:
    """Screens quote logged texts. Whoever waits for one gets this other view."""
    with db.transaction():
        db.write("DELETE FROM outbox WHERE method = 'views_publish'")
        db.write(
            """UPDATE outbox SET arguments = json_set(arguments, '$.view', json(?))
            WHERE method = 'views_update'""",
            [json.dumps(instead)],
        )


def count(db: Database) -> int:
    return db.value("SELECT count(*) FROM outbox")
