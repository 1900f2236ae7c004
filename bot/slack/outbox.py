"""Makes the calls that wait in the outbox."""

import base64
import logging
import time
from dataclasses import replace
from typing import Any
from urllib.error import URLError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack.client import error_name
from bot.workspace import Workspace
from storage.db import Database, handovers, outbox

logger = logging.getLogger(__name__)

REPLY_WITHIN_SECONDS = 600
"""Later than this, nobody waits for the answer."""

_UPLOAD = "files_upload_v2"
_LONGEST_WAIT = 900
# Slack's answer will not change, however often it is asked.
_HOPELESS = {"not_found", "message_not_found", "msg_too_long", "is_archived", "invalid_arguments"}
# About a week of tries, in which somebody can invite the bot or mend its token.
_MOST_ATTEMPTS = 700
_MOST_UPLOAD_ATTEMPTS = 3


def attachment(content: bytes, filename: str, title: str, alt_text: str) -> dict[str, str]:
    """For the `attachment` of a posted message. The file follows it, and never holds it up."""
    encoded = base64.b64encode(content).decode()
    return {"file": encoded, "filename": filename, "title": title, "alt_txt": alt_text}


def deliver(workspace: Workspace, client: WebClient) -> None:
    if not outbox.due(workspace.db):
        return
    with workspace.lock("outbox"):
        for call in outbox.due(workspace.db):
            if _begin(workspace.db, call):
                _make(workspace.db, client, call)


def _begin(db: Database, call: outbox.Call) -> bool:
    if call.reply_to is None:
        # On a full disk this fails. Else the post would go out again at every try to remove it.
        return outbox.hold(db, call, 0)
    # A reply goes out at most once: if this process dies now, it is too late when next due.
    if time.time() - outbox.asked_at(db, call) < REPLY_WITHIN_SECONDS:
        return outbox.hold(db, call, 2 * REPLY_WITHIN_SECONDS)
    outbox.remove(db, call)
    return False


def _make(db: Database, client: WebClient, call: outbox.Call) -> None:
    arguments: dict[str, Any] = dict(call.arguments)
    file = arguments.pop("attachment", None)
    # The arguments of a `views_update`, for whoever is waiting to hear that it went wrong.
    if_refused = arguments.pop("if_refused", None)
    if call.method == _UPLOAD:
        arguments["file"] = base64.b64decode(arguments["file"])
    try:
        response = getattr(client, call.method)(**arguments)
    except Exception as error:  # whatever is wrong with one call, the rest go on
        is_closed_window = (call.method, error_name(error)) == ("views_update", "not_found")
        level = logging.DEBUG if is_closed_window else logging.WARNING
        logger.log(level, "Slack did not take %s: %s", call.method, error_name(error))
        if if_refused and not call.attempts and is_refusal(error):
            _make(db, client, replace(call, method="views_update", arguments=if_refused))
        elif _is_worth_another_try(call, error):
            outbox.postpone(db, call, min(2**call.attempts, _LONGEST_WAIT))
        else:
            outbox.remove(db, call)
        return
    with db.transaction():
        outbox.remove(db, call)
        if call.card_of and call.method == "chat_postMessage":
            handovers.note_card(db, call.card_of, response["channel"], response["ts"])
        if file:
            # An upload needs the id of the conversation, which for a DM only posting reveals.
            outbox.put(db, _UPLOAD, channel=response["channel"], **file)


def is_refusal(error: Exception) -> bool:
    """Slack has said no, as opposed to being busy, broken or silent."""
    return isinstance(error, SlackApiError) and error.response.status_code == 200


def _is_worth_another_try(call: outbox.Call, error: Exception) -> bool:
    may_have_arrived = not isinstance(error, SlackApiError | URLError)
    if error_name(error) in _HOPELESS or (call.reply_to is not None and may_have_arrived):
        return False
    if call.method == _UPLOAD:
        return error_name(error) != "missing_scope" and call.attempts < _MOST_UPLOAD_ATTEMPTS
    return call.attempts < _MOST_ATTEMPTS
