"""Screens that need a model: a placeholder opens at once, and a job fills it."""

import logging
from collections.abc import Callable

from bot.slack import kit
from bot.slack.interaction import Errand
from bot.slack.kit import Block
from bot.slack.notices import WENT_WRONG, Notice
from labeling.errors import InputError
from storage.db import Database, outbox
from storage.db.facts import Fact

logger = logging.getLogger(__name__)

_MOST_TRIES = 2

_TRIES = Fact[int]("tries:", 0)


def placeholder(title: str, request: Callable[[str], None]) -> Errand:
    """`request` gets the view's id, and asks for the job that fills it."""
    return Errand(one_moment(title), lambda _, view_id: request(view_id))


def one_moment(title: str) -> Block:
    return kit.modal(title, [kit.section("One moment…")])


def fill(db: Database, view_id: str, make: Callable[[], Block], named_by: str = "view_id") -> None:
    """A failure is shown and not tried again: somebody is waiting, and the request holds text.

    Only a try that ends with its process gets a second, since that may have been a restart.
    """
    tries = _TRIES.of(view_id)
    tries.put(db, tries.get(db) + 1)
    try:
        screen = make() if tries.get(db) <= _MOST_TRIES else Notice(WENT_WRONG).as_modal()
    except InputError as error:
        screen = Notice(str(error)).as_modal()
    except Exception:
        logger.exception("A screen could not be made")
        screen = Notice(WENT_WRONG).as_modal()
    with db.transaction():
        tries.remove(db)
        outbox.put(db, "views_update", view=screen, reply_to=None, **{named_by: view_id})
