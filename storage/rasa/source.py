"""A project file as Rasa sees it, and edits to it that leave every other byte alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from labeling.errors import InputError

MAX_FILE_BYTES = 20_000_000
MAX_LINES = 500_000

_BOM = "\ufeff"
_BREAKS = "\n\r\x85\u2028\u2029"
_LINE_END = re.compile(f"\r\n|[{_BREAKS}]")
# A doubled backslash is matched only so that its second half starts no escape.
_ESCAPE = re.compile(
    r"\\\\|(\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})"
    r"|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\[uU])"
)
# Backslashes before the letter would pair up with the one that begins its escape.
_NOT_ASCII = re.compile(r"(?<!\\)\\*+[^\x00-\x7f]")


class Splice(NamedTuple):
    """Put `text` in place of `Source.text[start:end]`."""

    start: int
    end: int
    text: str = ""


class Source:
    r"""One file. `stored` is what the disk holds; every position is an index into `text`.

    They differ by a byte order mark, and because Rasa turns `\u00e9` into `é` before it parses a
    YAML file that is all ASCII, even in a comment.
    """

    def __init__(self, path: Path, stored: str) -> None:
        self.path = path
        self.stored = stored
        self.text = stored.removeprefix(_BOM)
        self._escape_positions: list[int] = []
        self._shifts = [len(stored) - len(self.text)]
        if len(stored) > MAX_FILE_BYTES or max(map(stored.count, _BREAKS)) > MAX_LINES:
            raise _too_large(path)
        if stored.isascii() and not self.is_json:
            self.text = _ESCAPE.sub(self._unescape, stored)

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
            if len(content) > MAX_FILE_BYTES:
                raise _too_large(path)
            return cls(path, content.decode())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None

    @cached_property
    def is_json(self) -> bool:
        return self.path.suffix.lower() == ".json"

    @cached_property
    def newline(self) -> str:
        first = re.search("\r\n|[\n\r]", self.text)
        return first.group() if first else "\n"

    def place(self, position: int) -> str:
        """The file and line, for a message."""
        return f"{self.path}, line {len(_LINE_END.findall(self.text, 0, position)) + 1}"

    def error(self, position: int, cause: str) -> InputError:
        return InputError(f"{self.place(position)}: {cause}")

    def line_start(self, position: int) -> int:
        return self.text.rfind(self.newline[-1], 0, position) + 1

    def column(self, position: int) -> int:
        return position - self.line_start(position)

    def next_line(self, position: int) -> int:
        """Where the following line starts, or the end of the text."""
        found = _LINE_END.search(self.text, position)
        return found.end() if found else len(self.text)

    def insert_lines(self, lines: Iterable[str], indent: int, after: Iterable[int]) -> Splice:
        """Add lines below the line that holds the last of these positions.

        A last line with no line end is passed over if it can be: ending it would change it.
        """
        places = [self.next_line(position) for position in after]
        added = "".join(" " * indent + line + self.newline for line in lines)
        for place in reversed(places):
            if self.text.endswith(("\n", "\r"), 0, place):
                return Splice(place, place, added)
        return Splice(places[-1], places[-1], self.newline + added if self.text else added)

    def spliced(self, splices: Iterable[Splice]) -> "Source":
        pieces, done = [], 0
        for start, end, text in sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]):
            pieces.append(self.stored[done : self._stored_position(start)])
            # One raw `é` would end the decoding of the escapes that the file already has.
            pieces.append(_NOT_ASCII.sub(_escape, text) if self._escape_positions else text)
            done = max(done, self._stored_position(end))
        stored = "".join(pieces) + self.stored[done:]
        if not (self.stored.isascii() or self.is_json):
            stored = with_literal_backslashes(stored, self.newline)
        return Source(self.path, stored)

    def _stored_position(self, position: int) -> int:
        return position + self._shifts[bisect_left(self._escape_positions, position)]

    def _unescape(self, match: re.Match[str]) -> str:
        escape = match.group(1)
        if not escape:
            return match.group()
        try:
            halves = escape.encode().decode("raw_unicode_escape")
            character = halves.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise self.error(
                match.start(),
                f"Rasa takes `{escape}` for a broken Unicode escape; "
                "put a space after the backslash",
            ) from None
        self._escape_positions.append(match.start() - self._shifts[-1])
        self._shifts.append(self._shifts[-1] + len(escape) - 1)
        return character


def with_literal_backslashes(content: str, newline: str = "\n") -> str:
    """YAML in which Rasa will decode no escape, by a comment that is not ASCII if it needs one."""
    if content.isascii() and any(_ESCAPE.findall(content)):
        return f"# This é keeps Rasa from decoding the backslashes below.{newline}{content}"
    return content


def _escape(match: re.Match[str]) -> str:
    codes = map(ord, match.group())
    return "".join(f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}" for code in codes)


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: over the limit of {MAX_FILE_BYTES // 10**6} MB or {MAX_LINES:,} lines "
        "for one file; split it"
    )
