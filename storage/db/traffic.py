"""Counts of the parsed messages that are kept ready for the report, and the deployments."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from labeling.examples import Prediction
from storage.db import Database
from storage.db.values import monday_of

_BANDS = 20


@dataclass(frozen=True, slots=True)
class Deployment:
    model: str
    at: float
    is_return: bool
    """The model had served before."""


def count(db: Database, parsed: Iterable[tuple[float, Prediction]], each_as: int) -> None:
    """Each message comes with the time at which it was sent. Counting it as -1 takes it back."""
    db.write_many(
        f"""INSERT INTO traffic VALUES ({monday_of("?")}, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET messages = messages + excluded.messages""",
        (
            (sent_at, p.model, _band(p.confidence), "" if p.fallback else p.intent or "", each_as)
            for sent_at, p in parsed
        ),
    )
    if each_as < 0:
        db.write("DELETE FROM traffic WHERE messages <= 0")


def _band(confidence: float) -> int:
    return min(int(confidence * _BANDS), _BANDS - 1)


def confidences(db: Database, since: date) -> dict[tuple[date, str], dict[float, int]]:
    """By week and model, how many messages had about each confidence."""
    found: dict[tuple[date, str], dict[float, int]] = defaultdict(dict)
    for monday, model, band, messages in db.rows(
        "SELECT monday, model, band, sum(messages) FROM traffic WHERE monday >= ? GROUP BY 1, 2, 3",
        [since.isoformat()],
    ):
        found[date.fromisoformat(monday), model][(band + 0.5) / _BANDS] = messages
    return found


def by_intent(db: Database, weeks: int) -> Counter[str]:
    """Of the latest weeks with traffic, by the bot's best guess, under the name that it has now."""
    rows = db.rows(
        """SELECT coalesce(new, intent), sum(messages)
        FROM (SELECT intent, sum(messages) AS messages FROM traffic
            WHERE monday > (SELECT date(max(monday), ?) FROM traffic) AND intent != ''
            GROUP BY intent)
        LEFT JOIN renamed_intents ON old = intent GROUP BY 1""",
        [f"-{7 * weeks} days"],
    )
    return Counter({row[0]: row[1] for row in rows})


def deployments(db: Database) -> list[Deployment]:
    """Oldest first."""
    rows = db.rows(
        """SELECT model, at,
            EXISTS (SELECT 1 FROM deployments WHERE model = d.model AND rowid < d.rowid)
        FROM deployments d ORDER BY rowid"""
    )
    return [Deployment(model, at, bool(is_return)) for model, at, is_return in rows]


def answering_model(db: Database) -> str | None:
    """The last one deployed, unless another has handled a message since: people deploy too."""
    return db.value(
        """SELECT model FROM (
            SELECT * FROM (SELECT model, at FROM deployments ORDER BY rowid DESC LIMIT 1)
            UNION ALL SELECT * FROM (
                SELECT model, sent_at FROM messages INDEXED BY messages_to_draw
                WHERE text IS NOT NULL AND model IS NOT NULL AND sent_at <= logged_at
                ORDER BY sent_at DESC LIMIT 1)
        ) ORDER BY at DESC LIMIT 1"""
    )
