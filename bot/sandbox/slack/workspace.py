"""Everything that the stand-in knows: people, channels, messages, files and the app's grants."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from bot.sandbox.slack.blockkit import parts_of
from bot.sandbox.slack.refusals import NotYet, Refusal
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.surface import Surface, View

if TYPE_CHECKING:
    from bot.sandbox.slack.delivery import Delivery

TEAM_ID = "TSANDBOX"
ENTERPRISE_ID = "ESANDBOX"
SIBLING_TEAM_ID = "TSIBLING"
OUTSIDE_TEAM_ID = "TPARTNER"
APP_ID = "AAUTOLF"
BOT_ID = "BAUTOLF"
BOT_USER_ID = "UBOT"
BOT_TOKEN = "xoxb-sandbox"
APP_TOKEN = "xapp-sandbox"
SIGNING_SECRET = "sandbox-signing-secret"

HISTORY_SCOPES = {"channel": "channels:history", "group": "groups:history", "im": "im:history"}

# A condition may also depend on things outside the workspace, such as the bot's database.
_RECHECK_SECONDS = 0.02

T = TypeVar("T")


@dataclass(eq=False)
class Person:
    id: str
    name: str
    team_id: str
    dm: "Channel" = field(repr=False)
    modals: list[View] = field(default_factory=list, repr=False)
    home: View | None = field(default=None, repr=False)


@dataclass(eq=False)
class Channel:
    id: str
    name: str
    kind: Literal["channel", "group", "im"]
    """Slack's `channel_type`: public, private, or direct."""
    has_bot: bool = True
    shared: bool = False
    members: set[str] | None = None
    """None: the whole organisation, and outsiders too if it is shared."""
    messages: dict[str, "Message"] = field(default_factory=dict, repr=False)

    def includes(self, person: Person) -> bool:
        if self.members is None:
            return self.shared or person.team_id != OUTSIDE_TEAM_ID
        return person.id in self.members

    def in_order(self) -> list["Message"]:
        return sorted(self.messages.values(), key=lambda message: float(message.ts))


class Message(Surface):
    def __init__(
        self, channel: Channel, ts: str, user: str, text: str, thread_ts: str | None = None
    ) -> None:
        super().__init__()
        self.channel = channel
        self.ts = ts
        self.user = user
        self.text = text
        self.thread_ts = thread_ts
        self.only_for: str | None = None
        self.replies: list[Message] = []
        self.extra: Json = {}
        self.deliveries: list[Delivery] = []

    @property
    def is_reply(self) -> bool:
        return self.thread_ts is not None

    @property
    def is_from_app(self) -> bool:
        return self.user == BOT_USER_ID

    @property
    def acked(self) -> bool:
        """Whether the app has acked an event that carried this message."""
        return any(delivery.acked for delivery in self.deliveries)

    def as_json(self) -> Json:
        data: Json = {"type": "message", "user": self.user, "text": self.text, "ts": self.ts}
        if self.is_from_app:
            data |= {"bot_id": BOT_ID, "app_id": APP_ID, "team": TEAM_ID}
        if self.blocks:
            data["blocks"] = self.blocks
        if self.thread_ts:
            data["thread_ts"] = self.thread_ts
        if self.replies:
            data["thread_ts"] = self.ts
            data |= {"reply_count": len(self.replies), "latest_reply": self.replies[-1].ts}
        return data | self.extra

    def __repr__(self) -> str:
        return f"<message {self.ts} by {self.user} in {self.channel.name}: {self.text[:60]!r}>"


@dataclass
class File:
    id: str
    name: str
    url: str
    length: int
    content: bytes | None = field(default=None, repr=False)
    ready_at: float | None = None
    """When Slack has scanned the completed upload; a block can show it only after that."""
    is_private: bool = False
    """A person put it into a form, so only a token with files:read can fetch it."""


