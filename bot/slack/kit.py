"""Block Kit's pieces, each kept within Slack's limits.

Every string given here is shown as plain text, so it can ping, link and format nothing. Only
`mrkdwn`, `markup` and `markup_note` take mrkdwn, and any user's text must pass `escape` first.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

Block = dict[str, Any]

DIVIDER: Block = {"type": "divider"}
MAX_OPTIONS = 100
MAX_TEXT = 3_000


def clip(text: str, limit: int) -> str:
    """Cut from the middle, since long names often differ at their end.

    Slack counts UTF-16 units, so an emoji counts twice.
    """
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return text
    tail = limit // 3
    ends = units[: 2 * (limit - tail - 1)], units[len(units) - 2 * tail :]
    return "…".join(end.decode("utf-16-le", "ignore") for end in ends)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def token(name: str) -> str:
    """Stands for a name of any length in a value, which Slack limits."""
    return hashlib.blake2b(name.encode(), digest_size=8).hexdigest()


def name_of(given: str, names: Iterable[str]) -> str | None:
    """The name that a token stands for."""
    return next((name for name in names if token(name) == given), None)


def plain(text: str, limit: int = MAX_TEXT) -> Block:
    return {"type": "plain_text", "text": clip(text.strip(), limit) or "–", "emoji": False}


def mrkdwn(source: str) -> Block:
    return {"type": "mrkdwn", "text": clip(source, MAX_TEXT), "verbatim": True}


def header(text: str) -> Block:
    return {"type": "header", "text": plain(text, 150)}


def section(text: str, accessory: Block | None = None) -> Block:
    return _without_none(type="section", text=plain(text), accessory=accessory)


def markup(source: str, accessory: Block | None = None) -> Block:
    return _without_none(type="section", text=mrkdwn(source), accessory=accessory)


def note(*parts: str | Block) -> Block:
    """Small grey print."""
    elements = [plain(part, 2_000) if isinstance(part, str) else part for part in parts if part]
    return {"type": "context", "elements": elements[:10]}


def markup_note(source: str) -> Block:
    return note(mrkdwn(source))


def link(url: str, label: str) -> Block:
    """An element for `note`."""
    return mrkdwn(f"<{url}|{escape(label)}>")


def actions(*elements: Block, block_id: str | None = None) -> Block:
    # Action ids must differ within a block; a route ignores what follows the `#`.
    numbered = [
        {**element, "action_id": f"{element['action_id']}#{position}"}
        for position, element in enumerate(elements)
    ]
    return _without_none(type="actions", block_id=block_id, elements=numbered)


def button(
    label: str, action: str, value: Any = None, style: str | None = None, confirm: str | None = None
) -> Block:
    """`value` comes back as `Interaction.value`."""
    return _without_none(
        type="button",
        text=plain(label, 75),
        action_id=action,
        value=_dump(value),
        style=style,
        confirm=confirm and _confirmation(label, confirm, style),
    )


def option(label: str, value: Any, description: str = "") -> Block:
    small_print = plain(description, 75) if description else None
    return _without_none(text=plain(label, 75), value=_dump(value), description=small_print)


def overflow(action: str, options: Sequence[Block]) -> Block:
    return {"type": "overflow", "action_id": action, "options": list(options)}


def search(action: str, placeholder: str) -> Block:
    """A menu that asks the route `action` for its options."""
    return {
        "type": "external_select",
        "action_id": action,
        "placeholder": plain(placeholder, 150),
        "min_query_length": 0,
    }


def field(label: str, name: str, element: Block, hint: str = "", optional: bool = False) -> Block:
    """An input, whose value comes back as `Interaction.inputs[name]`.

    Slack keeps what was typed for as long as the block id stays, so what follows a `#` in `name`
    only sets this field apart from the same one on the screen before.
    """
    return _without_none(
        type="input",
        block_id=name,
        label=plain(label, 2_000),
        element={"action_id": "value", **element},
        hint=plain(hint, 2_000) if hint else None,
        optional=optional,
    )


def text_box(initial: str = "", multiline: bool = False, max_length: int = MAX_TEXT) -> Block:
    return _without_none(
        type="plain_text_input",
        initial_value=clip(initial, max_length) or None,
        multiline=multiline,
        max_length=max_length,
    )


def modal(
    title: str,
    blocks: Sequence[Block],
    *,
    submit: tuple[str, str] | None = None,
    value: Any = None,
    close: str = "Close",
) -> Block:
    """`submit` is the button's label and its route, which gets `value`."""
    return _without_none(
        type="modal",
        title=plain(title, 24),
        blocks=list(blocks),
        close=plain(close, 24),
        notify_on_close=True,
        submit=submit and plain(submit[0], 24),
        callback_id=submit and submit[1],
        private_metadata=_dump(value),
    )


def _confirmation(label: str, question: str, style: str | None) -> Block:
    return {
        "title": plain("Are you sure?"),
        "text": plain(question, 300),
        "confirm": plain(label, 30),
        "deny": plain("Cancel"),
        "style": style or "primary",
    }


def _dump(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _without_none(**fields: Any) -> Block:
    return {name: value for name, value in fields.items() if value is not None}
