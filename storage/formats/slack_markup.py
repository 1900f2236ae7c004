"""Turning Slack's markup back into what the person wrote."""

import re
from collections.abc import Mapping

_BRACKETS = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_CODE = re.compile(r"```(.+?)```|`([^`\n]+)`", re.DOTALL)
_EMOJI = re.compile(r"(?<![\w:])(?::(?:[a-z][a-z0-9_+'-]{0,99}|[+-]1|100):){1,50}(?![\w:])")
# A mark opens and closes at the edge of a word: 2*3*4 and snake_case_name are not styled.
_STYLE = r"""
    (?<![^\W_]) (?<![M/]) [M] (?!\s)
    (?: [^M\n] | (?<=[^\W_]) [M] (?=[^\W_]) )++
    (?<!\s) [M] (?![^\W_]|[M])
"""
_STYLES = [re.compile(_STYLE.replace("M", mark), re.VERBOSE) for mark in "*_~"]


def plain_text(
    markup: str,
    *,
    bot_user_id: str | None = None,
    names: Mapping[str, str] | None = None,
    keep_code: bool = False,
) -> str:
    """The text without styles, emoji codes and mentions of the bot, and with links as their labels.

    `names` gives users' and channels' names by id; others become `@user` and `#channel`.
    `keep_code` leaves the backticks around code.
    """
    if bot_user_id:
        markup = re.sub(rf"<@{re.escape(bot_user_id)}(?:\|[^<>]*)?>[:,]?[ \xa0]*", "", markup)
    text = _without_styles(markup)
    if not keep_code:
        text = _CODE.sub(lambda code: code[1] or code[2], text)
    text = _BRACKETS.sub(lambda match: _resolve(match[1], match[2], names or {}), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def _without_styles(markup: str) -> str:
    # Marks are looked for in a copy with code and links blotted out, since theirs are literal.
    blotted = markup
    for literal in (_BRACKETS, _CODE):
        blotted = literal.sub(lambda match: "." * len(match[0]), blotted)
    dropped: set[int] = set()
    for emoji in _EMOJI.finditer(blotted):
        space_before = blotted[emoji.start() - 1 : emoji.start()] == " "
        dropped.update(range(emoji.start() - space_before, emoji.end()))
    for style in _STYLES:
        for styled in style.finditer(blotted):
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
