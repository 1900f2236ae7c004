"""Rows of JSON Lines, or of a JSON list."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path
from reprlib import repr as excerpt
from typing import Any

from storage.formats.json_text import parse_json
from storage.formats.limits import MAX_JSON_SIZE, check_size
from storage.formats.lines import line_error
from storage.formats.row import Header, Row

_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def json_lines_rows(lines: Iterable[str], path: Path, required: Sequence[str]) -> Iterator[Row]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    return _rows(((n, parse_json(line, path, n)) for n, line in numbered), path, required)


def json_list_rows(lines: Iterable[str], path: Path, required: Sequence[str]) -> Iterator[Row]:
    buffer = StringIO()
    for line in lines:
        buffer.write(line)
        check_size(path, buffer.tell(), MAX_JSON_SIZE)
    document = buffer.getvalue()
    items = parse_json(document, path)
    return _rows(zip(_item_lines(document), items, strict=False), path, required)


def _item_lines(document: str) -> Iterator[int]:
    """The line on which each item of a valid JSON list starts."""
    decoder = json.JSONDecoder()
    line, counted, end = 1, 0, document.index("[") + 1
    while (gap := _BETWEEN_ITEMS.match(document, end)) and document[gap.end()] != "]":
        line += document.count("\n", counted, gap.end())
        counted = gap.end()
        yield line
        _, end = decoder.raw_decode(document, counted)


def _rows(values: Iterable[tuple[int, Any]], path: Path, required: Sequence[str]) -> Iterator[Row]:
    names: list[str] = []
    for line, value in values:
        if not isinstance(value, dict):
            cause = f'expected an object such as {{"text": "..."}}, not {excerpt(value)}'
            raise line_error(path, line, cause)
        if not value:
            continue
        if list(value) != names:
            names = list(value)
            header = Header(names, required, path, line)
        yield Row(header, list(value.values()), line)
