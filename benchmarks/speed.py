"""One table of speeds, each ratio measured beside its peer in the same run.

    python -m benchmarks.speed [DATA] [--only WORD]

To add rows, write a function from `Bench` to `Measure`s and list it in `MEASUREMENTS`.
"""

import platform
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import (
    speed_bot,
    speed_fitting,
    speed_import,
    speed_labelling,
    speed_reports,
    speed_storage,
)
from benchmarks.command_line import data_argument, print_table
from benchmarks.timing import Bench, Measure
from labeling.cores import usable_cores

MEASUREMENTS: list[Callable[[Bench], Iterator[Measure]]] = [
    speed_labelling.label_model,
    speed_labelling.label_archive,
    speed_labelling.dask_workers,
    speed_labelling.word_functions,
    speed_labelling.one_query,
    speed_labelling.start_up,
    speed_fitting.fit_small,
    speed_storage.database_growth,
    speed_import.import_backlog,
    speed_bot.simulation,
    speed_bot.refit,
    speed_bot.large_workspace,
    speed_bot.ten_million,
    speed_reports.replay,
]


@click.command()
@data_argument
@click.option("--only", default="", help="Run the measurements with this in their name.")
def main(data: Path, only: str) -> None:
    """Time autolf beside its peers."""
    chosen = [measure for measure in MEASUREMENTS if only in measure.__name__]
    print(f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    with TemporaryDirectory() as scratch:
        bench = Bench(data.resolve(), Path(scratch))
        rows = (row.cells() for measure in chosen for row in measure(bench))
        print_table(chain([("Work", "autolf", "Peer", "Ratio", "Target", "Met")], rows))


if __name__ == "__main__":
    main()
