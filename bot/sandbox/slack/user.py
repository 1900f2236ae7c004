"""A person at the keyboard. Each action returns once the app has acked it, or failed to."""

import html
import re

from bot.sandbox.slack.backend import Backend
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.interactions import Interactions
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.screen import Screen
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.workspace import APP_ID, BOT_USER_ID, Channel, Message, Person, Workspace

PATIENCE = 20.0
"""Seconds that the waiting methods allow by default."""
_SPECIAL = re.compile(
    r"(?P<url>https?://[^\s<>|]*[^\s<>|.,;:!?)'\"])"
    r"|(?<![\w.+-])(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?<!\w)(?P<name>[@#][\w-]+)"
    r"|[&<>]"
)


class User:
    def __init__(self, backend: Backend, person: Person) -> None:
        self.id, self.name, self.team_id = person.id, person.name, person.team_id
        self.dm = person.dm
        self._person = person
        self._backend = backend
        self._workspace = backend.workspace
        self._interactions = Interactions(backend, person)

    def __repr__(self) -> str:
        return f"<user {self.name} {self.id}>"

    @property
    def presses(self) -> int:
        """How many presses, choices, submissions and closings this user has made."""
        return self._interactions.presses

    def say(
        self,
        channel: Channel,
        text: str,
        thread_ts: str | None = None,
        ts: str | None = None,
        wait: bool = True,
    ) -> Message:
        """`text` is Slack markup, as the app will get it: see `escape` and `Sandbox.typed`."""
        self._enter(channel)
        tab = self._workspace.features.get("app_home", {})
        if channel.kind == "im" and tab.get("messages_tab_read_only_enabled", True):
            raise Refusal("messages_tab_disabled")
        with self._workspace.changing():
            message = self._workspace.add_message(channel, self.id, text, thread_ts, ts)
            deliveries = self._backend.events.posted(message)
        if wait:
            self._wait(deliveries)
        return message

    def edit(self, message: Message, text: str) -> list[Delivery]:
        self._own(message, "cant_update_message")
        with self._workspace.changing():
            deliveries = self._backend.events.edit(message, text, [])
        return self._wait(deliveries)

    def delete(self, message: Message) -> list[Delivery]:
        self._own(message, "cant_delete_message")
        with self._workspace.changing():
            deliveries = self._backend.events.delete(message)
        return self._wait(deliveries)

    def command(self, line: str, channel: Channel | None = None) -> Delivery:
        """Run a slash command, by default in the DM with the app."""
        where = channel or self.dm
        self._enter(where)
        command, _, text = line.strip().partition(" ")
        self._offered("slash_commands", "command", command)
        payload = {
            "command": command,
            "text": text.strip(),
            "team_id": self.team_id,
            "user_id": self.id,
            "user_name": self.name,
            "channel_id": where.id,
            "channel_name": self._interactions.describe(where)["name"],
            "api_app_id": APP_ID,
            "is_enterprise_install": "false",
            "response_url": self._backend.responses.new_url(self._person, where),
            "trigger_id": self._backend.modals.new_trigger(self._person),
        }

        def show(reply: Json) -> None:
            if reply:
                self._backend.responses.post(self._person, where, reply)

        transport = self._backend.transport
        return transport.wait(transport.send("slash_commands", payload, show))

    def shortcut(self, callback_id: str, message: Message) -> Delivery:
        self._enter(message.channel)
        self._offered("shortcuts", "callback_id", callback_id)
        return self._interactions.shortcut(callback_id, message)

    def interact(self, kind: str, channel: Channel, **fields: object) -> Delivery:
        """Send any interaction, whether or not a screen offers it to this user."""
        return self._interactions.unoffered(kind, channel, fields)

    def open_home(self, tab: str = "home") -> list[Delivery]:
        with self._workspace.changing():
            event: Json = {"type": "app_home_opened", "user": self.id, "channel": self.dm.id}
            event |= {"tab": tab, "event_ts": self._workspace.new_ts()}
            if tab == "home" and self._person.home:
                event["view"] = self._person.home.as_json()
            deliveries = self._backend.events.announce(self.dm, [event])
        return self._wait(deliveries)

    @property
    def modals(self) -> list[Screen]:
        """The stack, bottom first."""
        with self._workspace.lock:
            return [Screen(self._interactions, view) for view in self._person.modals]

    @property
    def modal(self) -> Screen | None:
        return next(reversed(self.modals), None)

    @property
    def home(self) -> Screen | None:
        with self._workspace.lock:
            return Screen(self._interactions, self._person.home) if self._person.home else None

    def can_see(self, channel: Channel) -> bool:
        return channel.includes(self._person)

    def messages(self, channel: Channel | None = None) -> list[Message]:
        """What this user sees there, oldest first, with replies and their own ephemerals."""
        channel = channel or self.dm
        self._enter(channel)
        with self._workspace.lock:
            return [each for each in channel.in_order() if each.only_for in (None, self.id)]

    def ephemerals(self, channel: Channel | None = None) -> list[Message]:
        return [message for message in self.messages(channel) if message.only_for]

    def look_at(self, message: Message) -> Screen:
        self._enter(message.channel)
        if message.only_for not in (None, self.id):
            raise Refusal("message_not_found")
        with self._workspace.lock:
            return Screen(self._interactions, message)

    def wait_modal(self, text: str = "", timeout: float = PATIENCE) -> Screen:
        """Until the modal on top shows `text`."""
        return self._workspace.wait_for(
            lambda: _showing(self.modal, text), timeout, f"a modal with {text!r}"
        )

    def wait_home(self, text: str = "", timeout: float = PATIENCE) -> Screen:
        return self._workspace.wait_for(
            lambda: _showing(self.home, text), timeout, f"a Home tab with {text!r}"
        )

    def wait_message(
        self, text: str = "", channel: Channel | None = None, timeout: float = PATIENCE
    ) -> Screen:
        """Until the app has written `text` where this user sees it; gives the latest such."""

        def latest() -> Screen | None:
            from_app = [each for each in self.messages(channel) if each.is_from_app]
            screens = (_showing(self.look_at(message), text) for message in reversed(from_app))
            return next(filter(None, screens), None)

        return self._workspace.wait_for(latest, timeout, f"a message with {text!r}")

    def wait_change(self, screen: Screen, timeout: float = PATIENCE) -> None:
        """Until `screen` has been updated, covered, closed or deleted."""
        self._workspace.wait_for(lambda: not screen.is_current, timeout, f"a change of {screen}")

    def _enter(self, channel: Channel) -> None:
        if not self.can_see(channel):
            raise Refusal("not_in_channel", f"{self.name} is not in {channel.name}")

    def _own(self, message: Message, error: str) -> None:
        if message.ts not in message.channel.messages:
            raise Refusal("message_not_found")
        if message.user != self.id:
            raise Refusal(error)

    def _offered(self, feature: str, key: str, name: str) -> None:
        self._workspace.need_scope("commands")
        if name not in [entry[key] for entry in self._workspace.features.get(feature, [])]:
            raise Refusal("unknown_command", f"the manifest has no {name}")

    def _wait(self, deliveries: list[Delivery]) -> list[Delivery]:
        return [self._backend.transport.wait(delivery) for delivery in deliveries]


def _showing(screen: Screen | None, text: str) -> Screen | None:
    return screen if screen and text in screen.text else None


def escape(text: str) -> str:
    """Markup that shows `text` as it is."""
    return html.escape(text, quote=False)


def as_typed(workspace: Workspace, text: str) -> str:
    """Escape, and link addresses, @names and #channels, as Slack's composer does."""
    bot_name = workspace.features["bot_user"]["display_name"]
    names = {f"@{bot_name}": f"<@{BOT_USER_ID}>", "@here": "<!here>", "@channel": "<!channel>"}
    names |= {f"@{person.name}": f"<@{person.id}>" for person in workspace.people.values()}
    names |= {
        f"#{channel.name}": f"<#{channel.id}|{channel.name}>"
        for channel in workspace.channels.values()
        if channel.kind != "im"
    }

    def mark_up(match: re.Match[str]) -> str:
        found = escape(match[0])
        if match["url"]:
            return f"<{found}>"
        return f"<mailto:{found}|{found}>" if match["email"] else names.get(found, found)

    return _SPECIAL.sub(mark_up, text)
