"""Naming new intents in Slack, and adding them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.labeler.carrying import first_intents
from labeling.errors import InputError
from storage.db import Database, examples, history, intent_changes, intent_usage
from storage.db.review_batches import Item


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


def intent_name(typed: str, intents: Iterable[str]) -> str:
    """A name that is among the intents already, in any letter case, is that one."""
    name = "_".join(typed.split())
    known = {intent.casefold(): intent for intent in intents}
    if existing := known.get(typed.strip().casefold()) or known.get(name.casefold()):
        return existing
    if not re.fullmatch(r"[^\W\d][\w-]*", name):
        raise InputError("Use letters, digits, _ and -, and begin with a letter.")
    return name


def named_in(items: Iterable[Item]) -> list[str]:
    """The intents that exist only on these items' screen, until it is saved."""
    return list(dict.fromkeys(item.intent for item in items if item.is_new_intent and item.intent))


def respelt(db: Database, item: Item) -> Item:
    """Somebody may have added the item's new intent meanwhile, in another letter case."""
    if not (item.is_new_intent and item.intent):
        return item
    return replace(item, intent=intent_name(item.intent, examples.intents(db)))


@contextmanager
def adding(db: Database, names: Iterable[str], maintainer: str) -> Iterator[None]:
    """Add these intents, and keep those under which the block approves something."""
    with db.transaction():
        new = list(set(names) - set(examples.intents(db)))
        for name in new:
            refuse_former_name(db, name)
            examples.add_intent(db, name, maintainer)
        yield
        history.drop_unused_new_intents(db, new)
