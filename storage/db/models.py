"""The NLU models that autolf trained, and the examples behind each."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from labeling.examples import Example
from storage.db import Database
from storage.db.values import IN_LIST, as_list, dump_entities, key_of, load_example

_KEPT = 5


@dataclass(frozen=True, slots=True)
class TrainedModel:
    number: int
    id: str
    path: str
    """Relative to the workspace."""
    trained_at: float
    state: str
    report: str


def offer(
    db: Database,
    model_id: str,
    path: str,
    examples: Sequence[Example],
    new_decisions: Sequence[int],
    report: str,
) -> None:
    """Record a model that has yet to be deployed. It replaces any earlier offer."""
    rows = [
        (model_id, key_of(e.text), e.text, e.intent, dump_entities(e.entities), e.read)
        for e in examples
    ]
    with db.transaction():
        withdraw_offer(db)
        db.insert(
            "models",
            id=model_id,
            path=path,
            trained_at=time.time(),
            state="offered",
            report=report,
        )
        db.write_many("INSERT INTO model_examples VALUES (?, ?, ?, ?, ?, ?)", rows)
        db.write(
            f"INSERT INTO model_decisions SELECT ?, id FROM decisions WHERE id {IN_LIST}",
            [model_id, as_list(new_decisions)],
        )


def withdraw_offer(db: Database) -> None:
    db.write("UPDATE models SET state = 'passed_over' WHERE state = 'offered'")


def serve(db: Database, model_id: str) -> None:
    """Whoever went back to an earlier model, the later ones are never returned to."""
    with db.transaction():
        db.write(
            """UPDATE models SET state = iif(
                number > (SELECT number FROM models WHERE id = ?), 'rolled_back', 'retired'
            ) WHERE state IN ('serving', 'retired')""",
            [model_id],
        )
        db.write("UPDATE models SET state = 'serving' WHERE id = ?", [model_id])


def latest(db: Database, state: str) -> TrainedModel | None:
    return next(iter(_select(db, "WHERE state = ? ORDER BY number DESC LIMIT 1", state)), None)


def find(db: Database, model_id: str | None) -> TrainedModel | None:
    return next(iter(_select(db, "WHERE id = ?", model_id)), None)


def history(db: Database) -> list[TrainedModel]:
    return _select(db, "ORDER BY number")


def _select(db: Database, rest: str, *parameters: object) -> list[TrainedModel]:
    sql = f"SELECT number, id, path, trained_at, state, report FROM models {rest}"
    return [TrainedModel(*row) for row in db.rows(sql, parameters)]


def examples_of(db: Database, model_id: str) -> list[Example]:
    rows = db.rows("SELECT * FROM model_examples WHERE model = ? ORDER BY rowid", [model_id])
    return [load_example(row) for row in rows]


def decisions_new_in(db: Database, model_id: str) -> list[int]:
    """Those that it was the first to learn, unless they were taken back."""
    return db.column(
        """SELECT id FROM model_decisions JOIN recorded_decisions ON id = decision_id
        WHERE model = ? AND NOT undone""",
        [model_id],
    )


def let_go_of_old(db: Database) -> list[str]:
    """Keep the offer, the serving model and a few to roll back to. Returns the others' paths."""
    old = f"""state NOT IN ('serving', 'offered') AND number NOT IN (
        SELECT number FROM models WHERE state = 'retired' ORDER BY number DESC LIMIT {_KEPT})"""
    with db.transaction():
        db.write(f"DELETE FROM model_examples WHERE model IN (SELECT id FROM models WHERE {old})")
        db.write(f"UPDATE models SET state = 'dropped' WHERE state = 'retired' AND {old}")
        return db.column(f"SELECT path FROM models WHERE {old}")


def with_erased_examples(db: Database) -> dict[str, int]:
    """How many of each model's examples have been erased."""
    sql = "SELECT model, count(*) FROM model_examples WHERE key = '' GROUP BY model"
    return {row[0]: row[1] for row in db.rows(sql)}


def take_over(db: Database, old: str, new: str) -> None:
    """The new model is the old one trained again, so a rollback holds back the same decisions."""
    sql = "INSERT INTO model_decisions SELECT ?, decision_id FROM model_decisions WHERE model = ?"
    db.write(sql, [new, old])


def drop(db: Database, model_id: str) -> None:
    """Its file is gone, so it is neither deployed nor rolled back to."""
    with db.transaction():
        db.write("DELETE FROM model_examples WHERE model = ?", [model_id])
        db.write(
            """UPDATE models SET state = iif(state = 'offered', 'passed_over', 'dropped')
            WHERE id = ? AND state IN ('offered', 'retired')""",
            [model_id],
        )
