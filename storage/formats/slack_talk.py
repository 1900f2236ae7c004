"""A Slack message as the text that is kept of it for bug reports.

A query needs only its words. A report also needs where a link leads, what was struck out, what an
emoji says, and that there was a file.
"""

import re
from collections.abc import Mapping
from typing import Any

from labeling.text import MAX_TEXT_LENGTH, well_formed
from labeling.text.sentences import file_note
from storage.formats.slack_markup import BRACKETS, EMOJI, STRUCK, blotted, plain_text

# Outside Slack a code may not be drawn, so those that stand for a word become their character.
_SIGNS = {
    "❌": "x negative_squared_cross_mark heavy_multiplication_x",
    "✅": "white_check_mark heavy_check_mark ballot_box_with_check",
    "👍": "+1 thumbsup",
    "👎": "-1 thumbsdown",
    "➕": "heavy_plus_sign",
    "⚠": "warning",
    "⛔": "no_entry no_entry_sign",
    "🔴": "red_circle",
    "🟢": "large_green_circle",
    "→": "arrow_right",
    "←": "arrow_left",
}
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_CHARACTER = {name: sign for sign, names in _SIGNS.items() for name in names.split()} | {
    name: f"{number}." for number, name in enumerate(_NUMBERS, 1)
}
_MOOD = re.compile(
    r"face|smil|grin|laugh|joy|rofl|wink|blush|sweat|sob|cry|tear|scream|disappoint|confus|worried"
    r"|weary|tired|angry|rage|grimac|flushed|pensive|unamused|expressionless|frown|thinking|shrug"
    r"|eyes|no_evil|exploding|skull|pray|wave|clap|hand|muscle|heart|tada|party|rocket|sparkles"
    r"|^(?:fire|coffee|sunny|100|bow|sunglasses)$"
)
_NAMED_NEXT = re.compile(r"\b(?:an?|the|with|click|tap|press|type|add|send|pick|as|of) $", re.I)
_NAMED_BEFORE = re.compile(r" (?:emoji|icon|button|reaction|symbol|is|shows|turns|renders)\b")
_CODES = re.compile(r":([^:]+):")
_SCHEME = re.compile(r"[a-z]+:(?://)?")
_GONE = ("tombstone", "hidden_by_limit")


def talk_text(channel: str, message: Mapping[str, Any]) -> str:
    markup = message.get("text", "")[:MAX_TEXT_LENGTH]
    # Who is addressed tells dialogs apart, so people keep their ids until a draft masks them.
    ids = {user: user for user in re.findall(r"<@(\w+)", markup)}
    text = plain_text(_spelt_out(markup), names=ids, keep_code=True, keep_emoji=True)
    return well_formed(f"{text}\n{_files(channel, message)}").strip()


def _spelt_out(markup: str) -> str:
    """Still markup, with what `plain_text` would drop written so that it stays."""
    prose = blotted(markup)
    changes = [(link.span(), _with_address(link)) for link in BRACKETS.finditer(markup)]
    changes += [(emoji.span(), _emoji(emoji)) for emoji in EMOJI.finditer(prose)]
    for struck in STRUCK.finditer(prose):
        changes += [((at, at + 1), "~~") for at in (struck.start(), struck.end() - 1)]
    pieces, position = [], 0
    for (start, end), new in sorted(changes):
        before = markup[position:start]
        pieces += [before if new else before.removesuffix(" "), new]
        position = end
    return "".join(pieces) + markup[position:]


def _with_address(link: re.Match[str]) -> str:
    target, label = link[1], link[2]
    if not (label and (scheme := _SCHEME.match(target))):
        return link[0]
    # Slack makes a link of whatever looks like a domain, and labels it with what was typed.
    if label in (target, target[scheme.end() :]):
        return link[0]
    is_abridged = "…" in label and label.partition("…")[0] in target
    return f"<{target}>" if is_abridged else f"{label} (<{target}>)"


def _emoji(run: re.Match[str]) -> str:
    """A mood is left out, unless the sentence is about that emoji."""
    text = run.string
    is_named = _NAMED_NEXT.search(text, max(0, run.start() - 8), run.start()) or (
        _NAMED_BEFORE.match(text, run.end())
    )
    return "".join(
        _CHARACTER.get(name, f":{name}:")
        for name in _CODES.findall(run[0])
        if not name.startswith("skin-tone") and (is_named or not _MOOD.search(name))
    )


def _files(channel: str, message: Mapping[str, Any]) -> str:
    """A file's own address and name stay out, as they may name the workspace or a person."""
    files = [file for file in message.get("files") or () if file.get("mode") not in _GONE]
    if not files:
        return ""
    kinds = {str(file.get("mimetype")).partition("/")[0] for file in files}
    kind = "Screenshot" if kinds == {"image"} else "Video" if kinds == {"video"} else "File"
    # Slack leads its members on from here to their own workspace.
    link = f"https://slack.com/archives/{channel}/p{message['ts'].replace('.', '')}"
    if message.get("thread_ts") not in (None, message["ts"]):
        link += f"?thread_ts={message['thread_ts']}"
    return file_note(kind + "s" * (len(files) > 1), link)
