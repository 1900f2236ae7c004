"""Writing rows to a file in the format that its suffix names, to a pipe or to a terminal."""

import codecs
import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, BinaryIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from labeling.atomic import check_writable, replacing
from labeling.batches import batched
from labeling.errors import InputError
from labeling.extras import require
from storage.formats.tables import guard

Rows = Iterable[Mapping[str, Any]]

FORMATS = (".jsonl", ".csv", ".tsv", ".json", ".parquet", ".xlsx")

_LEFT_RAW = re.compile(r"[\x80-\x9f\u2028\u2029]")
"""JSON allows these unescaped, but they end a line for some readers, or steer a terminal."""
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ROWS_A_TABLE = 200
_LIST_WIDTH = 40


def check_output(path: Path | None, *inputs: Path | None) -> None:
    """Refuse, before the work, an output that is unknown, unwritable or an input."""
    if path is None or _is_device(path):
        return
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: the name must end in one of {', '.join(FORMATS)}")
    if path.suffix.lower() == ".parquet":
        require("parquet", f"{path}: writing Parquet")
    if path.exists() and any(source and path.samefile(source) for source in inputs):
        raise InputError(f"{path}: is also an input, and would be lost; write to another file")
    check_writable(path)


def write_rows(rows: Rows, path: Path | None, columns: Sequence[str]) -> None:
    """Stream the rows' `columns`. A file appears only once it is whole.

    Without a path, a terminal gets a table and a pipe JSON Lines.
    """
    check_output(path)
    if path is None and sys.stdout.isatty():
        print_table(rows, columns)
    elif path is None:
        sys.stdout.flush()
        _write_json_lines(sys.stdout.buffer, rows, columns)
        sys.stdout.buffer.flush()
    else:
        with path.open("wb") if _is_device(path) else replacing(path) as file:
            _write(file, rows, columns, path)


def _is_device(path: Path) -> bool:
    """Such as /dev/null, /dev/stdout or a named pipe, which must not be replaced."""
    return path.is_char_device() or path.is_fifo() or path == Path("/dev/stdout")


def _write(file: BinaryIO, rows: Rows, columns: Sequence[str], path: Path) -> None:
    match path.suffix.lower():
        case ".csv":
            _write_delimited(file, rows, columns, ",")
        case ".tsv":
            _write_delimited(file, rows, columns, "\t")
        case ".json":
            _write_json_list(file, rows, columns)
        case ".parquet":
            from storage.formats.parquet import write_parquet

            write_parquet(file, rows, columns, path.parent)
        case ".xlsx":
            from storage.formats.xlsx import write_xlsx

            write_xlsx(file, chain([columns], _cells(rows, columns, str)))
        case _:
            _write_json_lines(file, rows, columns)


def _from_numpy(value: Any) -> Any:
    return value.tolist()


_to_json = json.JSONEncoder(ensure_ascii=False, default=_from_numpy).encode


def _json_objects(rows: Rows, columns: Sequence[str]) -> Iterator[bytes]:
    for row in rows:
        line = _to_json({name: row.get(name) for name in columns})
        if not line.isascii():
            line = _LEFT_RAW.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
        yield line.encode()


def _write_json_lines(file: BinaryIO, rows: Rows, columns: Sequence[str]) -> None:
    file.writelines(line + b"\n" for line in _json_objects(rows, columns))


def _write_json_list(file: BinaryIO, rows: Rows, columns: Sequence[str]) -> None:
    file.write(b"[")
    for index, line in enumerate(_json_objects(rows, columns)):
        file.write((b",\n" if index else b"\n") + line)
    file.write(b"\n]\n")


def _write_delimited(file: BinaryIO, rows: Rows, columns: Sequence[str], separator: str) -> None:
    text = codecs.getwriter("utf-8")(file)
    csv.writer(text, delimiter=separator).writerow(map(guard, columns))
    # Quoted, a text stays whole even where the spreadsheet also splits at semicolons.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(_cells(rows, columns, guard))


def _cells(rows: Rows, columns: Sequence[str], as_text: Callable[[str], str]) -> Iterator[list]:
    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return as_text(value)
        return _to_json(value) if isinstance(value, list | tuple | dict | bool) else value

    return ([cell(row.get(name)) for name in columns] for row in rows)


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or turn its text around."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_table(rows: Rows, columns: Sequence[str]) -> None:
    console = Console(highlight=False)
    for batch in batched(rows, _ROWS_A_TABLE):
        headers = (Column(Text(printable(name)), overflow="fold") for name in columns)
        table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in batch:
            table.add_row(*(Text(printable(_shown(row.get(name)))) for name in columns))
        console.print(table)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        items = [_shown(item) for item in value]
        fitting = max(1, sum(width <= _LIST_WIDTH for width in accumulate(map(len, items))))
        more = f" +{len(items) - fitting}" if len(items) > fitting else ""
        return ", ".join(items[:fitting]) + more
    return "" if value is None else str(value)
