"""An answer as typed, and as Slack gets it. It can format and link, and can ping nobody."""

import re

from bot.slack import kit
from storage.formats.slack_markup import plain_text

_LINK = re.compile(
    r"<(?P<target>(?:https?://|mailto:)[^\s<>|]+|#[CG][A-Z0-9_]+)(?:\|(?P<label>[^<>\n]*))?>"
    r"|(?P<bare>https?://[^\s<>|`]*[^\s<>|`.,:;!?'\")\]*_~])"
)
_BRACKETS = re.compile(r"<[^<>]*>")


def as_mrkdwn(typed: str) -> str:
    parts, position = [], 0
    for link in _LINK.finditer(typed):
        inside = "|".join(filter(None, [link["target"] or link["bare"], link["label"]]))
        parts += [kit.escape(typed[position : link.start()]), f"<{kit.escape(inside)}>"]
        position = link.end()
    return "".join([*parts, kit.escape(typed[position:])])


def as_typed(message: str) -> str:
    """From a Slack message's markup. Styles and links stay, and mentions become plain words."""

    def resolve(brackets: re.Match[str]) -> str:
        return brackets[0] if _LINK.fullmatch(brackets[0]) else kit.escape(plain_text(brackets[0]))

    text = _BRACKETS.sub(resolve, message)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def fits(typed: str) -> bool:
    source = as_mrkdwn(typed)
    return kit.clip(source, kit.MAX_TEXT) == source
