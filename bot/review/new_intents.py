"""Intents that maintainers name in Slack. One is stored only with its first example."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from labeling.errors import InputError
from storage.db import Database, examples, history
from storage.db.review_batches import Item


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
            examples.add_intent(db, name, maintainer)
        yield
        history.drop_unused_new_intents(db, new)
