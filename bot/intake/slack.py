"""Logging Slack messages as queries, and following their edits."""

import logging

from bot import jobs
from bot.slack.client import Identity
from bot.slack.events import Event, is_loggable_author
from bot.slack.routes import Routes
from bot.workspace import Workspace
from labeling.text import well_formed
from storage.db import erased_approvals, messages
from storage.db.messages import Kind, Message, slack_origin
from storage.formats.slack_markup import plain_text

logger = logging.getLogger(__name__)


def register(routes: Routes) -> None:
    routes.on_message.append(_log)


def store_picked(workspace: Workspace, identity: Identity, channel: str, message: Event) -> bool:
    """Log a message that a maintainer picked, in any channel. False if its author rules it out."""
    if is_loggable := is_loggable_author(workspace, identity, message):
        _log(workspace, identity, message | {"channel": channel}, "shortcut")
    return is_loggable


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
    workspace: Workspace, identity: Identity, message: Event, kind: Kind | None = None
) -> None:
    db, channel = workspace.db, message["channel"]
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
        "" if workspace.nlu.is_payload(text) else well_formed(text),
        sent_at=float(message["ts"]),
        user=message["user"],
        channel=channel,
        ts=message["ts"],
        thread_ts=message.get("thread_ts"),
        edited_at=float(message.get("edited", {}).get("ts", 0)),
    )
    with db.transaction():
        if messages.log(db, logged):
            jobs.Parse().request(db)
        if is_known and erased_approvals.has_unswept_examples(db):
            jobs.Forget().request(db)


def _is_flooding(workspace: Workspace, message: Event) -> bool:
    limit = workspace.config.slack.messages_per_minute
    sent = messages.sent_in_minute(workspace.db, message["user"], float(message["ts"]))
    if sent >= limit:
        logger.warning("Not logged: %s sent over %d messages in a minute", message["user"], limit)
    return sent >= limit


def _forwarded(message: Event) -> str:
    shared = (each for each in message.get("attachments", []) if each.get("is_share"))
    return "\n".join(each.get("text", "") for each in shared)
