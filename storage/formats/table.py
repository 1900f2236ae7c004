"""Rows of a grid of cells, whose header may stand below a title."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from labeling.errors import InputError
from storage.formats.lines import line_error
from storage.formats.row import ALIASES, Header, Row, columns_for, missing_column

Record = tuple[int, list[str]]
"""A line number and the cells that start on it."""

HEAD_LINES = 50
"""How far down the header is looked for."""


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
