"""Tables on a terminal, in which users' text stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from labeling.batches import batched

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ROWS_A_TABLE = 200
_LIST_WIDTH = 40


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or turn its text around."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_table(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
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
