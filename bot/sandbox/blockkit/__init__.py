"""Refuse the Block Kit that Slack refuses. Needs no running sandbox."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import ValidationError

from bot.sandbox.blockkit import schema
from bot.sandbox.blockkit.elements import Json, elements_in, options_in, parts_of
from bot.sandbox.refusal import Refusal

_MAX_VIEW_BYTES = 250_000


def validate_blocks(blocks: Any) -> None:
    """Raise `Refusal` unless Slack would post a message with these blocks."""
    problems = _misfits(schema.MessageBlocks, {"blocks": blocks})
    _refuse("invalid_blocks", problems or _block_problems(blocks, "/blocks"))


def validate_view(view: Any) -> None:
    """Raise `Refusal` unless Slack would show this modal or Home tab."""
    _refuse("invalid_arguments", _misfits(schema.AnyView, {"view": view}) or _view_problems(view))
    if len(json.dumps(view, ensure_ascii=False).encode()) > _MAX_VIEW_BYTES:
        raise Refusal("view_too_large")


def validate_suggestions(reply: Any) -> None:
    """Raise `Refusal` unless Slack would list these options under an external select."""
    _refuse("invalid_options", _misfits(schema.Suggestions, reply))
    if reply.keys() >= {"options", "option_groups"}:
        raise Refusal("invalid_options", "must define only one of `options` and `option_groups`")


def _refuse(error: str, problems: Iterable[str]) -> None:
    if details := list(problems):
        raise Refusal(error, *details)


def _misfits(model: type[schema.Part], value: Any) -> list[str]:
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
