"""Finding things in valid Block Kit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# For each element that holds a value: its field in `state.values`, and the field that presets it.
_STATE_FIELDS = {
    "plain_text_input": ("value", "initial_value"),
    "static_select": ("selected_option", "initial_option"),
    "external_select": ("selected_option", "initial_option"),
    "radio_buttons": ("selected_option", "initial_option"),
    "multi_static_select": ("selected_options", "initial_options"),
    "multi_external_select": ("selected_options", "initial_options"),
    "checkboxes": ("selected_options", "initial_options"),
    "users_select": ("selected_user", "initial_user"),
    "datepicker": ("selected_date", "initial_date"),
}


@dataclass(frozen=True)
class Element:
    """A button, menu or input, with the block that it stands in."""

    block: Json
    data: Json

    @property
    def type(self) -> str:
        return self.data["type"]

    @property
    def block_id(self) -> str:
        return self.block["block_id"]

    @property
    def action_id(self) -> str:
        return self.data["action_id"]

    @property
    def key(self) -> tuple[str, str, str]:
        return self.block_id, self.action_id, self.type

    @property
    def label(self) -> str:
        shown = self.data.get("text") or self.block.get("label") or self.data.get("placeholder")
        return shown["text"] if shown else ""

    @property
    def options(self) -> list[Json]:
        return options_in(self.data)

    @property
    def state_field(self) -> str | None:
        """None for buttons and overflow menus, which hold no value."""
        return _STATE_FIELDS[self.type][0] if self.type in _STATE_FIELDS else None

    @property
    def takes_many(self) -> bool:
        return self.state_field == "selected_options"

    @property
    def initial(self) -> Any:
        return self.data.get(_STATE_FIELDS[self.type][1]) or ([] if self.takes_many else None)

    @property
    def tells_app(self) -> bool:
        """Whether a change reaches the app at once, or only with the submission."""
        return self.block["type"] != "input" or self.block.get("dispatch_action", False)

    def __repr__(self) -> str:
        return f"<{self.type} {self.label!r} action_id={self.action_id} block={self.block_id}>"


def elements_in(block: Json) -> list[Json]:
    """The block's interactive elements."""
    if block["type"] == "actions":
        return block["elements"]
    element = block.get("element") or block.get("accessory")
    return [element] if element and element["type"] != "image" else []


def elements_of(blocks: list[Json]) -> list[Element]:
    return [Element(block, data) for block in blocks for data in elements_in(block)]


def options_in(menu: Json) -> list[Json]:
    groups = menu.get("option_groups", [menu])
    return [option for group in groups for option in group.get("options", [])]


def parts_of(value: Any) -> Iterator[Json]:
    """Every object within, outermost first."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from parts_of(item)


def text_of(value: Any) -> str:
    """What a person reads: a line for each text, leaving out closed menus and dialogs."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    if not isinstance(value, dict):
        return ""
    kind = value.get("type", "")
    if kind in ("rich_text_section", "rich_text_quote", "rich_text_preformatted"):
        return "".join(map(_inline_text, value["elements"]))
    if kind in ("plain_text", "mrkdwn"):
        return value["text"]
    hidden = {"confirm", "initial_options"}
    if kind.endswith(("select", "overflow")):
        hidden |= {"options", "option_groups"}
    return text_of([field for name, field in value.items() if name not in hidden])


def _inline_text(inline: Json) -> str:
    match inline["type"]:
        case "user":
            return f"<@{inline['user_id']}>"
        case "channel":
            return f"<#{inline['channel_id']}>"
        case "emoji":
            return f":{inline['name']}:"
    return inline.get("text") or inline["url"]
