"""Acks that fit. In Socket Mode, Slack hangs up on a larger one, and the ack is lost."""

import json
import logging
import secrets
import time
from bisect import bisect
from collections.abc import Mapping, Sequence
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack import kit
from bot.slack.client import error_name
from bot.slack.kit import Block
from storage.db import Database, outbox

logger = logging.getLogger(__name__)

PLACEHOLDER = "placeholder:"
"""How the external id of a placeholder begins."""

_MAX_BYTES = 20_000  # of a frame's 20,480; the rest is for the envelope
_MAX_ERROR_TEXT = 2_000  # JSON spends up to six bytes on each
_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.5)  # an ack counts for three seconds


def fits(payload: Mapping[str, Any]) -> bool:
    return len(json.dumps(payload)) <= _MAX_BYTES


def with_options(options: Sequence[Block]) -> dict[str, Any]:
    """As many as fit, under a heading that says so if some do not."""

    def first(count: int) -> dict[str, Any]:
        label = kit.plain(f"{count} of {len(options):,}. Type to find the others.")
        return {"option_groups": [{"label": label, "options": list(options[:count])}]}

    if len(options) <= kit.MAX_OPTIONS and fits(whole := {"options": list(options)}):
        return whole
    counts = range(1, min(len(options), kit.MAX_OPTIONS) + 1)
    return first(bisect(counts, False, key=lambda count: not fits(first(count))))


def with_errors(by_block: Mapping[str, str]) -> dict[str, Any]:
    limit = _MAX_ERROR_TEXT // len(by_block)
    errors = {block_id: kit.clip(text, limit) for block_id, text in by_block.items()}
    return {"response_action": "errors", "errors": errors}


def with_view(view: Block) -> dict[str, Any]:
    return {"response_action": "update", "view": view}


def placeholder_for(view: Block) -> Block:
    """What an ack shows until `replace_placeholder` has sent the view itself."""
    blocks = [kit.section("One moment…"), kit.note("If this stays, close it and open it again.")]
    external_id = PLACEHOLDER + secrets.token_hex(12)
    return kit.modal(view["title"]["text"], blocks) | {"external_id": external_id}


def replace_placeholder(
    db: Database, client: WebClient, placeholder: Block, view: Block, submitted: Block
) -> None:
    """Slack takes an ack and an update in either order, and a late ack would hide the view.

    So the update names the placeholder, which Slack finds only once it has taken the ack.
    """
    external_id = placeholder["external_id"]
    for pause in _PAUSES:
        time.sleep(pause)
        if (cause := _update(client, view, external_id=external_id)) is None:
            return
    if cause == "not_found":
        # The ack was lost, or they closed the modal. The hash keeps any newer screen in place.
        _update(client, view, view_id=submitted["id"], hash=submitted["hash"])
    else:
        logger.warning("Slack did not show a screen, which will be sent again: %s", cause)
        outbox.put(db, "views_update", external_id=external_id, view=view)


def _update(client: WebClient, view: Block, **which: Any) -> str | None:
    """Returns what went wrong, if anything did."""
    try:
        client.views_update(view=view, **which)
    except (SlackApiError, OSError) as error:
        return error_name(error)
    return None
