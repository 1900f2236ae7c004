"""Validating Block Kit as Slack does, and finding elements in it. Needs no running sandbox."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from bot.sandbox.slack import blockkit_schema
from bot.sandbox.slack.refusals import Refusal
from bot.sandbox.slack.server import Json

_MAX_VIEW_BYTES = 250_000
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
    "conversations_select": ("selected_conversation", "initial_conversation"),
    "file_input": ("files", ""),
    "datepicker": ("selected_date", "initial_date"),
}


def validate_blocks(blocks: Any) -> None:
    """Raise `Refusal` unless Slack would post a message with these blocks."""
    problems = _misfits(blockkit_schema.MessageBlocks, {"blocks": blocks})
    _refuse("invalid_blocks", problems or _block_problems(blocks, "/blocks"))
    if has_file_input(blocks):
        raise Refusal("invalid_blocks", "file_input is for modals only")


def has_file_input(blocks: list[Json]) -> bool:
    return any(element.type == "file_input" for element in elements_of(blocks))


def validate_view(view: Any) -> None:
    """Raise `Refusal` unless Slack would show this modal or Home tab."""
    _refuse(
        "invalid_arguments",
        _misfits(blockkit_schema.AnyView, {"view": view}) or _view_problems(view),
    )
    if len(json.dumps(view, ensure_ascii=False).encode()) > _MAX_VIEW_BYTES:
        raise Refusal("view_too_large")


def validate_suggestions(reply: Any) -> None:
    """Raise `Refusal` unless Slack would list these options under an external select."""
    _refuse("invalid_options", _misfits(blockkit_schema.Suggestions, reply))
    if reply.keys() >= {"options", "option_groups"}:
        raise Refusal("invalid_options", "must define only one of `options` and `option_groups`")


def _refuse(error: str, problems: Iterable[str]) -> None:
    if details := list(problems):
        raise Refusal(error, *details)


def _misfits(model: type[blockkit_schema.Part], value: Any) -> list[str]:
    try:
        model.model_validate(value)
    except ValidationError as error:
        return [f"{each['msg']} {_at(_pointer(value, each['loc']))}" for each in error.errors()]
    return [
        f"{name} must be left out, not null"
        for part in parts_of(value)
        for name, field in part.items()
        if field is None
    ]


def _pointer(value: Any, location: tuple[int | str, ...]) -> str:
    """Pydantic's location without the union tags that it puts between the keys."""
    pointer, tag_due = "", True
    for step in location:
        if tag_due and isinstance(value, dict) and step == value.get("type"):
            tag_due = False
            continue
        pointer, tag_due = f"{pointer}/{step}", True
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int):
            value = value[step]
    return pointer


def _at(pointer: str) -> str:
    return f"[json-pointer:{pointer}]"


def _repeated(names: Iterable[str | None]) -> list[str]:
    return [name for name, count in Counter(names).items() if name and count > 1]


def _view_problems(view: Json) -> Iterator[str]:
    yield from _block_problems(view["blocks"], "/view/blocks")
    has_input = any(block["type"] == "input" for block in view["blocks"])
    if view["type"] == "modal" and has_input and "submit" not in view:
        yield f"must define `submit` to use an input block in modals {_at('/view')}"
    if sum(part.get("focus_on_load", False) for part in parts_of(view)) > 1:
        yield f"only one element can have focus_on_load {_at('/view/blocks')}"


def _block_problems(blocks: list[Json], pointer: str) -> Iterator[str]:
    for block_id in _repeated(block.get("block_id") for block in blocks):
        yield f'block_id "{block_id}" already exists {_at(pointer)}'
    for index, block in enumerate(blocks):
        where = _at(f"{pointer}/{index}")
        if block["type"] == "section" and not block.keys() & {"text", "fields"}:
            yield f"must define either `text` or `fields` {where}"
        for action_id in _repeated(element.get("action_id") for element in elements_in(block)):
            yield f'action_id "{action_id}" already exists {where}'
        for part in parts_of(block):
            yield from (f"{problem} {where}" for problem in _part_problems(part))


def _part_problems(part: Json) -> Iterator[str]:
    kind = part.get("type", "")
    if kind == "image" and ("image_url" in part) == ("slack_file" in part):
        yield "must define exactly one of `image_url` and `slack_file`"
    if kind.endswith("static_select") and ("options" in part) == ("option_groups" in part):
        yield "must define exactly one of `options` and `option_groups`"
    if kind == "plain_text_input" and part.get("min_length", 0) > part.get("max_length", 3000):
        yield "min_length must not exceed max_length"
    if options := options_in(part):
        if kind in ("checkboxes", "radio_buttons"):
            for value in _repeated(option["value"] for option in options):
                yield f'option value "{value}" already exists'
        initial = [part["initial_option"]] if "initial_option" in part else []
        if any(option not in options for option in part.get("initial_options", initial)):
            yield "initial option must be one of the options, exactly"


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
