"""Having the examples, names and answers follow the changes of intents, as these stand or fall.

A change falls by Undo, in the history or by a rollback, so its state is compared and not signalled.
"""

from storage.db import Database, answers, examples, intent_changes
from storage.db.intent_changes import Change


def follow_changes(db: Database) -> None:
    if not _unfollowed(db):
        return
    with db.transaction():
        found = _unfollowed(db)
        fallen = [change for change, stood in reversed(found) if stood and not change.stands]
        risen = [change for change, stood in found if change.stands and not stood]
        for change in fallen:
            _take_names_back(db, change)
        for change in risen:
            _pass_names_on(db, change)
        examples.replace(db, examples.last_read(db))
        for change in fallen:
            _bring_back(db, change)
        for change in risen:
            _give_answer(db, change)
        db.write_many(
            "UPDATE intent_changes SET followed_standing = ?, followed_pending = ? WHERE batch = ?",
            ((change.stands, change.is_pending, change.batch) for change, _ in found),
        )


def _unfollowed(db: Database) -> list[tuple[Change, bool]]:
    """Each with whether it stood when it was last followed."""
    changes = intent_changes.history(db)
    rows = db.rows("SELECT batch, followed_standing, followed_pending FROM intent_changes")
    followed = {batch: (bool(stood), bool(was_pending)) for batch, stood, was_pending in rows}
    return [
        (change, followed[change.batch][0])
        for change in changes
        if followed[change.batch] != (change.stands, change.is_pending)
    ]


def _pass_names_on(db: Database, change: Change) -> None:
    if change.kind == "split":
        for part in change.new:
            examples.add_intent(db, part, change.maintainer)
    else:
        heir = next(iter(change.new), None)
        examples.retire_intent(db, change.old, heir, is_merged=change.kind == "merge")


def _take_names_back(db: Database, change: Change) -> None:
    if change.kind == "rename":
        examples.retire_intent(db, change.new[0], change.old, is_merged=False)
    elif change.kind == "split" and not change.held:
        for part in change.new:
            examples.retire_intent(db, part, change.old, is_merged=True)


def _bring_back(db: Database, change: Change) -> None:
    if change.kind in ("merge", "delete") and not intent_changes.successor(db, change.old):
        examples.add_intent(db, change.old, change.maintainer)
        # Intents that had been renamed to it lead to it again.
        examples.replace(db, examples.last_read(db))
    sql = "SELECT answer, earlier_answer FROM intent_changes WHERE batch = ?"
    [(given, earlier)] = db.rows(sql, [change.batch])
    if given and answers.by_intent(db).get(change.new[0]) == given:
        answers.remove(db, change.new[0])
        if earlier:
            answers.put(db, change.new[0], earlier, change.maintainer)


def _give_answer(db: Database, change: Change) -> None:
    if given := db.value("SELECT answer FROM intent_changes WHERE batch = ?", [change.batch]):
        earlier = answers.by_intent(db).get(change.new[0])
        sql = "UPDATE intent_changes SET earlier_answer = ? WHERE batch = ?"
        db.write(sql, [earlier, change.batch])
        answers.put(db, change.new[0], given, change.maintainer)
