"""Keeping one message that breaks a job from holding up the rest."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.slack import notices
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import predictions
from storage.db.predictions import LoggedText

logger = logging.getLogger(__name__)

T = TypeVar("T", bound=LoggedText)
R = TypeVar("R")


def each_that_works(
    workspace: Workspace, texts: Sequence[T], work: Callable[[Sequence[str]], Sequence[R]]
) -> list[tuple[T, R]]:
    """Pair the texts with their results, setting aside any that `work` fails on."""
    try:
        return list(zip(texts, work([logged.text for logged in texts]), strict=True))
    except (InputError, OSError):
        raise
    except Exception as error:
        # If a harmless text fails too, the fault is the job's and no message's.
        work(["hello"])
        if len(texts) == 1:
            _set_aside(workspace, texts[0], error)
            return []
    half = len(texts) // 2
    return [
        *each_that_works(workspace, texts[:half], work),
        *each_that_works(workspace, texts[half:], work),
    ]


def _set_aside(workspace: Workspace, logged: LoggedText, error: Exception) -> None:
    logger.exception("Row %d of the table `texts` is set aside", logged.text_id)
    with workspace.db.transaction():
        predictions.set_aside(workspace.db, logged.text_id, type(error).__name__)
        notices.tell(
            workspace,
            "autolf set aside one message that it could not process, and goes on with the "
            "others. The output of `autolf serve` says which one, and why.",
        )
