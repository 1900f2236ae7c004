"""Learning the members' names from Slack, which tells the masker that they are names."""

import logging
from collections.abc import Iterator

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack.client import error_name
from bot.training.masking import remember_members
from labeling.masking.known import member_keys
from storage.db import Database

REFRESH_SECONDS = 24 * 3600

logger = logging.getLogger(__name__)


def refresh(db: Database, client: WebClient) -> None:
    """Without the scope `users:read`, names are found by their spelling and context alone."""
    try:
        remember_members(db, member_keys(_names(client)))
    except SlackApiError as error:
        if error_name(error) == "missing_scope":
            remember_members(db, set())
        else:
            logger.warning("The members' names were not updated: %s", error_name(error))


def _names(client: WebClient) -> Iterator[str]:
    # Those who have left are listed too, and people still write about them.
    for page in client.users_list(limit=500):
        for member in page["members"]:
            if not (member.get("is_bot") or member["id"] == "USLACKBOT"):
                yield member.get("profile", {}).get("real_name") or ""
