"""Reading from the channels' history what was said while no events arrived."""

import logging
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import ServerErrorRetryHandler

from bot.slack import events, missed_deletions
from bot.slack.client import CHANNEL_REMEDIES, Identity, error_name
from bot.slack.events import Event
from bot.slack.routes import Routes
from bot.workspace import Workspace
from storage.db import chat
from storage.db.facts import Fact

logger = logging.getLogger(__name__)

# Over HTTP nothing tells of an outage, so history is read now and then regardless.
_EVERY_SECONDS = 900
_RETRY_SECONDS = 30
# Looking for deletions reads all that is stored, so it is done after an outage and else daily.
_CHECK_EVERY_SECONDS = 86_400
_CLOCK_SKEW_SECONDS = 120
# History lists a reply or an edit only with the message that it belongs to.
_LOOK_BACK_SECONDS = 7 * 86_400
_PAGE = 200


class _Progress(NamedTuple):
    followed_since: float
    read_until: float


_PROGRESS = Fact[dict[str, _Progress]]("history", {})


class CatchUp:
    def __init__(
        self, workspace: Workspace, client: WebClient, identity: Identity, routes: Routes
    ) -> None:
        self._routes = routes
        self._workspace = workspace
        self._identity = identity
        # Reading is safe to repeat after a 500, which posting is not.
        retries = [*client.retry_handlers, ServerErrorRetryHandler(max_retry_count=2)]
        self._client = WebClient(client.token, base_url=client.base_url, retry_handlers=retries)
        self._wanted = threading.Event()
        self._due = 0.0
        self._unchecked: set[str] = set()
        """Where messages may have been deleted unnoticed."""
        self._checked_at = 0.0
        self._note_channels()

    def request(self) -> None:
        self._wanted.set()

    def tick(self) -> None:
        if not self._wanted.is_set() and time.time() < self._due:
            return
        if self._wanted.is_set() or time.time() - self._checked_at > _CHECK_EVERY_SECONDS:
            self._checked_at = time.time()
            self._unchecked = set(missed_deletions.channels(self._workspace.db))
        self._wanted.clear()
        self._due = time.time() + _RETRY_SECONDS
        self._note_channels()
        failed = [
            channel
            for channel, progress in self._progress().items()
            if not self._try(channel, progress)
        ]
        self._unchecked = {name for name in self._unchecked if not self._follow_deletions(name)}
        if not (failed or self._unchecked):
            self._due = time.time() + _EVERY_SECONDS

    def _note_channels(self) -> None:
        """A new channel's past is none of the bot's business."""
        db = self._workspace.db
        with db.transaction():
            known, since = self._progress(), chat.watched_channels(db)
            starts = {
                name: since.get(name, time.time()) for name in self._workspace.followed_channels
            }
            _PROGRESS.put(db, {n: known.get(n, _Progress(at, at)) for n, at in starts.items()})

    def _progress(self) -> dict[str, _Progress]:
        stored = _PROGRESS.get(self._workspace.db)
        return {channel: _Progress(*times) for channel, times in stored.items()}

    def _try(self, channel: str, progress: _Progress) -> bool:
        """False when it is worth trying again soon."""
        db, started = self._workspace.db, time.time()
        try:
            missed = list(self._missed(channel, progress))
        except (SlackApiError, OSError) as error:
            cause = error_name(error)
            remedy = CHANNEL_REMEDIES.get(cause, "it will be tried again")
            logger.warning("The history of %s was not read (%s): %s", channel, cause, remedy)
            return cause in CHANNEL_REMEDIES
        for message in sorted(missed, key=lambda message: float(message["ts"])):
            event = message | {"channel": channel}
            events.store(self._workspace, self._identity, self._routes, event)
        with db.transaction():
            read = {channel: progress._replace(read_until=started)}
            _PROGRESS.put(db, self._progress() | read)
        return True

    def _follow_deletions(self, channel: str) -> bool:
        """False when it is worth trying again soon."""
        try:
            deleted = missed_deletions.deleted_in(self._workspace.db, self._client, channel)
        except (SlackApiError, OSError) as error:
            # The bot is mentioned in channels that it may not read.
            return error_name(error) in {*CHANNEL_REMEDIES, "missing_scope"}
        for ts in deleted:
            event = {"channel": channel, "subtype": "message_deleted", "deleted_ts": ts}
            events.store(self._workspace, self._identity, self._routes, event)
        return True

    def _missed(self, channel: str, progress: _Progress) -> Iterator[Event]:
        expired = time.time() - self._workspace.config.privacy.keep_days * 86_400
        earliest = max(progress.followed_since, expired)
        since = max(progress.read_until - _CLOCK_SKEW_SECONDS, earliest)
        for message in self._threads(channel, since):
            changed_at = float(message.get("edited", message)["ts"])
            is_news = changed_at > since or message.get("subtype") == "tombstone"
            if is_news and float(message["ts"]) > earliest:
                yield message

    def _threads(self, channel: str, since: float) -> Iterator[Event]:
        oldest = f"{since - _LOOK_BACK_SECONDS:.6f}"
        for page in self._client.conversations_history(channel=channel, oldest=oldest, limit=_PAGE):
            for message in page["messages"]:
                yield message
                if float(message.get("latest_reply", 0)) > since:
                    yield from self._replies(channel, message["ts"], since)

    def _replies(self, channel: str, ts: str, since: float) -> Iterator[Event]:
        for page in self._client.conversations_replies(
            channel=channel, ts=ts, oldest=f"{since:.6f}", limit=_PAGE
        ):
            yield from page["messages"]
