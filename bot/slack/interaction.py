"""What a person did in Slack, and the ways a listener can reply."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from slack_sdk import WebClient

from bot.slack.client import Identity
from bot.slack.kit import Block
from bot.slack.notices import Notice
from bot.workspace import Workspace
from storage.db import Database


@dataclass(frozen=True)
class Errors:
    """Messages under the fields of a submitted modal, by block id."""

    by_block: dict[str, str]


@dataclass(frozen=True)
class Errand:
    """A placeholder, and work that must not delay the ack. `run` gets the view's id.

    Only a press can push its placeholder, and not a submitted form.
    """

    view: "Block | Pushed"
    run: Callable[[WebClient, str], None]


@dataclass(frozen=True)
class Pushed:
    """A form laid over the modal. Closing it returns there; its listener's reply is shown there."""

    view: Block


Reply = Block | Pushed | Errand | Notice | str | Errors | list[Block] | None
"""A view to show, something to tell the person alone, what is wrong with a form, or options."""


@dataclass(frozen=True)
class Interaction:
    workspace: Workspace
    identity: Identity
    body: dict[str, Any]

    @property
    def db(self) -> Database:
        return self.workspace.db

    @property
    def user(self) -> str:
        body = self.body
        return body.get("user_id") or body.get("event", {}).get("user") or body["user"]["id"]

    @property
    def kind(self) -> str:
        return self.body.get("type", "command")

    @property
    def is_in_modal(self) -> bool:
        return self.body.get("view", {}).get("type") == "modal"

    @property
    def view_below(self) -> str | None:
        """The id of the modal over which this one was pushed."""
        return self.body.get("view", {}).get("previous_view_id")

    @property
    def is_outsider(self) -> bool:
        """A Slack Connect guest."""
        body, identity = self.body, self.identity
        if identity.is_own(body.get("user", {}).get("team_id") or body.get("team_id")):
            return False
        # On Enterprise Grid, a press names any one of a member's workspaces. That looks like a
        # guest, but guests cannot reach the app's Home tab, its DMs or a maintainer's modal.
        organisation = (body.get("enterprise") or {}).get("id")
        is_private = "view" in body or body.get("channel", {}).get("id", "").startswith("D")
        return not (is_private and organisation and organisation == identity.enterprise_id)

    @property
    def is_maintainer(self) -> bool:
        return self.user in self.workspace.config.slack.maintainers and not self.is_outsider

    @property
    def argument(self) -> str:
        """What follows the word after `/autolf`, in Slack markup."""
        return "".join(self.body.get("text", "").split(maxsplit=1)[1:]).strip()

    @property
    def value(self) -> Any:
        """The value of the button, of the chosen option, or of the submitted modal."""
        if "actions" not in self.body:
            return self.carried
        action = self.body["actions"][0]
        return json.loads(action["value"]) if "value" in action else _value_of(action)

    @property
    def carried(self) -> Any:
        """The modal's own value."""
        return json.loads(self.body.get("view", {}).get("private_metadata") or "null")

    @property
    def block_id(self) -> str:
        return self.body.get("block_id") or self.body["actions"][0]["block_id"]

    @property
    def query(self) -> str:
        """What was typed into a search menu."""
        return self.body.get("value", "")

    @property
    def inputs(self) -> dict[str, Any]:
        return {
            block_id.partition("#")[0]: _value_of(next(iter(elements.values())))
            for block_id, elements in self._state.items()
        }

    def error(self, name: str, message: str) -> Errors:
        """Refuse a form, with a message under the field `name`."""
        block_id = next(found for found in self._state if found.partition("#")[0] == name)
        return Errors({block_id: message})

    @property
    def _state(self) -> dict[str, dict[str, Any]]:
        return self.body["view"]["state"]["values"]


def _value_of(element: dict[str, Any]) -> Any:
    if "files" in element:
        return element["files"]
    if "selected_options" in element:
        return [json.loads(option["value"]) for option in element["selected_options"]]
    if chosen := element.get("selected_option"):
        return json.loads(chosen["value"])
    fields = ("value", "selected_user", "selected_date", "selected_conversation")
    return next(filter(None, map(element.get, fields)), None)
