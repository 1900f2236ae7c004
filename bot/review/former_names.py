"""Keeping what is stored under an intent's former name from passing to another intent."""

from bot.labeler.carrying import first_intents
from labeling.errors import InputError
from storage.db import Database, examples, intent_changes, intent_usage


def refuse_former_name(db: Database, name: str, taker: str | None = None) -> None:
    """Raises `InputError` if `taker`, or a new intent, would get another's answer or decisions."""
    if name in intent_changes.deleted(db):
        raise InputError(f"{name} was deleted. Undo that in /autolf intent, or use another name.")
    holder = examples.renamed_intents(db).get(name)
    if (
        holder not in (None, taker)
        and any(name in change.new for change in intent_changes.history(db))
        and (intent_usage.has_records(db, name) or name in first_intents(db))
    ):
        raise InputError(f"{name} is a former name of {holder}. Choose another name.")
