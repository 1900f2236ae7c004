"""A Slack workspace on loopback that an unmodified Bolt app connects to."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar
from urllib.parse import urlsplit

from bot.sandbox.slack import workspace as facts
from bot.sandbox.slack.api import WebApi
from bot.sandbox.slack.backend import Backend
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.page import Page
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.server import LOOPBACK_NAMES, Json, LoopbackServer
from bot.sandbox.slack.user import PATIENCE, User, as_typed
from bot.sandbox.slack.workspace import Channel, Message, Person
from bot.slack.client import load_manifest

# The SDK's socket reader recurses once for each kilobyte that is waiting for it, and JSON may
# spend twelve bytes on a character.
_MAX_CHARACTERS_UNDER_WAY = 20_000

T = TypeVar("T")


class Post(NamedTuple):
    user: User
    channel: Channel
    text: str
    thread_ts: str | None = None
    ts: str | None = None


@dataclass
class BulkReport:
    messages: list[Message]

    @property
    def acked(self) -> int:
        return sum(message.acked for message in self.messages)

    @property
    def latencies(self) -> list[float]:
        """Seconds to each ack, shortest first."""
        deliveries = (each for message in self.messages for each in message.deliveries)
        return sorted(each.seconds for each in deliveries if each.seconds is not None)


class Sandbox(LoopbackServer):
    """Enter it, then give the app `api_url`, `bot_token` and `app_token`.

    `time_limit` holds for acks and trigger ids. An event that is not acked is sent again after
    each of `retry_delays`, which are Slack's minutes as seconds.
    """

    team_id = facts.TEAM_ID
    bot_user_id = facts.BOT_USER_ID
    bot_token = facts.BOT_TOKEN
    app_token = facts.APP_TOKEN
    signing_secret = facts.SIGNING_SECRET
    mention = f"<@{facts.BOT_USER_ID}>"

    def __init__(
        self,
        manifest: Json | None = None,
        port: int = 0,
        time_limit: float = 3.0,
        retry_delays: Sequence[float] = (0, 1, 5),
    ) -> None:
        super().__init__(port)
        self._backend = Backend(self, manifest or load_manifest(), time_limit, retry_delays)
        self._transport = self._backend.transport
        self.workspace = self._backend.workspace
        self.api_url = f"{self.url}/api/"
        self.calls = WebApi(self._backend, self.app).calls
        self.refusals = self.workspace.refusals
        self.stale_inputs = self.workspace.stale_inputs
        self.scopes = self.workspace.scopes
        self.faults = self._backend.faults
        self.users: dict[str, User] = {}
        Page(self.workspace, self.users).add_routes(self.app)
        self.maintainer = self.add_user("maintainer", id="UMAINTAINER")
        self.member = self.add_user("member", id="UMEMBER")
        self.outsider = self.add_user("outsider", id="UOUTSIDER", outsider=True)
        self.general = self.add_channel("general", id="CGENERAL")

    def add_user(self, name: str, id: str | None = None, outsider: bool = False) -> User:
        """An outsider belongs to another organisation and sees only shared channels."""
        with self.workspace.changing():
            id = id or self.workspace.new_id("U")
            dm = Channel(f"D{id[1:]}", name, "im", members={id})
            person = Person(id, name, facts.OUTSIDE_TEAM_ID if outsider else self.team_id, dm)
            self.workspace.people[id] = person
            self.workspace.channels[dm.id] = dm
            self.users[id] = User(self._backend, person)
        return self.users[id]

    def add_sibling(self, name: str) -> User:
        """A member of another workspace on Enterprise Grid. Call it before the app starts."""
        user = self.add_user(name)
        self.workspace.enterprise_id = facts.ENTERPRISE_ID
        user.team_id = self.workspace.people[user.id].team_id = facts.SIBLING_TEAM_ID
        return user

    def add_channel(
        self,
        name: str,
        id: str | None = None,
        private: bool = False,
        shared: bool = False,
        has_bot: bool = True,
        members: Iterable[User] | None = None,
    ) -> Channel:
        """Private channels' ids begin with C too, as they do in Slack today."""
        with self.workspace.changing():
            id = id or self.workspace.new_id("C")
            member_ids = None if members is None else {user.id for user in members}
            kind: Literal["group", "channel"] = "group" if private else "channel"
            channel = Channel(id, name, kind, has_bot, shared, member_ids)
            self.workspace.channels[id] = channel
        return channel

    def typed(self, text: str) -> str:
        """The markup that Slack makes of what a person types."""
        with self.workspace.lock:
            return as_typed(self.workspace, text)

    def say_all(self, posts: Iterable[Post], window: int = 64) -> BulkReport:
        """Send with up to `window` messages awaiting their acks, then wait out any retries."""
        messages = []
        under_way: deque[Message] = deque()
        characters = 0
        for post in posts:
            characters += len(post.text)
            while under_way and (
                len(under_way) >= window or characters > _MAX_CHARACTERS_UNDER_WAY
            ):
                oldest = under_way.popleft()
                characters -= len(oldest.text)
                for delivery in oldest.deliveries:
                    self._transport.wait(delivery)
            message = post.user.say(post.channel, post.text, post.thread_ts, post.ts, wait=False)
            messages.append(message)
            under_way.append(message)
        self.wait_delivered()
        return BulkReport(messages)

    def send_event(self, event: Json, retry: int = 0, **envelope: object) -> Delivery:
        """Send any event that the app subscribes to; `envelope` sets fields such as `event_id`."""
        if not self._backend.events.subscribed(event):
            raise Refusal("not_subscribed", f"the manifest does not ask for this {event['type']}")
        return self._transport.wait(self._backend.events.send(event, retry, **envelope))

    def redeliver(self, delivery: Delivery, retry: int = 1) -> Delivery:
        return self._transport.wait(
            self._transport.send(delivery.kind, delivery.payload, retry=retry)
        )

    @contextmanager
    def outage(self) -> Iterator[None]:
        """What is said meanwhile reaches the history, and never the app."""
        self._backend.events.lost = True
        try:
            yield
        finally:
            self._backend.events.lost = False

    def disconnect(self, reason: str | None = "refresh_requested") -> None:
        """Ask the app to reconnect, or with None hang up on it."""
        self.run(self._transport.disconnect(reason))

    def deliver_to(self, request_url: str) -> None:
        """Use signed HTTP requests from now on, after Slack's URL verification."""
        if urlsplit(request_url).hostname not in LOOPBACK_NAMES:
            raise ValueError(f"The sandbox delivers only to this machine, not to {request_url}")
        self._transport.request_url = request_url
        challenge = secrets.token_hex(16)
        payload = {"type": "url_verification", "challenge": challenge}
        answer = self._transport.wait(self._transport.send("events_api", payload))
        if challenge not in answer.reply.values():
            self._transport.request_url = None
            raise Refusal("challenge_failed", answer.error or "wrong answer")

    @property
    def connections(self) -> int:
        return len(self._transport.sockets)

    def wait_connected(self, count: int = 1, timeout: float = 60.0) -> None:
        self.workspace.wait_for(lambda: self.connections >= count, timeout, "the app to connect")

    def wait_delivered(self) -> None:
        """Until every event is acked or out of retries."""
        with self.workspace.lock:
            self.workspace.lock.wait_for(lambda: not self._transport.under_way)

    def wait_for(self, condition: Callable[[], T | None], timeout: float = PATIENCE) -> T:
        """Until `condition` gives something true, which is returned. Raises TimeoutError."""
        return self.workspace.wait_for(condition, timeout, "a condition")
