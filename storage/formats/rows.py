"""Reading rows from any table or JSON file."""

from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain
from pathlib import Path
from reprlib import repr as excerpt
from typing import Any

from labeling.errors import InputError
from labeling.extras import require
from storage.formats.foreign import refuse_foreign
from storage.formats.limits import MAX_FILE_SIZE, MAX_JSON_SIZE, MAX_ROWS, check_size
from storage.formats.row import Header, Row
from storage.formats.tables import delimited_rows, is_header
from storage.formats.text_file import (
    format_of,
    is_fence,
    line_error,
    list_items,
    not_utf8,
    parse_json,
    read_lines,
)

_JSON = (".jsonl", ".ndjson", ".json")
_DELIMITED = (".csv", ".tsv")


def read_rows(path: Path, required: Sequence[str] = ()) -> Iterator[Row]:
    """Rows to be held in memory, so within the limits on size. Wholly blank rows are skipped.

    Name the `required` columns: they tell a header from a title, and their absence is refused.
    """
    check_size(path, path.stat().st_size, MAX_FILE_SIZE)
    for count, row in enumerate(_rows(path, required, MAX_FILE_SIZE), 1):
        if count > MAX_ROWS:
            raise row.error(f"more than the limit of {MAX_ROWS:,} rows; split the file")
        yield row


def stream_rows(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """Rows of a file of any size. Only the columns that are named here are sure to be read."""
    return _rows(path, required, None, optional)


def _rows(
    path: Path, required: Sequence[str], max_size: int | None, optional: Sequence[str] | None = None
) -> Iterator[Row]:
    kind = format_of(path)
    if path.is_dir():
        raise InputError(f"{path}: a folder, where a file of rows is needed")
    refuse_foreign(path)
    if kind in (".xlsx", ".xlsm"):
        from storage.formats.xlsx import xlsx_rows

        return xlsx_rows(path, required)
    if kind == ".parquet":
        require("parquet", f"{path}: reading Parquet")
        from storage.formats.parquet import parquet_rows

        return parquet_rows(path, required, max_size, optional)
    return _text_rows(read_lines(path, max_size), path, required)


def _text_rows(lines: Iterator[str], path: Path, required: Sequence[str]) -> Iterator[Row]:
    """The suffix names the format. Without a telling one, as with a pipe, the first line does."""
    kind = format_of(path)
    filled = ((n, line) for n, line in enumerate(lines) if line.strip() and not is_fence(line))
    blank, first = next(filled, (0, ""))
    if not first:
        return iter(())
    if "\0" in first[:2]:  # UTF-16 with no mark
        raise not_utf8(path, blank + 1)
    lines = chain(("\n" for _ in range(blank)), [first], lines)
    if kind in _DELIMITED:
        return delimited_rows(lines, path, required)
    # A table looks for its own fences, since a cell of several lines may hold one.
    unfenced = ("\n" if is_fence(line) else line for line in lines)
    is_document = kind == ".json" and not first.rstrip().endswith("}")
    if is_document or (kind in _JSON and first.lstrip().startswith("[")):
        return _json_list_rows(unfenced, path, required)
    if kind in _JSON or first.lstrip().startswith('{"'):
        return _json_lines_rows(unfenced, path, required)
    if list(required) != ["text"] or is_header(first, path, required):
        return delimited_rows(lines, path, required)
    return _plain_rows(unfenced, path)


def _plain_rows(lines: Iterable[str], path: Path) -> Iterator[Row]:
    header = Header(["text"], (), path, 1)
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield Row(header, [line.rstrip("\r\n")], number)


def _json_lines_rows(lines: Iterable[str], path: Path, required: Sequence[str]) -> Iterator[Row]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    return _object_rows(((n, parse_json(line, path, n)) for n, line in numbered), path, required)


def _json_list_rows(lines: Iterable[str], path: Path, required: Sequence[str]) -> Iterator[Row]:
    buffer = StringIO()
    for line in lines:
        buffer.write(line)
        check_size(path, buffer.tell(), MAX_JSON_SIZE)
    document = buffer.getvalue()
    items = parse_json(document, path)
    if not isinstance(items, list):
        found = f"an object with {excerpt(list(items))}" if isinstance(items, dict) else "one value"
        expected = 'a list of objects such as {"text": "..."}, or one such object a line'
        raise InputError(f"{path}: expected {expected}; found {found}")
    return _object_rows(_items_by_line(document), path, required)


def _items_by_line(document: str) -> Iterator[tuple[int, Any]]:
    """Each item of a valid JSON list, after the line on which it starts."""
    line, counted = 1, 0
    for item, start, _ in list_items(document, document.index("[") + 1):
        line += document.count("\n", counted, start)
        counted = start
        yield line, item


def _object_rows(
    values: Iterable[tuple[int, Any]], path: Path, required: Sequence[str]
) -> Iterator[Row]:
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
