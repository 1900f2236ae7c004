"""Messages are written with `/autolf`. On their way out, that becomes the real command."""

import re
from typing import Any

from bot.config import COMMAND
from bot.slack import kit

_WRITTEN = re.compile(rf"(?<![\w/.~-]){COMMAND}(?![\w/-]|\.\w)")
_HOLDERS = ("view", "blocks", "text", "elements", "fields", "hint")
_MAX_HINT = 2_000


def in_text(command: str, text: str) -> str:
    """For a terminal or a file, where Slack's limits do not hold."""
    return _WRITTEN.sub(command, text)


def with_command(command: str, payload: Any) -> Any:
    """Only what is read changes: never a value, or the content of a field that is saved again."""
    return payload if command == COMMAND else _renamed(command, payload, kit.MAX_TEXT)


def _renamed(command: str, part: Any, limit: int) -> Any:
    match part:
        case str():
            text = in_text(command, part)
            return part if text == part else kit.clip(text, max(limit, len(part)))
        case list() | tuple():
            return [_renamed(command, item, limit) for item in part]
        case {"errors": dict(errors)}:
            return part | {"errors": {at: _renamed(command, e, limit) for at, e in errors.items()}}
        case {"type": "actions" | "header"}:  # short labels, which may be users' names for things
            return part
        case dict():
            return part | {
                key: _renamed(command, part[key], _MAX_HINT if key == "hint" else limit)
                for key in _HOLDERS
                if key in part
            }
    return part
