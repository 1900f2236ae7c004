"""Blocks on show, and what each user has typed or chosen in them."""

import copy
import secrets
from typing import Any

from bot.sandbox.slack.blockkit import Element, elements_in, elements_of
from bot.sandbox.slack.server import Json

Key = tuple[str, str, str]


class Surface:
    def __init__(self) -> None:
        self.blocks: list[Json] = []
        self.revision = 0
        self._inputs: dict[str, dict[Key, Any]] = {}

    def show(self, blocks: list[Json]) -> None:
        """Replace the blocks. An input that keeps its ids keeps its value, even an initial one."""
        self.blocks = copy.deepcopy(blocks)
        self.revision += 1
        for block in self.blocks:
            block.setdefault("block_id", secrets.token_urlsafe(4))
            for element in elements_in(block):
                element.setdefault("action_id", secrets.token_urlsafe(4))
        for user_id, old in self._inputs.items():
            self._inputs[user_id] = {
                key: old.get(key, initial) for key, initial in self._initial_values().items()
            }

    def inputs(self, user_id: str) -> dict[Key, Any]:
        if user_id not in self._inputs:
            self._inputs[user_id] = self._initial_values()
        return self._inputs[user_id]

    def state(self, user_id: str) -> Json:
        """The inputs as Slack sends them to the app."""
        inputs = self.inputs(user_id)
        values: dict[str, Json] = {}
        for element in self._holders():
            values.setdefault(element.block_id, {})[element.action_id] = {
                "type": element.type,
                element.state_field: inputs[element.key],
            }
        return {"values": values}

    def _holders(self) -> list[Element]:
        return [element for element in elements_of(self.blocks) if element.state_field]

    def _initial_values(self) -> dict[Key, Any]:
        return {element.key: element.initial for element in self._holders()}


class View(Surface):
    """A modal or a Home tab."""

    def __init__(self, id: str, user_id: str, definition: Json, below: "View | None") -> None:
        super().__init__()
        self.id = id
        self.user_id = user_id
        self.root_id: str = below.root_id if below else id
        self.previous_id = below.id if below else None
        self.update(definition)

    def update(self, definition: Json) -> None:
        self.show(definition["blocks"])
        self.inputs(self.user_id)
        self.definition = definition
        self.hash = f"{self.revision}.{secrets.token_hex(4)}"
        self.errors: dict[str, str] = {}

    def update_and_find_stale(self, definition: Json) -> list[str]:
        """Names the inputs that now hold a value meant for the form before."""
        before = self._initial_values()
        is_same_form = all(
            definition.get(name) == self.definition.get(name)
            for name in ("callback_id", "private_metadata")
        )
        self.update(definition)
        held = self.inputs(self.user_id)
        return [
            f"{key} holds {held[key]!r}, not {initial!r}"
            for key, initial in self._initial_values().items()
            if held[key] != initial and not (is_same_form and before[key] == initial)
        ]

    def as_json(self) -> Json:
        return {
            "private_metadata": "",
            "callback_id": "",
            "external_id": "",
            **self.definition,
            "id": self.id,
            "blocks": self.blocks,
            "state": self.state(self.user_id),
            "hash": self.hash,
            "root_view_id": self.root_id,
            "previous_view_id": self.previous_id,
        }
