"""The intents in a file of rows, as people and spreadsheets write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from reprlib import repr as excerpt

from labeling.errors import InputError
from labeling.text import normalize
from storage.formats.row import Row
from storage.formats.text_file import format_of

_MOST_LONE_INTENTS = 1_000
_LIST_OF_ONE = re.compile(r"""\[(["'])([^"']+)\1\]""")
_LAST_CELL = re.compile(r"[,;|]([^,;|\r\n]+)[\r\n]")
# As Excel, Sheets and LibreOffice show them in English, German, French and Spanish.
_FORMULA_ERROR = re.compile(
    r"#(?:N/A|NV|N/D|¿?(?:NAME|NOM|NOMBRE) ?\?|¡?(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR"
    r"|BEZUG|WERT|ZAHL|VALEUR|VALOR)!)|Err:5\d\d"
)


def intent_name(written: str) -> str:
    """Names that look the same are one intent."""
    return unicodedata.normalize("NFC", written).replace("\xa0", " ").strip()


def intent_of(row: Row, column: str = "intent") -> str:
    """Empty when there is none. Labelling tools write a list, even for one intent."""
    value = row.get(column)
    if isinstance(value, list) and all(isinstance(name, str | int) for name in value):
        if len(value) > 1:
            raise row.error(f"{row.own_name(column)} must be one intent, not {excerpt(value)}")
        return intent_name("".join(map(str, value)))
    written = row.text(column)
    listed = _LIST_OF_ONE.fullmatch(written)
    return intent_name(listed[2] if listed else written)


def formula_fault(row: Row, *columns: str) -> str | None:
    """What to say if a spreadsheet has put an error in one of these cells."""
    for column in columns:
        if _FORMULA_ERROR.fullmatch(value := str(row.get(column)).strip()):
            return f"{row.own_name(column)} holds the spreadsheet error {value}; correct that cell"
    return None


def refuse_formula_errors(rows: Iterable[Row], *columns: str) -> None:
    for row in rows:
        if fault := formula_fault(row, *columns):
            raise row.error(fault)


def plain_name(name: str) -> str:
    return normalize(name).rstrip(".") or name


def spellings(written: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """Names that differ only by case, width or a full stop take the `known` or commonest form."""
    counts = Counter(written)
    commonest = sorted(counts, key=lambda name: (-counts[name], name != plain_name(name)))
    chosen: dict[str, str] = {}
    for name in [*sorted(known), *commonest]:
        chosen.setdefault(plain_name(name), name)
    return {name: name if name in known else chosen[plain_name(name)] for name in counts}


def intents_in(rows: Sequence[Row], column: str) -> list[str]:
    """Each row's, with one spelling for each intent."""
    written = [intent_of(row, column) for row in rows]
    names = spellings(written)
    refuse_formula_errors(rows, column)
    return [names[name] for name in written]


def refuse_lone_intents(rows: Sequence[Row], intents: Collection[str]) -> None:
    """A column of ids or of free text would take minutes to learn nothing from."""
    if len(intents) > max(_MOST_LONE_INTENTS, len(rows) / 2):
        raise InputError(
            f"{rows[0].path}: the column {rows[0].own_name('intent')} has {len(intents):,} "
            f"different values in {len(rows):,} rows. Give texts that mean the same one intent, "
            "in a column named 'intent'"
        )


def refuse_swallowed_rows(rows: Sequence[Row], column: str, intents: Collection[str]) -> None:
    """Two stray quotes make valid CSV of the rows between them, intents and all."""
    for row in rows if rows and format_of(rows[0].path) == ".csv" else ():
        if any(cell in intents for cell in _LAST_CELL.findall(row.text(column))):
            raise row.error(
                'a quote here takes in the rows below. Put quotes around its text, and write " '
                'as "" inside them'
            )
