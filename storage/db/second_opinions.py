"""Texts that one maintainer passed to another, and the answers."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from storage.db import Database
from storage.db.values import IN_LIST, as_list, present_name


@dataclass(frozen=True, slots=True)
class Opinion:
    id: int
    text_id: int
    asker: str
    adviser: str
    text: str
    note: str
    action: str | None
    """None where the adviser only commented, or has yet to answer."""
    intent: str | None
    comment: str
    answered_at: float | None


def ask(db: Database, text_id: int, text: str, asker: str, adviser: str, note: str) -> int:
    return db.insert(
        "second_opinions", text_id=text_id, text=text, asker=asker, adviser=adviser, note=note
    )


def answer(
    db: Database, opinion_id: int, action: str | None, intent: str | None, comment: str
) -> None:
    db.write(
        """UPDATE second_opinions SET action = ?, intent = ?, comment = ?, answered_at = ?
        WHERE id = ?""",
        [action, intent, comment, time.time(), opinion_id],
    )


def find(db: Database, opinion_id: int) -> Opinion | None:
    return next(iter(_select(db, "id = ?", opinion_id)), None)


def about(db: Database, text_ids: Sequence[int]) -> list[Opinion]:
    return _select(db, f"text_id {IN_LIST}", as_list(text_ids))


def _select(db: Database, condition: str, parameter: object) -> list[Opinion]:
    rows = db.rows(
        f"""SELECT id, text_id, asker, adviser, text, note, action, {present_name("intent")},
            comment, answered_at
        FROM second_opinions WHERE {condition} ORDER BY id""",
        [parameter],
    )
    return [Opinion(*row) for row in rows]
