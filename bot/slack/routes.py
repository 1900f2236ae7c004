"""Which listener answers what. Everything is for maintainers unless it is marked public."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bot.slack.client import Identity
from bot.slack.interaction import Interaction, Reply
from bot.workspace import Workspace

Listener = Callable[[Interaction], Reply]


@dataclass(frozen=True)
class Route:
    listener: Listener
    is_public: bool = False
    usage: str = ""
    help: str = ""


@dataclass
class Routes:
    table: dict[tuple[str, str], Route] = field(default_factory=dict)
    on_message: list[Callable[[Workspace, Identity, dict[str, Any]], None]] = field(
        default_factory=list
    )
    """Each gets a member's new or edited message, with its `channel`, before Slack gets the ack."""
    on_deletion: list[Callable[[Workspace, str, str], None]] = field(default_factory=list)
    """Each gets a deleted message's channel and `ts`."""

    def command(self, usage: str, listener: Listener, help: str, *, public: bool = False) -> None:
        """`usage` is the word after `/autolf`, and any arguments."""
        self.table["command", usage.split()[0]] = Route(listener, public, usage, help)

    def action(self, action_id: str, listener: Listener, *, public: bool = False) -> None:
        self.table["block_actions", action_id] = Route(listener, public)

    def submit(self, callback_id: str, listener: Listener, *, public: bool = False) -> None:
        self.table["view_submission", callback_id] = Route(listener, public)

    def options(self, action_id: str, listener: Listener) -> None:
        self.table["block_suggestion", action_id] = Route(listener)

    def shortcut(self, callback_id: str, listener: Listener) -> None:
        self.table["message_action", callback_id] = Route(listener)

    def home(self, listener: Listener) -> None:
        self.table["event_callback", "app_home_opened"] = Route(listener, is_public=True)

    def closed(self, listener: Listener) -> None:
        """For the closing of any modal."""
        self.table["view_closed", ""] = Route(listener, is_public=True)

    @property
    def commands(self) -> list[Route]:
        return [route for (kind, _), route in self.table.items() if kind == "command"]

    def find(self, body: dict[str, Any]) -> Route | None:
        if "command" in body:
            word = next(iter(body.get("text", "").lower().split()), "")
            return self.table.get(("command", word)) or self.table["command", "help"]
        if body["type"] == "view_closed":
            return self.table["view_closed", ""]
        name = (
            body.get("actions", [body])[0].get("action_id")
            or body.get("callback_id")
            or body.get("event", {}).get("type")
            or body.get("view", {}).get("callback_id", "")
        )
        return self.table.get((body["type"], name.partition("#")[0]))
