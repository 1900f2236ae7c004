"""Chat text as Markdown that only shows itself, on GitHub and GitLab alike.

Both look for mentions and references after parsing, so a backslash does not stop them. A
zero-width space does.
"""

import re

from labeling.text import one_line
from labeling.text.addresses import address_in
from labeling.text.sentences import STRUCK_OUT

_GAP = "\N{ZERO WIDTH SPACE}"
_MAX_TITLE_LENGTH = 255

_CODE_BLOCK = re.compile(r"```(.+?)```(?!`)", re.DOTALL)
_VERBATIM = re.compile(
    r"(?<!`)`(?P<code>[^`]+)`(?!`)"
    r"|(?<![^\s(:\"'“‘=,])(?P<url>https?://[\w!#-;=?-\[\]-_~]+)"
)
_STRUCK = re.compile(rf"`[^`]*`|({STRUCK_OUT})")
_LABELLED_LINK = re.compile(r"`[^`]*`|!?\[([^\[\]`]*)\]\((?=https?://)")
_TRACKER_PAGE = re.compile(r"/(issues|pull|merge_requests|discussions|commit|assets|-)/")
_REFERENCE = re.compile(r"@|[#!&$](?=\d)|[%~](?=[\w\"])|GH-(?=\d)|:(?=//)", re.IGNORECASE)
_SYNTAX = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])")
_BETWEEN_LINES = re.compile(r"(?<=.)\n(?=.)")
_RULE = re.compile(r"[-=+;:\s]+")
# Closing keywords are read from the raw text of a pull request, code included.
_CLOSING = re.compile(
    r"\b(?=(?:clos|fix|resolv|implement)\w{0,3}:?\s+(?:issues?\s+)?(?:[\w./-]{0,200}#\d|gh-\d|http))\w",
    re.IGNORECASE,
)


def inert(text: str) -> str:
    """Markdown that pings nobody, closes nothing, runs no quick action and loads no image.

    Code keeps its form and its characters, and `~~struck~~` words stay struck. A code block brings
    its own blank lines, so the result may follow a list marker; do not indent it.
    """
    pieces = _CODE_BLOCK.split(_CLOSING.sub(rf"\g<0>{_GAP}", "\n".join(text.splitlines())))
    return "".join(
        _code_block(piece) if index % 2 else _lines(piece) for index, piece in enumerate(pieces)
    )


def inert_title(text: str) -> str:
    """Titles are not Markdown, but GitLab still follows the references in them."""
    title = _unlinked(one_line(text))
    return title if len(title) <= _MAX_TITLE_LENGTH else title[: _MAX_TITLE_LENGTH - 1] + "…"


def _code_block(code: str) -> str:
    """Indented by one space, which is not shown, so that no line begins with a quick action."""
    longest = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest + 1)
    lines = [fence, *code.strip("\n").split("\n"), fence]
    return "\n\n" + "".join(f" {line}\n" for line in lines) + "\n"


def _lines(prose: str) -> str:
    """GitLab runs lines together unless they end in two spaces."""
    return _BETWEEN_LINES.sub("  \n", "\n".join(map(_line, prose.split("\n"))))


def _line(line: str) -> str:
    # The address stays in sight, so that no label can mislead about it.
    line = _LABELLED_LINK.sub(lambda m: m[0] if m[1] is None else f"{m[1]} (", line).strip()
    written = [_GAP] if line.startswith("/") or _RULE.fullmatch(line) else []
    position = 0
    for struck in (match for match in _STRUCK.finditer(line) if match[1]):
        written += [_inline(line[position : struck.start()]), f"~~{_inline(struck[1][2:-2])}~~"]
        position = struck.end()
    return "".join(written) + _inline(line[position:])


def _inline(line: str) -> str:
    written: list[str] = []
    position = 0
    for match in _VERBATIM.finditer(line):
        before = _prose(line[position : match.start()])
        # The backticks of two spans must not touch.
        written.append(before or (_GAP if written else ""))
        # A link to an issue would leave a note on that issue, and one to an upload would embed it.
        url = match["url"] and address_in(match["url"], line[: match.start()])
        clickable = url and not _TRACKER_PAGE.search(url)
        written.append(f"<{url}>" if clickable else f"`{url or match['code']}`")
        position = match.start() + len(url) if url else match.end()
    return "".join(written) + _prose(line[position:])


def _prose(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", _unlinked(text))


def _unlinked(text: str) -> str:
    return _REFERENCE.sub(rf"\g<0>{_GAP}", text)
