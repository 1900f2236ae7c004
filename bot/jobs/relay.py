"""Answering Slack messages with a Rasa assistant's replies."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from bot.answering import questions
from bot.nlu.interface import NLUUnavailable
from bot.slack.notices import Notice
from bot.workspace import Workspace
from storage.db import replies
from storage.db.messages import slack_origin
from storage.db.predictions import Unparsed

if TYPE_CHECKING:
    from bot.nlu.rasa.assistant import RasaNLU

logger = logging.getLogger(__name__)


def relay(workspace: Workspace, fresh: Iterable[Unparsed]) -> None:
    """At most once a message, since the assistant acts on what it hears."""
    if not (workspace.config.rasa and workspace.config.rasa.relay):
        return
    for message in sorted(filter(questions.is_addressed, fresh), key=lambda m: m.sent_at):
        if replies.claim(workspace.db, message) and (said := _ask(workspace, message)):
            questions.send(workspace.db, message, Notice("\n\n".join(said)))


def _ask(workspace: Workspace, message: Unparsed) -> list[str]:
    origin = slack_origin(message.channel or "", message.ts or "")
    sender = f"{message.user}_{message.channel}"
    try:
        return cast("RasaNLU", workspace.nlu).reply(sender, message.text, origin)
    except NLUUnavailable as error:
        logger.warning("No reply to %s: %s", origin, error)
        return ["The assistant did not answer. Please try again."]
