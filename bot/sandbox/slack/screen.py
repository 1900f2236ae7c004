"""A modal, Home tab or message as one user saw it at one moment, and what they can do on it."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from bot.sandbox.slack.blockkit import Element, elements_of, options_in, text_of
from bot.sandbox.slack.delivery import Delivery
from bot.sandbox.slack.interactions import Interactions
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.server import Json
from bot.sandbox.slack.surface import View
from bot.sandbox.slack.workspace import Message
from bot.slack.acks import PLACEHOLDER

_PLACEHOLDER_SECONDS = 60
_MAX_FILE_BYTES = 10 * 2**20

Target = str | Element
"""An element, or its action id, block id, label or placeholder."""


class Screen:
    """Keep one while the app moves on, and its buttons are stale buttons."""

    def __init__(self, interactions: Interactions, surface: View | Message) -> None:
        self.surface = surface
        self.data = surface.as_json()
        self.blocks = surface.blocks
        self.elements = elements_of(self.blocks)
        self._revision = surface.revision
        self._interactions = interactions
        self._person = interactions.person
        self._workspace = interactions.workspace

    def __repr__(self) -> str:
        return f"<screen {self.text[:300]!r}>"

    @property
    def title(self) -> str:
        return text_of(self.data.get("title"))

    @property
    def text(self) -> str:
        """All that is written on it, with mrkdwn left as it was sent."""
        parts = [self.data.get("title"), self.blocks, self.data.get("submit")]
        return text_of(parts) if self.blocks else self.data.get("text", self.title)

    @property
    def errors(self) -> dict[str, str]:
        """The complaints now shown under inputs, by block id."""
        return self.surface.errors if isinstance(self.surface, View) else {}

    @property
    def is_current(self) -> bool:
        surface = self.surface
        with self._workspace.lock:
            if isinstance(surface, Message):
                in_front = surface.ts in surface.channel.messages
            else:
                in_front = surface in (self._person.home, *self._person.modals[-1:])
            return in_front and surface.revision == self._revision

    def find_all(self, name: str, block: str | None = None) -> list[Element]:
        return [
            element
            for element in self.elements
            if name in (element.action_id, element.label, element.block_id)
            and block in (None, element.block_id)
        ]

    def find(self, target: Target, block: str | None = None) -> Element:
        found = [target] if isinstance(target, Element) else self.find_all(target, block)
        if len(found) != 1:
            raise LookupError(f"{len(found)} elements match {target!r} among {self.elements}")
        return found[0]

    def value(self, target: Target, block: str | None = None) -> Any:
        """What the input holds now: text, an option, a list of options, a user id or a date."""
        with self._workspace.lock:
            return self.surface.inputs(self._person.id)[self.find(target, block).key]

    def press(self, target: Target, block: str | None = None) -> Delivery:
        button = self._of_type(target, block, "button")
        self._interactions.presses += 1
        fields = {key: button.data[key] for key in button.data.keys() & {"text", "value", "style"}}
        return self._interactions.act(self.surface, self.data, button, fields)

    def search(self, target: Target, query: str, block: str | None = None) -> list[Json]:
        """Type into an external select; gives the options that `choose` then takes."""
        return options_in(self.suggestions(target, query, block))

    def suggestions(self, target: Target, query: str, block: str | None = None) -> Json:
        """The app's whole answer to a search, with any groups."""
        menu = self._of_type(target, block, "external_select")
        return self._interactions.search(self.surface, self.data, menu, query)

    def choose(self, target: Target, choice: str, block: str | None = None) -> Delivery | None:
        """An option's value or label; in other menus, the id of a user or channel, or a date."""
        element = self._of_type(target, block, "select", "overflow", "radio_buttons", "datepicker")
        if element.takes_many:
            return self.tick(element, [choice])
        self._interactions.presses += 1
        if element.type == "users_select":
            return self._set(element, self._workspace.person(choice).id)
        if element.type == "conversations_select":
            return self._set(element, self._workspace.channels[choice].id)
        if element.type == "datepicker":
            return self._set(element, date.fromisoformat(choice).isoformat())
        option = self._option(element, choice)
        if element.type == "overflow":
            fields = {"selected_option": option}
            return self._interactions.act(self.surface, self.data, element, fields)
        return self._set(element, option)

    def tick(
        self, target: Target, choices: Iterable[str], block: str | None = None
    ) -> Delivery | None:
        """Leave exactly these ticked, in checkboxes or a multi-select."""
        kinds = ("checkboxes", "multi_static_select", "multi_external_select")
        element = self._of_type(target, block, *kinds)
        options = [self._option(element, choice) for choice in choices]
        if len(options) > element.data.get("max_selected_items", len(options)):
            raise Refusal("too_many_options", f"{element} takes fewer")
        before = {option["value"] for option in self._held(element)}
        self._interactions.presses += len(before ^ {option["value"] for option in options})
        return self._set(element, options)

    def untick(self, target: Target, choice: str, block: str | None = None) -> Delivery | None:
        element = self.find(target, block)
        dropped = self._option(element, choice)["value"]
        held = [option["value"] for option in self._held(element)]
        return self.tick(element, [value for value in held if value != dropped])

    def fill(
        self, target: Target, text: str, block: str | None = None, enter: bool = True
    ) -> Delivery | None:
        """Type, then press Enter, which tells the app if the block has `dispatch_action`."""
        element = self._of_type(target, block, "plain_text_input")
        config = element.data.get("dispatch_action_config", {})
        eager = "on_character_entered" in config.get("trigger_actions_on", [])
        return self._set(element, text or None, quietly=not (enter or eager))

    def attach(self, target: Target, name: str, content: bytes) -> None:
        """Put one file into a file input."""
        element = self._of_type(target, None, "file_input")
        types = element.data.get("filetypes")
        if types and name.rpartition(".")[2].lower() not in types:
            raise Refusal("file_type_not_allowed", f"this form takes {', '.join(types)}")
        if len(content) > _MAX_FILE_BYTES:
            raise Refusal("file_too_large", "a form takes files of up to 10 MB")
        with self._workspace.changing():
            file = self._workspace.add_private_file(name, content)
        self._set(element, [file], quietly=True)

    def submit(self, wait: bool = True) -> Delivery | None:
        """None when Slack's own checks stop it before it is sent. See `errors` either way.

        If the ack holds a placeholder, `wait` waits for the screen that it stands for.
        """
        view = self._modal()
        if "submit" not in self.data:
            raise LookupError(f"{self} has no submit button")
        self._interactions.presses += 1
        with self._workspace.changing():
            inputs = view.inputs(self._person.id)
            complaints = {
                element.block_id: _complaint(element, inputs[element.key])
                for element in elements_of(view.blocks)
                if element.block["type"] == "input"
            }
            view.errors = {block_id: text for block_id, text in complaints.items() if text}
            if self.is_current:
                self.data = view.as_json()  # so that a second press sends what was typed, too
        if view.errors and self.is_current:
            return None
        delivery = self._interactions.submit(view, self.data)
        if wait:
            self._workspace.wait_for(
                lambda: not any(map(_is_placeholder, self._person.modals)),
                _PLACEHOLDER_SECONDS,
                "the screen after a placeholder",
            )
        return delivery

    def close(self, everything: bool = False) -> Delivery | None:
        """The modal's own close button, or with `everything` the cross that shuts the stack."""
        view = self._modal()
        if view not in self._person.modals:
            raise LookupError(f"{self} is closed already")
        self._interactions.presses += 1
        return self._interactions.close(view, everything)

    def _modal(self) -> View:
        if not isinstance(self.surface, View) or self.data["type"] != "modal":
            raise LookupError(f"{self} is not a modal")
        return self.surface

    def _of_type(self, target: Target, block: str | None, *endings: str) -> Element:
        element = self.find(target, block)
        if not element.type.endswith(endings):
            raise LookupError(f"{element} is no {' or '.join(endings)}")
        return element

    def _held(self, element: Element) -> list[Json]:
        with self._workspace.lock:
            held = self.surface.inputs(self._person.id).get(element.key) or []
        return held if isinstance(held, list) else [held]

    def _option(self, element: Element, choice: str) -> Json:
        options = element.options
        if element.type.endswith("external_select"):
            suggested = self._interactions.suggested.get(element.key, {})
            options = options_in(suggested) + self._held(element)
        by_label = {option["text"]["text"]: option for option in reversed(options)}
        by_value = {option["value"]: option for option in options}
        if option := by_value.get(choice) or by_label.get(choice):
            return option
        raise LookupError(f"{element} offers no {choice!r}, only {sorted(by_label)}")

    def _set(self, element: Element, value: Any, quietly: bool = False) -> Delivery | None:
        with self._workspace.changing():
            inputs = self.surface.inputs(self._person.id)
            if element.key in inputs:
                inputs[element.key] = value
                self.errors.pop(element.block_id, None)
        if quietly or not element.tells_app:
            return None
        fields = {str(element.state_field): value}
        return self._interactions.act(self.surface, self.data, element, fields)


def _is_placeholder(view: View) -> bool:
    return view.definition.get("external_id", "").startswith(PLACEHOLDER)


def _complaint(element: Element, value: Any) -> str | None:
    if not value or (isinstance(value, str) and not value.strip()):
        return None if element.block.get("optional") else "Please complete this required field."
    if element.type == "plain_text_input":
        least, most = element.data.get("min_length", 0), element.data.get("max_length", 3000)
        if not least <= len(value) <= most:
            return f"Please enter between {least} and {most} characters."
    return None
