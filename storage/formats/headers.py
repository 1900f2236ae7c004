"""Finding a table's header, which may stand below a title or be missing."""

import re
from collections.abc import Sequence
from pathlib import Path
from reprlib import repr as excerpt

from labeling.errors import InputError
from storage.formats.row import ALIASES, column_key, columns_for, missing_column
from storage.formats.text_file import line_error

Record = tuple[int, list[str]]
"""A line number and the cells that start on it."""

HEAD_LINES = 50
"""How far down the header is looked for."""

_LABEL = re.compile(r"[\w./-]{1,30}", re.ASCII)
_SENTENCE = re.compile(r"\w\s+\w+\W+\w|[?!？。]")


def width(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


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
    line, cells = _partial_header(head, required) or _likeliest_header(head) or (1, [])
    lacking = [wanted for wanted in required if not columns_for(wanted, cells)]
    if not lacking:
        return line_error(path, line, "delete the rows above the header")
    cause = missing_column(lacking[0], cells)
    if len(lacking) == len(required):
        cause += ". Rename a column or, if this row is data, add a first row that names them"
    return line_error(path, line, cause)


def check_header(
    head: Sequence[Record], header: Record, path: Path, required: Sequence[str]
) -> None:
    """Refuse a header that may be data: its one known name, such as "question", is a word too."""
    line, names = header
    if "text" not in required or _known_columns(names, required) > 1:
        return
    column = columns_for("text", names)[0]
    above = [cells for number, cells in head if number < line and not _is_remark(cells)]
    below = [cells for number, cells in head if number > line and cells != names]
    if _has_data_above(above, below) or _is_among_labels(names, column, below):
        cause = (
            f"{excerpt(names[column])} may be a header or data. Start the file with a header, "
            "above any other row, that names the column of texts 'text'"
        )
        raise line_error(path, line, cause)


def _is_remark(cells: Sequence[str]) -> bool:
    return "".join(cells).startswith(("# ", "sep="))


def _has_data_above(above: Sequence[list[str]], below: Sequence[list[str]]) -> bool:
    """Titles are narrower than the table, or a blank row parts them from it."""
    widest = max(map(width, above), default=0)
    if not widest or widest < max(map(width, below), default=0):
        return False
    is_double_spaced = bool(below) and not width(below[0])
    return is_double_spaced or width(above[-1]) > 0


def _is_among_labels(names: Sequence[str], column: int, below: Sequence[list[str]]) -> bool:
    """Whether the name is rather one of the labels in its column, beside the real text."""
    values = [cells[column].strip() for cells in below if width(cells[column : column + 1])]
    name = column_key(names[column])
    signs = (
        bool(values) and all(map(_LABEL.fullmatch, values)),
        name in map(column_key, values),
        any(map(_SENTENCE.search, names)),
    )
    return width(names) > 1 and sum(signs) >= (3 if name == "text" else 2)


def _known_columns(cells: Sequence[str], required: Sequence[str]) -> int:
    return len({index for name in (*required, *ALIASES) for index in columns_for(name, cells)})


def _partial_header(head: Sequence[Record], required: Sequence[str]) -> Record | None:
    """The first row, if it names some of the columns."""
    first = next((record for record in head if width(record[1])), (1, []))
    found = sum(bool(columns_for(wanted, first[1])) for wanted in required)
    return first if 0 < found < len(required) else None


def _likeliest_header(head: Sequence[Record]) -> Record | None:
    filled = [record for record in head if width(record[1])]
    return max(filled, key=lambda record: header_rank(record, ()), default=None)
