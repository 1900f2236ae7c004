"""An answer as typed, and as Slack gets it. It can format and link, and can ping nobody."""

import re

from bot.slack import kit
from labeling.text.addresses import address_in
from storage.formats.slack_markup import plain_text

_ADDRESS = r"(?:[^\s<>|`()]|\([^\s<>|`()]*\))+"
"""Its brackets come in pairs."""
_LINK = re.compile(
    r"<(?P<target>(?:https?://|mailto:)[^\s<>|]+|#[CG][A-Z0-9_]+)(?:\|(?P<label>[^<>\n]*))?>"
    rf"|\[(?P<words>[^\[\]<>\n]*)\]\((?P<address>(?:https?://|mailto:){_ADDRESS})\)"
    r"|(?P<bare>https?://[^\s<>|`]+)"
)
_BRACKETS = re.compile(r"<[^<>]*>")


def as_mrkdwn(typed: str) -> str:
    parts, position = [], 0
    for link in _LINK.finditer(typed):
        before = typed[: link.start()]
        target = link["target"] or link["address"] or address_in(link["bare"], before)
        inside = "|".join(filter(None, [target, link["label"] or link["words"]]))
        parts += [kit.escape(before[position:]), f"<{kit.escape(inside)}>"]
        position = link.start() + len(target) if link["bare"] else link.end()
    return "".join([*parts, kit.escape(typed[position:])])


def as_plain(typed: str) -> str:
    return plain_text(as_mrkdwn(typed))


def as_typed(message: str) -> str:
    """From a Slack message's markup. Styles and links stay, and mentions become plain words."""

    def resolve(brackets: re.Match[str]) -> str:
        return brackets[0] if _LINK.fullmatch(brackets[0]) else kit.escape(plain_text(brackets[0]))

    text = _BRACKETS.sub(resolve, message)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def fits(typed: str) -> bool:
    source = as_mrkdwn(typed)
    return kit.clip(source, kit.MAX_TEXT) == source


def fault_in(typed: str) -> str | None:
    """What a form says if Slack could not show this."""
    if not typed.strip():
        return "Please write some text."
    return None if fits(typed) else "This is too long for Slack. Please shorten it."
