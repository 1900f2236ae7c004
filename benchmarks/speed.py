"""One table of speeds, each ratio measured beside its peer in the same run.

    python -m benchmarks.speed [DATA] [--only WORD]

To add rows, write a function from `Bench` to `Measure`s and list it in `MEASUREMENTS`.
"""

import argparse
import platform
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import (
    speed_bot,
    speed_fitting,
    speed_import,
    speed_labelling,
    speed_reports,
    speed_storage,
)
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


def main() -> None:
    parser = argparse.ArgumentParser(description="Time autolf beside its peers.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", default="", help="run the measurements with this in their name")
    arguments = parser.parse_args()
    if not (arguments.data / "intents" / "clinc150").is_dir():
        parser.error(f"{arguments.data} holds no intents/clinc150")
    chosen = [measure for measure in MEASUREMENTS if arguments.only in measure.__name__]
    print(f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | autolf | Peer | Ratio | Target | Met |\n" + "| --- " * 6 + "|", flush=True)
    with TemporaryDirectory() as scratch:
        bench = Bench(arguments.data.resolve(), Path(scratch))
        for measure in chosen:
            for row in measure(bench):
                print(f"| {' | '.join(row.cells())} |", flush=True)


if __name__ == "__main__":
    main()
