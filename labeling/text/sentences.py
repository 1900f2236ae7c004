"""Sentences of chat messages, reviews and issues, exactly as their authors wrote them."""

import re

CODE_BLOCK = r"```[\s\S]*?(?:```|\Z)"
INLINE_CODE = r"`[^`\n]{1,500}`"
URL = r"\b(?:https?|ftp)://[^\s<>|]*[^\s<>|.,;:!?)\]'\"]"
STRUCK_OUT = r"(?<![^\s(])~~(?![\s~])[^~\n]{1,500}(?<!\s)~~(?![^\s.,;:!?)])"
FILE_NOTE = r"\[((?:Screenshot|Video|File)s?)[ ]in[ ]Slack:[ ]([^\s\]]{1,200})\]"
"""The line that stands for a message's files: their kind, and the message's address."""

# What must not be cut comes first, so that the scan steps over it.
_SCAN = re.compile(
    rf"""
      (?P<block>{CODE_BLOCK})
    | {INLINE_CODE}
    | {STRUCK_OUT}
    | {URL}
    | (?i:\b(?:e\.g|i\.e|eg|ie|vs|cf|re|mr|mrs|dr|approx|incl|fig)\.)
    | (?:^|(?<=:[ ]))\d{{1,2}}\.(?=[ ])
    | (?P<glued>(?<![^\s])[a-z]{{2,20}}\.(?=(?:[A-Z][a-z]{{1,20}}|I)[ ]))
    | (?P<stop>[.!?…]+[)"'”’]*)
    | (?P<wide_stop>[。！？]+)
    | (?P<line>\n)
    """,
    re.VERBOSE | re.MULTILINE,
)
_GOES_ON = re.compile(r"\s{0,20}(?:```|[,.;])|[ ]+[a-z]")
_BLOCK_FOLLOWS = re.compile(r"\s{0,20}```")
_WRAPPED_LINE = 60


def file_note(kind: str, link: str) -> str:
    return f"[{kind} in Slack: {link}]"


def sentence_spans(text: str, wrapped: bool = True) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Together they hold all but the white space.

    Code is never cut, and a code block stays with the sentence that leads into it.
    Unless the text may be `wrapped`, as a mail is, every line ends a sentence.
    """
    cuts = [match.end() for match in _SCAN.finditer(text) if _ends_sentence(match, wrapped)]
    spans = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(match: re.Match[str], wrapped: bool) -> bool:
    text, end, kind = match.string, match.end(), match.lastgroup
    following = text[end : end + 1]
    if kind == "block":
        return following not in ".,;" and not _GOES_ON.match(text, end)
    if kind is None or _BLOCK_FOLLOWS.match(text, end):
        return False
    if kind == "line" and wrapped:
        line = text[max(0, end - 1 - _WRAPPED_LINE) : end - 1]
        return not (len(line) == _WRAPPED_LINE and "\n" not in line and following.islower())
    if kind == "stop":
        if match[0].startswith(("..", "…")):
            return following.isspace() and not _GOES_ON.match(text, end)
        return following.isspace() or (match[0][-1] in "!?" and following.isupper())
    return True
