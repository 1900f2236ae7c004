"""Finding the stored messages that were deleted while no events arrived.

History has no mark for a deleted message: it is simply not listed.
"""

import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack.client import error_name
from bot.slack.events import Event
from storage.db import Database, erasing

# Slack's free plan lists nothing older than 90 days, which must not pass for a deletion.
_LISTED_SECONDS = 89 * 86_400
_SHORTEST_RETENTION_SECONDS = 86_400
_PAGE = 200


def channels(db: Database) -> list[str]:
    return erasing.channels_with_text(db, time.time() - _LISTED_SECONDS)


def deleted_in(db: Database, client: WebClient, channel: str) -> list[str]:
    """Their timestamps.

    A workspace's retention policy also removes messages, the oldest first. That must not cost
    their examples, so one counts only if it is new, or if Slack still has an older one.
    """
    unlisted = sorted(_unlisted(db, client, channel), key=float)
    new_since = time.time() - _SHORTEST_RETENTION_SECONDS

    def is_deleted(ts: str) -> bool:
        return float(ts) > new_since or _has_older(client, channel, ts)

    return unlisted[bisect_left(unlisted, True, key=is_deleted) :]


def _has_older(client: WebClient, channel: str, ts: str) -> bool:
    older = client.conversations_history(channel=channel, latest=ts, limit=10)["messages"]
    return bool(_undeleted({message["ts"]: message for message in older}))


def _unlisted(db: Database, client: WebClient, channel: str) -> Iterator[str]:
    """What is stored is read first, so that Slack's list is the newer."""
    threads = defaultdict(set)
    for ts, thread_ts in erasing.texts_in(db, channel, time.time() - _LISTED_SECONDS):
        threads[None if thread_ts == ts else thread_ts].add(ts)
    if not threads:
        return
    oldest = f"{min(float(ts) for some in threads.values() for ts in some) - 1:.6f}"
    listed: dict[str, Event] = {}
    for page in client.conversations_history(channel=channel, oldest=oldest, limit=_PAGE):
        listed |= {message["ts"]: message for message in page["messages"]}
    yield from threads.pop(None, set()) - _undeleted(listed)
    for root, replies in threads.items():
        said = listed.get(root or "", {})
        if (said.get("reply_count"), said.get("latest_reply")) != (len(replies), max(replies)):
            yield from replies - _undeleted(_thread(client, channel, root or ""))


def _thread(client: WebClient, channel: str, root: str) -> dict[str, Event]:
    try:
        pages = client.conversations_replies(channel=channel, ts=root, limit=_PAGE)
        return {message["ts"]: message for page in pages for message in page["messages"]}
    except SlackApiError as error:
        if error_name(error) == "thread_not_found":
            return {}
        raise


def _undeleted(listed: dict[str, Event]) -> set[str]:
    return {ts for ts, message in listed.items() if message.get("subtype") != "tombstone"}
