"""Screens that need a model: a placeholder opens at once, and a job in the live lane fills it."""

import logging
from collections.abc import Callable
from typing import Any

from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block
from bot.slack.interaction import Pending
from labeling.errors import InputError
from storage.db import Database, outbox

logger = logging.getLogger(__name__)


def placeholder(title: str, job: str, **arguments: Any) -> Pending:
    return Pending(one_moment(title), job, arguments)


def one_moment(title: str) -> Block:
    return kit.modal(title, [kit.section("One moment…")])


def fill(db: Database, view_id: str, make: Callable[[], Block]) -> None:
    """A failure is shown and not tried again: somebody is waiting, and the request holds text."""
    try:
        screen = make()
    except InputError as error:
        screen = kit.modal("autolf", [kit.section(str(error))])
    except Exception:
        logger.exception("A screen could not be made")
        screen = kit.modal("autolf", [kit.section("That went wrong; autolf's log says why.")])
    outbox.put(db, "views_update", view_id=view_id, view=screen)
