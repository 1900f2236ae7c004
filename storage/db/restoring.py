"""Undoing a take-back or a release.

Decisions are append-only, so one that was taken back returns as a copy: in the same press, with
the same maintainer and time.
"""

from storage.db import Database, decisions, examples
from storage.db.decisions import APPROVE, RecordedDecision

_COPIED = """batch, kind, subject, action, text, text_key, intent, entities, suggested, confidence,
    read, maintainer, at"""


def taken_back_in(db: Database, batch: int) -> list[RecordedDecision]:
    """What this press took back or superseded, and has not been restored since."""
    return decisions.select(
        db,
        """id IN (SELECT undoes FROM decisions WHERE batch = ?)
        AND id NOT IN (SELECT taken_back FROM restorations)""",
        [batch],
    )


def restored_by(db: Database, batch: int, subject: str) -> list[int]:
    """The superseded decisions on this subject that came back with this take-back."""
    return db.column(
        """SELECT id FROM decisions CROSS JOIN restorations ON again = id
        WHERE subject = ? AND by_batch = ?""",
        [subject, batch],
    )


def restore(db: Database, decision: RecordedDecision, by_batch: int | None = None) -> bool:
    """False if its text has been decided anew."""
    with db.transaction():
        if _is_overtaken(db, decision):
            return False
        if decision.intent:
            examples.add_intent(db, decision.intent, decision.maintainer)
        sql = f"INSERT INTO decisions ({_COPIED}) SELECT {_COPIED} FROM decisions WHERE id = ?"
        db.write(sql, [decision.id])
        ids = {"old": decision.id, "new": decisions.last_id(db), "by_batch": by_batch}
        # `written` stays behind: a retraining may be taking the old one's line out just now.
        for sql in (
            """INSERT INTO restorations VALUES (:old, :new,
            coalesce((SELECT original FROM restorations WHERE again = :old), :old), :by_batch)""",
            """INSERT INTO decision_states (decision_id, intent, held)
            SELECT :new, intent, held FROM decision_states WHERE decision_id = :old""",
            """INSERT INTO model_decisions
            SELECT model, :new FROM model_decisions WHERE decision_id = :old""",
            """INSERT INTO sample_readings
            SELECT :new, group_id FROM sample_readings WHERE decision_id = :old""",
        ):
            db.write(sql, ids)
        decisions.set_waiting(db, [decision.subject, decision.text_key], False)
        return True


def number_the_release(db: Database) -> int:
    """Call it just before releasing what is held. `hold_again` takes the number."""
    number = db.value("SELECT coalesce(max(release_number), 0) + 1 FROM decision_states")
    db.write("UPDATE decision_states SET release_number = ? WHERE held", [number])
    return number


def hold_again(db: Database, release_number: int) -> int:
    """Returns how many standing decisions that holds."""
    with db.transaction():
        before = decisions.count_held(db)
        db.write("UPDATE decision_states SET held = 1 WHERE release_number = ?", [release_number])
        return decisions.count_held(db) - before


def _is_overtaken(db: Database, decision: RecordedDecision) -> bool:
    if decision.kind == "example":
        sql = """SELECT 1 FROM recorded_decisions
            WHERE subject = ? AND kind = 'example' AND NOT undone
            AND coalesce((SELECT original FROM restorations WHERE again = id), id)
                > (SELECT id FROM decisions WHERE undoes = ?)"""
        return db.row(sql, [decision.subject, decision.id]) is not None
    sql = (
        "SELECT 1 FROM recorded_decisions WHERE text_key = ? AND action = 'approve' AND NOT undone"
    )
    is_approved = decision.action == APPROVE and db.row(sql, [decision.text_key]) is not None
    return is_approved or decisions.is_decided(db, decision.kind, decision.subject)
