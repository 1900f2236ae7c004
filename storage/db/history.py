"""Looking back at decisions on queries, examples and spot checks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from storage.db import Database, decisions
from storage.db.decisions import RecordedDecision
from storage.db.values import IN_LIST, as_list

_ABOUT_TRAINING = "kind IN ('query', 'example', 'intent', 'check')"
_NOT_RESTORED = "id NOT IN (SELECT taken_back FROM restorations)"
_CONDITIONS = {
    "batch": "batch = ?",
    "maintainer": "maintainer = ?",
    "intent": "intent = ?",
    "since": "at >= ?",
    "before": "at < ?",
    "held": "held = ?",
    "subject": "subject = ?",
}


@dataclass(frozen=True)
class Scope:
    """The decisions that meet every field that is set."""

    batch: int | None = None
    maintainer: str | None = None
    intent: str | None = None
    since: float | None = None
    before: float | None = None
    held: bool | None = None
    subject: str | None = None


@dataclass(frozen=True)
class Tally:
    actions: Counter[str]
    """Of the standing decisions that a person read."""
    unread: int
    undone: int


@dataclass(frozen=True)
class Press:
    batch: int
    maintainer: str
    at: float
    tally: Tally
    intents: list[str]


def presses(db: Database, offset: int, limit: int) -> list[Press]:
    """The latest first."""
    rows = db.rows(
        f"""SELECT batch, maintainer, at FROM decisions INDEXED BY decisions_by_batch
        WHERE +undoes IS NULL AND {_ABOUT_TRAINING}
        GROUP BY batch ORDER BY batch DESC LIMIT ? OFFSET ?""",
        [limit, offset],
    )
    return [
        Press(batch, who, at, tally(db, Scope(batch)), intents(db, Scope(batch)))
        for batch, who, at in rows
    ]


def count_presses(db: Database) -> int:
    sql = f"SELECT count(DISTINCT batch) FROM decisions WHERE +undoes IS NULL AND {_ABOUT_TRAINING}"
    return db.value(sql)


def tally(db: Database, scope: Scope) -> Tally:
    condition, parameters = _where(scope)
    rows = db.rows(
        f"""SELECT action, action = 'approve' AND NOT read, undone, count(*) FROM recorded_decisions
        WHERE {condition} GROUP BY 1, 2, 3""",
        parameters,
    )
    return Tally(
        Counter({action: n for action, unread, undone, n in rows if not (unread or undone)}),
        unread=sum(n for _, unread, undone, n in rows if unread and not undone),
        undone=sum(n for *_, undone, n in rows if undone),
    )


def page(db: Database, scope: Scope, offset: int, limit: int) -> list[RecordedDecision]:
    """The latest press first, and within a press in the order in which it was shown."""
    condition, parameters = _where(scope)
    ids = db.column(
        f"""SELECT id FROM recorded_decisions WHERE {condition}
        ORDER BY batch DESC, id LIMIT ? OFFSET ?""",
        [*parameters, limit, offset],
    )
    found = decisions.select(db, f"id {IN_LIST}", [as_list(ids)])
    return sorted(found, key=lambda decision: -decision.batch)


def standing(db: Database, scope: Scope) -> list[int]:
    condition, parameters = _where(scope)
    return db.column(
        f"SELECT id FROM recorded_decisions WHERE {condition} AND NOT undone", parameters
    )


def unread_standing_on(db: Database, ids: Sequence[int]) -> list[int]:
    """The unread approvals of the groups whose samples hold any of these readings."""
    return db.column(
        f"""SELECT v.id FROM groups g CROSS JOIN decisions d
            ON d.id > g.judged_after
            AND d.id <= coalesce((SELECT min(judged_after) FROM groups WHERE id > g.id), ?)
        CROSS JOIN recorded_decisions v
            ON v.id = coalesce((SELECT max(again) FROM restorations WHERE original = d.id), d.id)
        WHERE g.id IN (SELECT group_id FROM sample_readings WHERE decision_id {IN_LIST})
            AND d.id NOT IN (SELECT again FROM restorations)
            AND v.action = 'approve' AND NOT v.read AND NOT v.undone""",
        [decisions.last_id(db), as_list(ids)],
    )


def corrections_of(db: Database, ids: Sequence[int]) -> list[int]:
    """Later decisions on the examples that these approvals made, unless the files show them."""
    return db.column(
        f"""SELECT c.id FROM decisions a CROSS JOIN recorded_decisions c ON c.subject = a.text_key
        WHERE a.id {IN_LIST} AND a.action = 'approve'
            AND c.kind = 'example' AND NOT c.undone AND NOT c.written""",
        [as_list(ids)],
    )


def taken_back_by(db: Database, ids: Sequence[int]) -> dict[int, str]:
    rows = db.rows(
        f"SELECT undoes, maintainer FROM decisions WHERE undoes {IN_LIST}", [as_list(ids)]
    )
    return {row["undoes"]: row["maintainer"] for row in rows}


def intents(db: Database, scope: Scope) -> list[str]:
    """Those that the decisions name, the commonest first, whether or not they still exist."""
    condition, parameters = _where(scope)
    return db.column(
        f"""SELECT intent FROM recorded_decisions WHERE intent IS NOT NULL AND {condition}
        GROUP BY intent ORDER BY count(*) DESC, intent""",
        parameters,
    )


def drop_unused_new_intents(db: Database, names: Sequence[str]) -> None:
    """Of these intents named in Slack, forget those that no standing decision uses."""
    db.write(
        f"""DELETE FROM new_intents WHERE name {IN_LIST} AND name NOT IN (
            SELECT intent FROM recorded_decisions WHERE intent IS NOT NULL AND NOT undone)""",
        [as_list(names)],
    )


def _where(scope: Scope) -> tuple[str, list[object]]:
    given = {name: value for name, value in vars(scope).items() if value is not None}
    conditions = [_ABOUT_TRAINING, _NOT_RESTORED, *map(_CONDITIONS.__getitem__, given)]
    return " AND ".join(conditions), [*given.values()]
