"""Reading CSV and other grids of cells, whose header may stand below a title."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from labeling.errors import InputError
from storage.formats.limits import MAX_LINE_LENGTH
from storage.formats.row import ALIASES, Header, Row, columns_for, missing_column
from storage.formats.text_file import line_error

Record = tuple[int, list[str]]
"""A line number and the cells that start on it."""

HEAD_LINES = 50
"""How far down the header is looked for."""
_SEPARATORS = ",;\t|"
_HEADER_LENGTH = 100_000
_ONE_COLUMN = "\x1f"
"""Stands in as the separator of a lone column, whose commas belong to its texts."""

_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def width(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(head: Sequence[Record], required: Sequence[str]) -> Record | None:
    """The record that names the required columns and has only titles above it."""
    if not required:
        return _likeliest_header(head)
    candidates, widest_above = [], 1
    for line, cells in head:
        if all(columns_for(wanted, cells) for wanted in required):
            # A lone "text" or "question" under a full row is that row's data, not a header.
            is_below_titles = widest_above == 1 or widest_above < width(cells)
            if is_below_titles or _known_columns(cells, required) > 1:
                candidates.append((line, cells))
        widest_above = max(widest_above, width(cells))
    return max(candidates, key=lambda record: header_rank(record, required), default=None)


def header_rank(record: Record, required: Sequence[str]) -> tuple[bool, int, int]:
    """Best is a header with several known names, then the topmost, then the most columns."""
    line, cells = record
    is_evident = _known_columns(cells, required) > 1 if required else width(cells) > 1
    return is_evident, -line, len(cells)


def no_header(head: Sequence[Record], path: Path, required: Sequence[str]) -> InputError:
    line, cells = _likeliest_header(head) or (1, [])
    lacking = [wanted for wanted in required if not columns_for(wanted, cells)]
    cause = missing_column(lacking[0], cells) if lacking else "delete the rows above the header"
    return line_error(path, line, cause)


def table_rows(
    records: Iterable[Record], header_record: Record, path: Path, required: Sequence[str]
) -> Iterator[Row]:
    header_line, names = header_record
    header = Header(names, required, path, header_line)
    for line, cells in records:
        # The header comes again where exports were joined end to end.
        if line <= header_line or not width(cells) or (len(names) > 1 and cells == names):
            continue
        if width(cells[len(names) :]):
            cause = (
                f"{len(cells)} cells, but the header has {len(names)}; "
                "put quotes around a text that holds the separator"
            )
            raise line_error(path, line, cause)
        yield Row(header, [cell or None for cell in cells], line)


def _known_columns(cells: Sequence[str], required: Sequence[str]) -> int:
    return len({index for name in (*required, *ALIASES) for index in columns_for(name, cells)})


def _likeliest_header(head: Sequence[Record]) -> Record | None:
    filled = [record for record in head if width(record[1])]
    return max(filled, key=lambda record: header_rank(record, ()), default=None)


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
