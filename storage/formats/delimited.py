"""CSV and its kin: whichever separator the header uses, and cells that stay text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from labeling.errors import InputError
from storage.formats.limits import MAX_LINE_LENGTH
from storage.formats.lines import line_error
from storage.formats.row import Row
from storage.formats.table import (
    HEAD_LINES,
    Record,
    find_header,
    header_rank,
    no_header,
    table_rows,
    width,
)

_SEPARATORS = ",;\t|"
_HEADER_LENGTH = 100_000
_ONE_COLUMN = "\x1f"
"""Stands in as the separator of a lone column, whose commas belong to its texts."""

_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def guard(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. Reading takes it off again."""
    return "'" + text if _FORMULA.match(text) else text


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def has_columns(head: Sequence[str], path: Path, required: Sequence[str]) -> bool:
    """Whether the first line is a header of several columns."""
    header = find_header(_head_records(head[:1], path, "\t"), required)
    return header is not None and width(header[1]) > 1


def delimited_rows(lines: Iterator[str], path: Path, required: Sequence[str]) -> Iterator[Row]:
    head = list(islice(lines, HEAD_LINES))
    if not any(line.strip(_SEPARATORS + ' "\r\n') for line in head):
        if any(line.strip(_SEPARATORS + ' "\r\n') for line in lines):
            raise InputError(f"{path}: no header in the first {HEAD_LINES} lines")
        return iter(())
    heads = {separator: _head_records(head, path, separator) for separator in _SEPARATORS}
    headers = {
        separator: header
        for separator, records in heads.items()
        if (header := find_header(records, required))
    }
    if not headers:
        likeliest = max(heads.values(), key=lambda records: sum(width(r[1]) for r in records))
        raise no_header(likeliest, path, required)
    separator = max(headers, key=lambda separator: header_rank(headers[separator], required))
    header = headers[separator]
    if len(header[1]) == 1:
        separator = _ONE_COLUMN
    # A space after each separator is layout only when the header has it too.
    is_spaced = any(name.startswith(" ") for name in header[1][1:])
    records = _records(chain(head, lines), path, separator, strict=True, skipinitialspace=is_spaced)
    names = [name.strip().strip('"') for name in header[1]]
    return table_rows(records, (header[0], names), path, required)


def _head_records(head: Sequence[str], path: Path, separator: str) -> list[Record]:
    records: list[Record] = []
    with suppress(InputError):  # a wrong separator, or a head that ends inside a cell
        records.extend(_records((line[:_HEADER_LENGTH] for line in head), path, separator))
    return records


def _records(lines: Iterable[str], path: Path, separator: str, **dialect: Any) -> Iterator[Record]:
    csv.field_size_limit(MAX_LINE_LENGTH)
    reader = csv.reader(lines, delimiter=separator, **dialect)
    line = 1
    try:
        for cells in reader:
            yield line, [_unguard(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {MAX_LINE_LENGTH:,} characters"
        else:
            cause = 'a quote is not closed where its cell ends; inside quotes, write " as ""'
        raise line_error(path, line, cause) from None
