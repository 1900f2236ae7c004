"""The traffic on which two models are compared, and the messages that they treat differently."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from storage.db import Database
from storage.db.values import key_of

Kind = Literal["gained", "lost", "changed", "question", "at_risk"]
NEITHER = ""

_RECENT_SECONDS = 28 * 24 * 3600
_RECENT_MESSAGES = 20_000


@dataclass(frozen=True, slots=True)
class Difference:
    text: str
    kind: Kind
    before: str | None
    after: str | None
    answer: str | None = None
    id: int = 0


def recent_traffic(db: Database, limit: int) -> dict[str, int]:
    """How often each text was asked lately. Keys are digests, so their order gives a sample."""
    rows = db.rows(
        """WITH latest AS (
            SELECT text_id, sent_at FROM messages WHERE text IS NOT NULL ORDER BY id DESC LIMIT ?)
        SELECT t.text, count(*) FROM latest JOIN texts t ON t.id = text_id
        WHERE problem IS NULL
            AND sent_at >= (SELECT min(max(sent_at), strftime('%s') + 0) FROM latest) - ?
        GROUP BY t.id ORDER BY t.key LIMIT ?""",
        [_RECENT_MESSAGES, _RECENT_SECONDS, limit],
    )
    return {row[0]: row[1] for row in rows}


def keep(db: Database, model: str, found: Iterable[Difference]) -> None:
    """A text that was erased meanwhile is left out."""
    db.write_many(
        """INSERT INTO differences (model, text_id, kind, old_intent, new_intent)
        SELECT ?, id, ?, ?, ? FROM texts WHERE key = ? AND asked > 0""",
        ((model, each.kind, each.before, each.after, key_of(each.text)) for each in found),
    )


def of_model(db: Database, model: str) -> list[Difference]:
    rows = db.rows(
        """SELECT text, kind, old_intent, new_intent, answer, d.id
        FROM differences d JOIN texts t ON t.id = text_id WHERE model = ? ORDER BY d.id""",
        [model],
    )
    return [Difference(*row) for row in rows]


def questions(db: Database, model: str) -> list[Difference]:
    return [each for each in of_model(db, model) if each.kind in ("question", "at_risk")]


def answer(db: Database, question_id: int, intent: str) -> None:
    db.write("UPDATE differences SET answer = ? WHERE id = ?", [intent, question_id])
