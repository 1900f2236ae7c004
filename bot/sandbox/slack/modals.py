"""Trigger ids, and each person's stack of modals."""

import secrets
import time
from dataclasses import dataclass

from bot.sandbox.slack.blockkit import has_file_input, validate_view
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.surface import View
from bot.sandbox.slack.workspace import Person, Workspace

_MAX_STACK = 3


@dataclass
class _Trigger:
    person: Person
    expires: float
    used: bool = False


class Modals:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._triggers: dict[str, _Trigger] = {}
        self.unanswered: set[View] = set()
        """Submitted, and no ack has arrived."""

    def new_trigger(self, person: Person) -> str:
        trigger_id = f"{self._workspace.new_ts()}.{secrets.token_hex(16)}"
        self._triggers[trigger_id] = _Trigger(person, time.monotonic() + self._workspace.time_limit)
        return trigger_id

    def redeem(self, trigger_id: str) -> Person:
        trigger = self._triggers.get(trigger_id)
        if trigger is None:
            raise Refusal("invalid_trigger_id")
        if trigger.used:
            raise Refusal("exchanged_trigger_id")
        if time.monotonic() > trigger.expires:
            raise Refusal("expired_trigger_id")
        trigger.used = True
        return trigger.person

    def check(self, definition: Json, kind: str, replaces: View | None = None) -> None:
        validate_view(definition)
        if definition["type"] != kind:
            raise Refusal("invalid_arguments", f"must be a {kind} [json-pointer:/view/type]")
        if has_file_input(definition["blocks"]):
            self._workspace.need_scope("files:read")
        self._workspace.check_files(definition["blocks"], "invalid_arguments")
        if self.find(external_id=definition.get("external_id")) not in (None, replaces):
            raise Refusal("duplicate_external_id")

    def find(self, view_id: str | None = None, external_id: str | None = None) -> View | None:
        for person in self._workspace.people.values():
            for view in filter(None, [*person.modals, person.home]):
                named = external_id and view.definition.get("external_id") == external_id
                if named or view.id == view_id:
                    return view
        return None

    def push(self, person: Person, definition: Json) -> View:
        if len(person.modals) >= _MAX_STACK:
            raise Refusal("push_limit_reached")
        below = person.modals[-1] if person.modals else None
        person.modals.append(View(self._workspace.new_id("V"), person.id, definition, below))
        return person.modals[-1]

    def update(self, view: View, definition: Json) -> None:
        self._workspace.stale_inputs += view.update_and_find_stale(definition)

    def answer_submission(self, person: Person, view: View, reply: Json) -> None:
        """Do what the ack of a `view_submission` asks for."""
        self.unanswered.discard(view)
        if view not in person.modals:
            return
        match reply.get("response_action"):
            case None if not reply:
                del person.modals[person.modals.index(view) :]
            case "clear":
                person.modals.clear()
            case "update":
                self.check(reply.get("view", {}), "modal", view)
                self.update(view, reply["view"])
            case "push":
                self.check(reply.get("view", {}), "modal")
                self.push(person, reply["view"])
            case "errors":
                view.errors = _input_errors(view, reply.get("errors", {}))
            case other:
                raise Refusal("invalid_response_action", str(other))


def _input_errors(view: View, errors: Json) -> dict[str, str]:
    inputs = {block["block_id"] for block in view.blocks if block["type"] == "input"}
    if not errors or not errors.keys() <= inputs:
        raise Refusal("invalid_response_action", f"errors must name input blocks: {list(errors)}")
    return dict(errors)
