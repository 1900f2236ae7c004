"""Logging Slack's message events, with their edits and deletions."""

import logging
from dataclasses import replace
from typing import Any

from bot.forgetting import after_erasing
from bot.reports.listening import hear
from bot.slack import grid
from bot.slack.client import Identity
from bot.workspace import Workspace
from labeling.text import well_formed
from storage.db import erasing, job_queue, messages
from storage.db.messages import Kind, Message, slack_origin
from storage.formats.slack_markup import plain_text
from storage.rasa.parse_reply import is_payload

logger = logging.getLogger(__name__)

Event = dict[str, Any]

_WRITTEN_BY_PEOPLE = (None, "thread_broadcast", "file_share")
_SLACKBOT = "USLACKBOT"  # its reminders carry no bot id


def receive(workspace: Workspace, identity: Identity, envelope: dict[str, Any]) -> None:
    grid.note_workspace(workspace.db, identity, envelope)
    store(workspace, identity, envelope["event"])


def store(workspace: Workspace, identity: Identity, event: Event) -> None:
    """Any event may come twice, late or never, so each stands on its own."""
    channel = event["channel"]
    message = event["message"] if event.get("subtype") == "message_changed" else event
    # A deleted message that has replies is changed into a tombstone.
    if event.get("subtype") == "message_deleted" or message.get("subtype") == "tombstone":
        _delete(workspace, channel, event.get("deleted_ts") or message["ts"])
    elif is_loggable_author(workspace, identity, message):
        _log(workspace, identity, channel, message)
        hear(workspace, channel, message, event.get("channel_type"))


def store_picked(workspace: Workspace, identity: Identity, channel: str, message: Event) -> bool:
    """Log a message that a maintainer picked, in any channel. False if its author rules it out."""
    if is_loggable := is_loggable_author(workspace, identity, message):
        _log(workspace, identity, channel, message, "shortcut")
    return is_loggable


def is_loggable_author(workspace: Workspace, identity: Identity, message: Event) -> bool:
    user = message.get("user")
    if message.get("subtype") not in _WRITTEN_BY_PEOPLE or message.get("bot_id"):
        return False
    return user not in (None, identity.user_id, _SLACKBOT) and (
        workspace.config.slack.log_outsiders
        or not grid.is_from_outsider(workspace.db, identity, message)
    )


def _kind(workspace: Workspace, identity: Identity, channel: str, message: Event) -> Kind | None:
    slack = workspace.config.slack
    if channel.startswith("D"):
        return "dm"
    if any(f"<@{identity.user_id}{end}" in message.get("text", "") for end in ">|"):
        return "mention"
    is_reply = message.get("thread_ts") not in (None, message["ts"])
    is_an_answer = is_reply and message["user"] in slack.maintainers
    return "channel" if channel in slack.logged_channels and not is_an_answer else None


def _log(
    workspace: Workspace, identity: Identity, channel: str, message: Event, kind: Kind | None = None
) -> None:
    db = workspace.db
    origin = slack_origin(channel, message["ts"])
    kind = kind or _kind(workspace, identity, channel, message)
    is_known = messages.is_logged(db, origin)
    if not is_known and (kind is None or _is_flooding(workspace, message)):
        return
    text = plain_text(message.get("text", ""), bot_user_id=identity.user_id)
    if not text and kind in ("dm", "mention", "shortcut"):
        text = plain_text(_forwarded(message), bot_user_id=identity.user_id)
    logged = Message(
        origin,
        kind or "channel",
        "" if workspace.config.rasa and is_payload(text) else well_formed(text),
        sent_at=float(message["ts"]),
        user=message["user"],
        channel=channel,
        ts=message["ts"],
        thread_ts=message.get("thread_ts"),
        edited_at=float(message.get("edited", {}).get("ts", 0)),
    )
    with db.transaction():
        if messages.log(db, logged):
            job_queue.request(db, "parse")


def _forwarded(message: Event) -> str:
    shared = (each for each in message.get("attachments", []) if each.get("is_share"))
    return "\n".join(each.get("text", "") for each in shared)


def _is_flooding(workspace: Workspace, message: Event) -> bool:
    limit = workspace.config.slack.messages_per_minute
    sent = messages.sent_in_minute(workspace.db, message["user"], float(message["ts"]))
    if sent >= limit:
        logger.warning("Not logged: %s sent over %d messages in a minute", message["user"], limit)
    return sent >= limit


def _delete(workspace: Workspace, channel: str, ts: str) -> None:
    with workspace.db.transaction():
        erased = erasing.delete_message(workspace.db, slack_origin(channel, ts))
        talk = erasing.delete_chat_message(workspace.db, channel, ts)
        after_erasing(workspace, replace(erased, messages=max(erased.messages, talk)))
