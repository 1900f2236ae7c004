"""Answering Slack messages with a Rasa assistant's replies."""

import logging
import time
from collections.abc import Iterable

from bot.nlu.interface import NLUUnavailable
from bot.nlu.rasa.assistant import RasaNLU
from bot.slack.notices import Notice
from bot.workspace import Workspace
from storage.db import outbox
from storage.db.messages import slack_origin
from storage.db.predictions import Unparsed

logger = logging.getLogger(__name__)

_STALE_SECONDS = 600


def relay(workspace: Workspace, nlu: RasaNLU, fresh: Iterable[Unparsed]) -> None:
    """At most once a message, since the assistant acts on what it hears."""
    for message in sorted(filter(_awaits_an_answer, fresh), key=lambda message: message.sent_at):
        origin = slack_origin(message.channel or "", message.ts or "")
        try:
            replies = nlu.reply(f"{message.user}_{message.channel}", message.text, origin)
        except NLUUnavailable as error:
            logger.warning("No reply to %s: %s", origin, error)
            replies = ["The assistant did not answer. Please try again."]
        thread = message.thread_ts or (message.ts if message.kind == "mention" else None)
        if replies:
            said = Notice("\n\n".join(replies)).as_arguments()
            place = {"channel": message.channel} | ({"thread_ts": thread} if thread else {})
            outbox.put(workspace.db, "chat_postMessage", **place, **said)


def _awaits_an_answer(message: Unparsed) -> bool:
    is_recent = time.time() - message.sent_at < _STALE_SECONDS
    return message.kind in ("dm", "mention") and is_recent and not message.edited_at
