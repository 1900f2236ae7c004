"""The text of one message that a maintainer picked in Slack."""

from dataclasses import dataclass

from storage.db import Database
from storage.db.predictions import LoggedText


@dataclass(frozen=True, slots=True)
class Picked(LoggedText):
    key: str
    is_open: bool


def text_of(db: Database, origin: str) -> Picked | None:
    """None for a message that is not logged, or no longer."""
    row = db.row(
        """SELECT t.id, t.text, t.key, EXISTS (SELECT 1 FROM open_texts WHERE id = t.id)
        FROM messages m JOIN texts t ON t.id = m.text_id WHERE origin = :it OR twin = :it""",
        {"it": origin},
    )
    return Picked(*row) if row else None
