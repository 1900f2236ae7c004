"""Reading CSV and other grids of cells, whose header may stand below a title."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from labeling.errors import InputError
from storage.formats.headers import (
    HEAD_LINES,
    Record,
    check_header,
    find_header,
    header_rank,
    no_header,
    width,
)
from storage.formats.limits import MAX_LINE_LENGTH
from storage.formats.row import Header, Row
from storage.formats.text_file import is_fence, line_error

_SEPARATORS = ",;\t|"
_HEADER_LENGTH = 100_000
_ONE_COLUMN = "\x1f"
"""Stands in as the separator of a lone column, whose commas belong to its texts."""

_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*--)[-|: ]+")
_BAR = re.compile(r"(?<!\\)\|")
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def table_rows(
    records: Iterable[Record], header_record: Record, path: Path, required: Sequence[str]
) -> Iterator[Row]:
    header_line, names = header_record
    header = Header(names, required, path, header_line)
    for line, cells in records:
        # The header comes again where exports were joined end to end.
        if line <= header_line or not width(cells) or (len(names) > 1 and cells == names):
            continue
        if len(cells) > len(names) and width(cells[len(names) :]):
            cause = (
                f"{len(cells)} cells, but the header has {len(names)}; "
                "put quotes around a text that holds the separator"
            )
            raise line_error(path, line, cause)
        yield Row(header, [cell or None for cell in cells], line)


def guard(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run. Reading takes it off again."""
    return "'" + text if _FORMULA.match(text) else text


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def is_header(line: str, path: Path, required: Sequence[str]) -> bool:
    """Whether it is that of a Markdown table, or of several tab-separated columns."""
    is_markdown = line.startswith("|")
    header = find_header(_head_records([line], path, "|" if is_markdown else "\t"), required)
    return header is not None and (is_markdown or width(header[1]) > 1)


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
    check_header(heads[separator], header, path, required)
    if len(header[1]) == 1:
        separator = _ONE_COLUMN
    # A space after each separator is layout only when the header has it too.
    is_spaced = any(name.startswith(" ") for name in header[1][1:])
    dialect = {"strict": True, "skipinitialspace": is_spaced}
    below = "".join(head[header[0] : header[0] + 1])
    if separator == "|" and _MARKDOWN_RULE.fullmatch(below.strip()):
        records = _markdown_records(chain(head, lines), path, header)
    else:
        records = _records(chain(head, lines), path, separator, header, **dialect)
    names = [name.strip().strip('"') for name in header[1]]
    return table_rows(records, (header[0], names), path, required)


def _head_records(head: Sequence[str], path: Path, separator: str) -> list[Record]:
    records: list[Record] = []
    with suppress(InputError):  # a wrong separator, or a head that ends inside a cell
        records.extend(_records((line[:_HEADER_LENGTH] for line in head), path, separator))
    return records


def _markdown_records(lines: Iterator[str], path: Path, header: Record) -> Iterator[Record]:
    """Such a table pads its cells and quotes none. It ends at the first line with no bar."""
    below_the_rule = islice(enumerate(lines, 1), header[0] + 1, None)
    for number, line in below_the_rule:
        if "|" not in line:
            _refuse_more(chain([line], lines), path, number)
            return
        yield number, [cell.strip().replace("\\|", "|") for cell in _BAR.split(line)]


def _refuse_more(lines: Iterable[str], path: Path, first: int) -> None:
    """A chat's answer often goes on below its table, and that must not be taken for rows."""
    for number, line in enumerate(lines, first):
        if line.strip() and not is_fence(line):
            cause = "this stands below the end of a table copied from Markdown; keep only the table"
            raise line_error(path, number, cause)


def _records(
    lines: Iterator[str], path: Path, separator: str, header: Record | None = None, **dialect: Any
) -> Iterator[Record]:
    """The `header`, where it is known, shows which quotes are just characters."""
    columns = len(header[1]) if header else 0
    csv.field_size_limit(MAX_LINE_LENGTH)
    taken: list[str] = []
    put_back: deque[str] = deque()

    def take() -> str:
        taken.append(put_back.popleft() if put_back else next(lines, ""))
        return taken[-1]

    reader, line = csv.reader(iter(take, ""), delimiter=separator, **dialect), 1
    while True:
        taken.clear()
        try:
            cells, fault = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            cells, fault = [], _cause(error)
        if (fault or len(taken) > 1) and _has_stray_quote(taken, separator, columns, bool(fault)):
            cells = taken[0].rstrip("\r\n").split(separator)
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = csv.reader(iter(take, ""), delimiter=separator, **dialect)
        elif fault:
            raise line_error(path, line, fault)
        if is_fence(taken[0]):
            cells = []
            if header and line > header[0]:
                _refuse_more(chain(put_back, lines), path, line + 1)
        yield line, [_unguard(cell) for cell in cells]
        line += len(taken)


def _has_stray_quote(lines: Sequence[str], separator: str, columns: int, is_broken: bool) -> bool:
    """Whether the first of the lines that were read as one row is a whole row by itself."""
    cells = lines[0].rstrip("\r\n").split(separator)
    if len(cells) != columns:
        return False
    if separator == "\t":  # many programs quote nothing here, as texts seldom hold a tab
        return is_broken or (lines[-1].count("\t") == columns - 1 and not _quotes_all(lines))
    # As in `"Access denied" is all it says`.
    quoted = [cell for cell in cells if cell.startswith('"')]
    return is_broken and all(c.count('"') % 2 == 0 and not c.endswith('"') for c in quoted)


def _quotes_all(lines: Sequence[str]) -> bool:
    """Whether the row has quotes around each of its texts, as autolf writes it."""
    try:
        cells = next(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONNUMERIC))
    except ValueError:
        return False
    ends_in_a_label = lines[0].split("\t")[-1].strip().isdecimal()
    return sum(isinstance(cell, str) for cell in cells) > 1 or not ends_in_a_label


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is longer than the limit of {MAX_LINE_LENGTH:,} characters"
    return 'a quote is not closed where its cell ends; inside quotes, write " as ""'
