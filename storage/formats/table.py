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
    """The first record that names the required columns and has only titles above it."""
    if not required:
        return _likeliest_header(head, required)
    widest_above = 1
    for line, cells in head:
        if all(columns_for(wanted, cells) for wanted in required):
            # A lone "text" or "question" under a full row is that row's data, not a header.
            is_below_titles = widest_above == 1 or widest_above < width(cells)
            if is_below_titles or _known_columns(cells, [*required, *ALIASES]) > 1:
                return line, cells
        widest_above = max(widest_above, width(cells))
    return None


def no_header(head: Sequence[Record], path: Path, required: Sequence[str]) -> InputError:
    line, cells = _likeliest_header(head, required) or (1, [])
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


def _known_columns(cells: Sequence[str], names: Sequence[str]) -> int:
    return len({index for name in names for index in columns_for(name, cells)})


def _likeliest_header(head: Sequence[Record], required: Sequence[str]) -> Record | None:
    filled = [record for record in head if width(record[1])]
    titled = any(width(cells) > 1 for _, cells in filled)
    candidates = [record for record in filled if width(record[1]) > 1 or not titled]
    named = [record for record in candidates[:1] or filled if _known_columns(record[1], required)]
    return next(iter(named or candidates), None)
