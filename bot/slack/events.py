"""Passing Slack's message events, with their edits and deletions, to the features."""

from typing import Any

from bot.slack import grid
from bot.slack.client import Identity
from bot.slack.routes import Routes
from bot.workspace import Workspace

Event = dict[str, Any]

_WRITTEN_BY_PEOPLE = (None, "thread_broadcast", "file_share")
_SLACKBOT = "USLACKBOT"  # its reminders carry no bot id


def store(workspace: Workspace, identity: Identity, routes: Routes, event: Event) -> None:
    """Any event may come twice, late or never, so each stands on its own."""
    channel = event["channel"]
    message = event["message"] if event.get("subtype") == "message_changed" else event
    # A deleted message that has replies is changed into a tombstone.
    if event.get("subtype") == "message_deleted" or message.get("subtype") == "tombstone":
        for erase in routes.on_deletion:
            erase(workspace, channel, event.get("deleted_ts") or message["ts"])
    elif is_loggable_author(workspace, identity, message):
        place = {"channel": channel, "channel_type": event.get("channel_type")}
        for keep in routes.on_message:
            keep(workspace, identity, message | place)


def is_loggable_author(workspace: Workspace, identity: Identity, message: Event) -> bool:
    user = message.get("user")
    if message.get("subtype") not in _WRITTEN_BY_PEOPLE or message.get("bot_id"):
        return False
    return user not in (None, identity.user_id, _SLACKBOT) and (
        workspace.config.slack.log_outsiders
        or not grid.is_from_outsider(workspace.db, identity, message)
    )