class Workspace:
    """Read it under `lock`, and write it inside `changing()`."""

    def __init__(self, manifest: Json, url: str, time_limit: float) -> None:
        self.url = url
        self.time_limit = time_limit
        self.features = manifest.get("features", {})
        self.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
        self.events = set(manifest["settings"].get("event_subscriptions", {}).get("bot_events", []))
        self.people: dict[str, Person] = {}
        self.channels: dict[str, Channel] = {}
        self.files: dict[str, File] = {}
        self.refusals: list[Refusal] = []
        self.stale_inputs: list[str] = []
        """Inputs that kept their value when their view became another form."""
        self.enterprise_id: str | None = None
        self.lock = threading.Condition()
        self.version = 0
        self._numbers = itertools.count(1)
        self._last_microsecond = 0

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            finally:
                self.version += 1
                self.lock.notify_all()

    def wait_for(self, condition: Callable[[], T | None], timeout: float, what: str) -> T:
        deadline = time.monotonic() + timeout
        while True:
            version = self.version
            if result := condition():
                return result
            if time.monotonic() > deadline:
                raise TimeoutError(f"Waited {timeout} s for {what}. Refusals: {self.refusals}")
            with self.lock:
                if self.version == version:
                    self.lock.wait(_RECHECK_SECONDS)

    def record(self, refusal: Refusal, during: str) -> None:
        refusal.during = during
        if not isinstance(refusal, NotYet):
            self.refusals.append(refusal)

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers):09d}"

    def new_ts(self) -> str:
        self._last_microsecond = max(self._last_microsecond + 1, time.time_ns() // 1000)
        return "{}.{:06d}".format(*divmod(self._last_microsecond, 10**6))

    def need_scope(self, scope: str) -> None:
        if scope not in self.scopes:
            provided = ",".join(sorted(self.scopes))
            raise Refusal("missing_scope", f"needs {scope}", needed=scope, provided=provided)

    def visible_channel(self, channel_id: str) -> Channel:
        """A private channel does not exist for an app that is not in it."""
        channel = self.channels.get(channel_id)
        if channel is None or (channel.kind != "channel" and not channel.has_bot):
            raise Refusal("channel_not_found", str(channel_id))
        return channel

    def joined_channel(self, channel_id: str) -> Channel:
        channel = self.visible_channel(channel_id)
        if not channel.has_bot:
            raise Refusal("not_in_channel", channel_id)
        return channel

    def person(self, user_id: str) -> Person:
        if user_id not in self.people:
            raise Refusal("user_not_found", str(user_id))
        return self.people[user_id]

    def add_private_file(self, name: str, content: bytes) -> Json:
        """Returns it as a form's state describes it."""
        file_id = self.new_id("F")
        url = f"{self.url}/files/{file_id}"
        self.files[file_id] = File(file_id, name, url, len(content), content, 0, is_private=True)
        return {"id": file_id, "name": name, "size": len(content), "url_private": url}

    def check_files(self, blocks: list[Json], error: str) -> None:
        ready = [
            file
            for file in self.files.values()
            if file.ready_at is not None and file.ready_at <= time.monotonic()
        ]
        known = [{"id": file.id} for file in ready] + [{"url": file.url} for file in ready]
        for part in parts_of(blocks):
            if "slack_file" in part and part["slack_file"] not in known:
                raise Refusal(error, f"invalid slack file {part['slack_file']}")

    def add_message(
        self,
        channel: Channel,
        user_id: str,
        text: str,
        thread_ts: str | None = None,
        ts: str | None = None,
        only_for: str | None = None,
    ) -> Message:
        """As in Slack, a reply to a reply joins its thread, and one to nothing starts none."""
        if ts in channel.messages:
            raise ValueError(f"{channel.name} already has a message at {ts}")
        parent = channel.messages.get(thread_ts or "")
        if parent and parent.thread_ts:
            parent = channel.messages[parent.thread_ts]
        thread_ts = parent.ts if parent else None
        message = Message(channel, ts or self.new_ts(), user_id, text, thread_ts)
        message.only_for = only_for
        if person := self.people.get(user_id):
            message.extra["team"] = person.team_id
            if channel.shared:
                message.extra |= {"user_team": person.team_id, "source_team": person.team_id}
        if parent and not only_for:
            parent.replies.append(message)
        channel.messages[message.ts] = message
        return message
