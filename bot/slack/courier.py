"""Makes the calls that wait in the outbox."""

import logging

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.workspace import Workspace
from storage.db import outbox

logger = logging.getLogger(__name__)

_LONGEST_WAIT = 900
# Slack's answer will not change, however often it is asked.
_HOPELESS = {"not_found", "message_not_found", "msg_too_long", "is_archived", "invalid_arguments"}
# About a week of tries, in which somebody can invite the bot or mend its token.
_MOST_ATTEMPTS = 700


def deliver(workspace: Workspace, client: WebClient) -> None:
    if not outbox.due(workspace.db):
        return
    with workspace.lock("outbox"):
        for call in outbox.due(workspace.db):
            _make(workspace, client, call)


def _make(workspace: Workspace, client: WebClient, call: outbox.Call) -> None:
    try:
        getattr(client, call.method)(**call.arguments)
    except (SlackApiError, OSError) as error:
        cause = error_name(error)
        logger.warning("Slack did not take %s: %s", call.method, cause)
        if cause not in _HOPELESS and call.attempts < _MOST_ATTEMPTS:
            outbox.postpone(workspace.db, call, min(2**call.attempts, _LONGEST_WAIT))
            return
    outbox.remove(workspace.db, call)


def error_name(error: Exception) -> str:
    """Slack's word for what went wrong. The error's own message would quote the request."""
    if isinstance(error, SlackApiError):
        data = getattr(error.response, "data", None)
        return str(data.get("error")) if isinstance(data, dict) else "an unreadable answer"
    return str(error)
