"""Turning Slack's markup back into what the person wrote."""

import re
from collections.abc import Mapping

BRACKETS = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_CODE = re.compile(r"```(.+?)```|`([^`\n]+)`", re.DOTALL)
EMOJI = re.compile(r"(?<![\w:])(?::(?:[a-z][a-z0-9_+'-]{0,99}|[+-]1|100):){1,50}(?![\w:])")
# A mark opens and closes at the edge of a word: 2*3*4 and snake_case_name are not styled.
_STYLE = r"""
    (?<![^\W_]) (?<![M/]) [M] (?!\s)
    (?: [^M\n] | (?<=[^\W_]) [M] (?=[^\W_]) )++
    (?<!\s) [M] (?![^\W_]|[M])
"""
_BOLD, _ITALIC, STRUCK = (re.compile(_STYLE.replace("M", mark), re.VERBOSE) for mark in "*_~")


def plain_text(
    markup: str,
    *,
    bot_user_id: str | None = None,
    names: Mapping[str, str] | None = None,
    keep_code: bool = False,
    keep_emoji: bool = False,
) -> str:
    """The text without styles, emoji codes and mentions of the bot, and with links as their labels.

    `names` gives users' and channels' names by id; others become `@user` and `#channel`.
    `keep_code` leaves the backticks around code, and `keep_emoji` the codes of emoji.
    """
    if bot_user_id:
        markup = re.sub(rf"<@{re.escape(bot_user_id)}(?:\|[^<>]*)?>[:,]?[ \xa0]*", "", markup)
    text = _without_styles(markup, keep_emoji)
    if not keep_code:
        text = _CODE.sub(lambda code: code[1] or code[2], text)
    text = BRACKETS.sub(lambda match: _resolve(match[1], match[2], names or {}), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def blotted(markup: str) -> str:
    """A copy to look for marks in, with dots for code and links, since their marks are literal."""
    for literal in (BRACKETS, _CODE):
        markup = literal.sub(lambda match: "." * len(match[0]), markup)
    return markup


def _without_styles(markup: str, keep_emoji: bool) -> str:
    prose = blotted(markup)
    dropped: set[int] = set()
    for emoji in () if keep_emoji else EMOJI.finditer(prose):
        space_before = prose[emoji.start() - 1 : emoji.start()] == " "
        dropped.update(range(emoji.start() - space_before, emoji.end()))
    for style in (_BOLD, _ITALIC, STRUCK):
        for styled in style.finditer(prose):
            dropped.update((styled.start(), styled.end() - 1))
    return "".join(character for index, character in enumerate(markup) if index not in dropped)


def _resolve(target: str, label: str | None, names: Mapping[str, str]) -> str:
    sign, name = target[:1], target[1:]
    if sign in ("@", "#"):
        called = names.get(name) or label or ("user" if sign == "@" else "channel")
        return sign + "_".join(called.split())  # one word, so that masking hides all of it
    if sign == "!" and name.startswith("date^"):
        return label or ""
    if sign == "!":
        return "@" + (label or ("group" if "^" in name else name)).removeprefix("@")
    return label or target.removeprefix("mailto:").removeprefix("tel:")
