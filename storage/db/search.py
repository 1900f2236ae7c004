"""Narrowing the texts that a search turns up, and reading what is shown of them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from storage.db import Database, predictions
from storage.db.values import IN_LIST, as_list, present_name

_DECIDED = "FROM recorded_decisions WHERE subject = t.key AND kind = 'query' AND NOT undone"
_GUESS = present_name("p.intent")
# The latest word on it: a move, a decision, a line in the files, or else the NLU's guess.
_INTENT = f"""CASE WHEN NOT EXISTS (SELECT 1 FROM decisions WHERE subject = t.key)
    THEN coalesce((SELECT intent FROM examples WHERE key = t.key), {_GUESS})
    ELSE nullif(coalesce(
        (SELECT intent FROM recorded_decisions WHERE action = 'move' AND NOT undone AND NOT written
            AND subject = coalesce((SELECT text_key {_DECIDED}), t.key) ORDER BY id DESC),
        (SELECT coalesce(intent, '') {_DECIDED}),
        (SELECT intent FROM examples WHERE key = t.key), {_GUESS}), '') END"""


@dataclass(frozen=True)
class Filters:
    intent: str | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    channel: str | None = None
    since: float | None = None
    before: float | None = None


@dataclass(frozen=True, slots=True)
class Found:
    text_id: int
    key: str
    text: str
    asked: int
    intent: str | None
    guess: str | None
    """The NLU's latest."""
    confidence: float | None
    last_asked: float
    problem: str | None


def narrowed(db: Database, text_ids: Sequence[int], filters: Filters) -> list[int]:
    """Those that are still logged and pass, in their order."""
    given = {name: value for name, value in asdict(filters).items() if value is not None}

    def those_given(**conditions: str) -> str:
        return "".join(f" AND {sql}" for name, sql in conditions.items() if name in given)

    sent = those_given(
        channel="channel = :channel", since="sent_at >= :since", before="sent_at < :before"
    )
    read_as = those_given(
        min_confidence="p.confidence >= :min_confidence",
        max_confidence="p.confidence <= :max_confidence",
        intent=f"{_INTENT} = :intent",
    )
    passing = db.column(
        f"""SELECT t.id FROM texts t {f"LEFT JOIN {predictions.LATEST}" if read_as else ""}
        WHERE t.id IN (SELECT value FROM json_each(:ids)) {read_as}
            AND EXISTS (SELECT 1 FROM messages INDEXED BY messages_by_text
                WHERE text_id = t.id AND text IS NOT NULL {sent})""",
        {"ids": as_list(text_ids), **given},
    )
    return list(filter(set(passing).__contains__, text_ids))


def load(db: Database, text_ids: Sequence[int]) -> list[Found]:
    """In their order, without any that were erased meanwhile."""
    rows = db.rows(
        f"""SELECT t.id, t.key, t.text, t.asked, {_INTENT}, {_GUESS}, p.confidence, (
            SELECT sent_at FROM messages WHERE text_id = t.id AND text IS NOT NULL ORDER BY id DESC
        ), t.problem
        FROM texts t LEFT JOIN {predictions.LATEST} WHERE t.id {IN_LIST} AND t.asked > 0""",
        [as_list(text_ids)],
    )
    by_id = {row["id"]: Found(*row) for row in rows}
    return [by_id[text_id] for text_id in text_ids if text_id in by_id]
