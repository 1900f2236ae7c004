"""Reading UTF-8 text files, gzipped or not, as lines or JSON, with faults reported by line."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from labeling.errors import InputError
from storage.formats.limits import MAX_LINE_LENGTH, check_size

# A doubled backslash and a whole pair are matched only so that they are passed over.
_SURROGATE = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")
_FENCE = re.compile(r"\s*`{3,} ?\w*\s*")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def line_error(path: Path | str, line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def format_of(path: Path) -> str:
    """The suffix that names the format: `.csv` for `Log.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def first_bytes(path: Path, size: int = 65_536) -> bytes:
    """Enough to tell what a file is. Nothing of a pipe, which can be read only once."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(size)


def read_lines(path: Path, max_size: int | None) -> Iterator[str]:
    """Each line with its own line ending."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    size = 0
    try:
        # Undecodable bytes are let through, so that the refusal can name their line.
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH + 1), ""), 1):
                if len(line) > MAX_LINE_LENGTH:
                    cause = f"longer than the limit of {MAX_LINE_LENGTH:,} characters"
                    raise line_error(path, number, cause)
                if max_size:
                    size += len(line)
                    check_size(path, size, max_size)
                line.encode()
                yield line
    except UnicodeEncodeError:
        raise not_utf8(path, number) from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: not a gzip file, or a damaged one ({error})") from None


def is_fence(line: str) -> bool:
    """Whether it opens or closes a Markdown code block, as in what is copied from a chat."""
    return "```" in line and _FENCE.fullmatch(line) is not None


def fence_hint(text: str) -> str:
    """For a message about a document that cannot be parsed."""
    return " (delete the lines with ```)" if any(map(is_fence, text.splitlines())) else ""


def not_utf8(path: Path, line: int) -> InputError:
    return line_error(path, line, 'not UTF-8 text; save it as UTF-8 (in Excel, "CSV UTF-8")')


def parse_json(text: str, path: Path | str, first_line: int = 1) -> Any:
    try:
        value = json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise line_error(path, first_line + error.lineno - 1, cause + fence_hint(text)) from None
    except RecursionError:
        raise line_error(path, first_line, "JSON nested past the limit of 900 levels") from None
    except ValueError:
        raise line_error(path, first_line, "holds a number with too many digits") from None
    for escape in _SURROGATE.finditer(text) if "\\u" in text else ():
        if escape[1]:
            cause = f"holds half of a character, as when an emoji is cut off; delete {escape[1]}"
            raise line_error(path, first_line + text.count("\n", 0, escape.start()), cause)
    return value


def list_items(document: str, start: int) -> Iterator[tuple[Any, int, int]]:
    """Each item of a valid JSON list with its span. `start` is just past the opening bracket."""
    decoder, end = json.JSONDecoder(), start
    while document[start := next_item(document, end)] != "]":
        item, end = decoder.raw_decode(document, start)
        yield item, start, end


def next_item(document: str, position: int) -> int:
    """Where a JSON list's next item starts, or the list closes."""
    gap = _BETWEEN_ITEMS.match(document, position)
    return gap.end() if gap else position
