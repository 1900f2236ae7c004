"""Which logged messages may get a reply, and where it goes."""

import time

from bot.config import Config
from bot.slack.courier import REPLY_WITHIN_SECONDS
from bot.slack.notices import Notice
from storage.db import Database, outbox
from storage.db.predictions import Unparsed


def is_addressed(message: Unparsed) -> bool:
    """Just now, to the bot."""
    return message.kind in ("dm", "mention") and _is_recent(message)


def is_overheard(config: Config, message: Unparsed) -> bool:
    """Just now, at the top level of a channel that opted in. Maintainers' posts there are news."""
    return (
        message.kind == "channel"
        and message.channel in config.slack.answer_channels
        and message.thread_ts in (None, message.ts)
        and message.user not in config.slack.maintainers
        and _is_recent(message)
    )


def send(db: Database, message: Unparsed, notice: Notice) -> None:
    thread = message.thread_ts or (None if message.kind == "dm" else message.ts)
    place = {"channel": message.channel} | ({"thread_ts": thread} if thread else {})
    outbox.put(db, "chat_postMessage", reply_to=message.id, **place, **notice.as_arguments())


def _is_recent(message: Unparsed) -> bool:
    return time.time() - message.sent_at < REPLY_WITHIN_SECONDS
