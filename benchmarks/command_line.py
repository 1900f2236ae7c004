"""What the benchmarks' commands share: the folder of public data, and printing a table."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

data_argument = click.argument(
    "data", type=click.Path(exists=True, file_okay=False, path_type=Path), default="../shared/data"
)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is ready. The first is the header."""
    for number, row in enumerate(rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
        if number == 0:
            print("| --- " * len(row) + "|")
