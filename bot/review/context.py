"""The turns before a message, from Slack or the tracker store. Nothing of them is stored.

What autolf would not log, or has erased, is left out, and the rest is masked.
"""

import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack.client import Identity, error_name, granted_scopes
from bot.slack.events import Event, is_loggable_author
from bot.training.masking import masker_of
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.text import well_formed
from storage.db import conversations, erasing, messages
from storage.db.messages import Message, slack_origin
from storage.formats.slack_markup import plain_text

logger = logging.getLogger(__name__)

MOST_TURNS = 6
_SITTING_SECONDS = 86_400


@dataclass(frozen=True)
class Turn:
    speaker: Literal["asker", "bot", "other"]
    text: str | None
    """None when it may not be shown."""
    sent_at: float


@dataclass(frozen=True)
class Context:
    turns: list[Turn]
    """Oldest first. The last is the message itself."""
    is_from_log: bool
    """The conversation itself could not be read."""


def context_of(
    workspace: Workspace, identity: Identity, client: WebClient, message: Message
) -> Context:
    try:
        if message.kind == "tracker":
            turns = _from_tracker_store(workspace, message)
        else:
            turns = _from_slack(workspace, identity, client, message)
    except (SlackApiError, OSError, InputError) as error:
        logger.warning("The turns before a message could not be read: %s", error_name(error))
        turns = None
    shown = _from_log(workspace, message) if turns is None else _allowed(workspace, message, turns)
    earlier = list(shown)[-MOST_TURNS:]
    masked = [
        replace(turn, text=turn.text and masker_of(workspace).mask(turn.text).text)
        for turn in (*earlier, Turn("asker", message.text, message.sent_at))
    ]
    return Context(masked, is_from_log=turns is None)


def _allowed(workspace: Workspace, message: Message, turns: Iterable[Turn]) -> Iterator[Turn]:
    """The bot's turns go with the asker's, since it may have repeated their words."""
    oldest = min(time.time() - workspace.config.privacy.keep_days * 86_400, message.sent_at - 3_600)
    for turn in turns:
        is_forgotten = erasing.is_forgotten(workspace.db, message.user or "", turn.sent_at)
        yield replace(turn, text=None) if is_forgotten or turn.sent_at < oldest else turn


def _from_tracker_store(workspace: Workspace, message: Message) -> list[Turn] | None:
    from storage.rasa.tracker import TrackerStore  # `serve` starts without SQLAlchemy

    nlu = workspace.nlu
    if not (nlu.tracker_store and workspace.train):
        return None
    slots = {slot for form in nlu.assistant().free_text_slots.values() for slot in form}
    store = TrackerStore(nlu.tracker_store, workspace.train)
    found = store.turns_before(message.user or "", message.sent_at, MOST_TURNS, slots)
    if found is None:
        return None
    turns = []
    for turn in found:
        said = turn.utterance
        origins = [f"tracker:{said.key}", said.relayed_from or ""] if said else []
        is_erased = any(conversations.is_erased(workspace.db, origin) for origin in origins)
        speaker: Literal["asker", "bot"] = "bot" if turn.is_bot else "asker"
        turns.append(Turn(speaker, None if is_erased else turn.text, turn.sent_at))
    return turns


def _from_slack(
    workspace: Workspace, identity: Identity, client: WebClient, message: Message
) -> list[Turn]:
    db, channel, ts = workspace.db, message.channel or "", message.ts or ""
    if message.thread_ts not in (None, ts):
        pages = client.conversations_replies(
            channel=channel, ts=message.thread_ts or "", latest=ts, limit=200
        )
        events = list(deque((each for page in pages for each in page["messages"]), MOST_TURNS + 1))
    else:
        page = client.conversations_history(channel=channel, latest=ts, limit=MOST_TURNS)
        events = page["messages"][::-1]
    # A channel that autolf does not log may be private, if the app can read such channels at all.
    is_open = (
        channel.startswith("D")
        or channel in workspace.followed_channels
        or not {"groups:history", "mpim:history"} & set(granted_scopes(client))
    )

    def turn(event: Event) -> Turn:
        origin, sent_at = slack_origin(channel, event["ts"]), float(event["ts"])
        text = well_formed(plain_text(event.get("text", ""), bot_user_id=identity.user_id))
        if event.get("bot_id"):
            is_shown = is_open or event.get("user") == identity.user_id
            return Turn("bot", text if is_shown else None, sent_at)
        is_shown = (
            (is_open or messages.is_logged(db, origin))
            and is_loggable_author(workspace, identity, event)
            and not erasing.is_forgotten(db, event["user"], sent_at)
            and not conversations.is_erased(db, origin)
        )
        is_asker = event.get("user") == message.user
        return Turn("asker" if is_asker else "other", text if is_shown else None, sent_at)

    return [turn(event) for event in events if float(event["ts"]) < float(ts)]


def _from_log(workspace: Workspace, message: Message) -> Iterator[Turn]:
    since = 0 if message.thread_ts else message.sent_at - _SITTING_SECONDS
    for earlier in (
        *conversations.logged_before(workspace.db, message, since, MOST_TURNS),
        message,
    ):
        if earlier.context:
            yield Turn("bot", earlier.context, earlier.sent_at)
        if earlier is not message:
            yield Turn("asker", earlier.text, earlier.sent_at)
