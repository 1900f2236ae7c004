"""Reading and writing Excel workbooks."""

import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape

from labeling.errors import InputError
from storage.formats.headers import HEAD_LINES, Record, check_header, find_header, no_header, width
from storage.formats.limits import MAX_FILE_SIZE, check_archive
from storage.formats.row import Row
from storage.formats.tables import table_rows

_SHEET_ROWS = 1_048_576
_CELL_LENGTH = 32_767
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DAMAGE = (BadZipFile, zlib.error, KeyError, IndexError, ValueError, TypeError, SyntaxError)


def xlsx_rows(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """The rows of the one visible sheet that has the required columns."""
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
    try:
        with ZipFile(path) as archive:
            check_archive(path, archive, MAX_FILE_SIZE)
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            heads = {sheet: list(islice(_records(sheet), HEAD_LINES)) for sheet in sheets}
            filled = [head for head in heads.values() if any(width(cells) for _, cells in head)]
            headers = {s: header for s in sheets if (header := find_header(heads[s], required))}
            if len(headers) > 1:
                names = " and ".join(repr(sheet.title) for sheet in headers)
                raise InputError(
                    f"{path}: sheets {names} each hold rows; keep one, or hide the rest"
                )
            if filled and not headers:
                raise no_header(filled[0], path, required)
            for sheet, header in headers.items():
                check_header(heads[sheet], header, path, required)
                yield from table_rows(_records(sheet, len(header[1])), header, path, required)
    except _DAMAGE as error:
        raise InputError(f"{path}: not an .xlsx workbook, or a damaged one ({error})") from None


def _records(sheet: Any, columns: int | None = None) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs declare a smaller sheet than they write
    rows = sheet.iter_rows(max_col=columns, values_only=True)
    for line, values in enumerate(islice(rows, _SHEET_ROWS), 1):
        yield line, ["" if value is None else unescape(str(value)) for value in values]


def write_xlsx(file: BinaryIO, rows: Iterable[Sequence[Any]]) -> None:
    workbook = Workbook(write_only=True)
    with closing(workbook.create_sheet("autolf")) as sheet:
        for line, values in enumerate(rows, 1):
            if line > _SHEET_ROWS:
                raise InputError(
                    f"A sheet holds at most {_SHEET_ROWS:,} rows. Write a .csv file instead."
                )
            sheet.append([_text_cell(sheet, v, line) if isinstance(v, str) else v for v in values])
    workbook.save(file)


def _text_cell(sheet: Any, text: str, line: int) -> Any:
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(escaped) > _CELL_LENGTH:
        raise InputError(
            f"Row {line} has a text of over {_CELL_LENGTH:,} characters, which is more than a "
            "sheet's cell holds. Write a .csv file instead."
        )
    cell = WriteOnlyCell(sheet, escaped)
    cell.data_type = "s"  # never a formula
    return cell
