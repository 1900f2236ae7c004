"""Each command at a usual size and at ten times that, as a whole process.

python -m benchmarks.growth [DATA] [--only REGEX]
"""

import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from benchmarks.command_line import data_argument, print_table
from benchmarks.timing import peak_megabytes
from storage.formats.output import write_rows
from storage.formats.rows import read_rows

Case = tuple[str, int, Callable[[int], Sequence[object]]]


def cases(data: Path, folder: Path) -> list[Case]:
    """What grows, its usual size, and the command line for a size."""
    clinc, chat = data / "intents" / "clinc150", data / "chat"
    seed = clinc / "train_5.jsonl"

    some = partial(_some, folder)

    def queries(count: int) -> Path:
        return some(clinc / "train.jsonl", count)

    def add(count: int) -> list[object]:
        (project := folder / f"nlu-{count}.yml").write_text('version: "3.1"\nnlu:\n')
        return ["add", queries(count), "--to", project]

    def triage(count: int) -> list[object]:
        issues = some(chat / "herzig" / "issues.jsonl", count)
        return ["triage", issues, "--train", issues]

    def patterns(count: int) -> list[object]:
        intent = next(iter(read_rows(seed)))["intent"]
        rows = [{**r, "it": r["intent"] == intent} for r in read_rows(clinc / "train_10.jsonl")]
        write_rows(rows, labelled := folder / "labelled.jsonl", ["text", "it"])
        return ["patterns", queries(count), "--train", labelled, "--field", "it"]

    replay, dialogs = chat / "slack_replay/racket-general.jsonl", chat / "buglistener/dialogs.jsonl"
    return [
        ("`label --train`, pool", 1_500, lambda n: ["label", queries(n), "--train", seed]),
        ("`functions`, examples", 1_500, lambda n: ["functions", "--train", queries(n)]),
        ("`discover`, pool", 1_500, lambda n: ["discover", queries(n), "--train", seed]),
        ("`audit`, examples", 1_500, lambda n: ["audit", queries(n)]),
        ("`evaluate --runs 1`, rows", 600, lambda n: ["evaluate", queries(n), "--runs", 1]),
        ("`add`, rows", 1_500, add),
        *_workspace_cases(folder, seed, queries),
        ("`dialogs`, messages", 2_000, lambda n: ["dialogs", some(replay, n, shuffled=False)]),
        ("`reports`, dialogs", 150, lambda n: ["reports", some(dialogs, n)]),
        ("`triage`, issues to fit and judge", 200, triage),
        ("`patterns`, pool", 1_500, patterns),
    ]


def _workspace_cases(folder: Path, seed: Path, queries: Callable[[int], Path]) -> list[Case]:
    def start_afresh() -> None:
        shutil.rmtree(folder / ".autolf", ignore_errors=True)
        for path in folder.glob("autolf.*"):
            path.unlink()
        peak_megabytes("init", "--train", seed, cwd=folder)

    def import_(count: int) -> list[object]:
        start_afresh()
        return ["import", queries(count)]

    def with_logged(*arguments: object) -> Callable[[int], Sequence[object]]:
        def command_line(count: int) -> Sequence[object]:
            if not (kept := folder / f"logged-{count}").exists():
                peak_megabytes(*import_(count), cwd=folder)
                peak_megabytes("run", "label", cwd=folder)
                kept.mkdir()
                for path in folder.glob("*autolf*"):
                    path.rename(kept / path.name)
            start_afresh()
            shutil.copytree(kept, folder, dirs_exist_ok=True)
            return arguments

        return command_line

    def ask(count: int) -> list[object]:
        start_afresh()
        return ["ask", queries(count)]

    def faq(count: int) -> list[object]:
        start_afresh()
        rows = [{"question": r["text"], "answer": r["intent"]} for r in read_rows(queries(count))]
        write_rows(rows, sheet := folder / "faq.csv", ["question", "answer"])
        return ["faq", sheet]

    return [
        ("`import`, queries", 1_500, import_),
        ("`report`, logged", 1_500, with_logged("report")),
        ("`search`, logged", 1_500, with_logged("search", "my account")),
        ("`check`, logged", 1_500, with_logged("check")),
        ("`run retrain` with its gate, logged", 1_500, with_logged("run", "retrain")),
        ("`ask`, queries", 1_500, ask),
        ("`faq`, rows", 500, faq),
    ]


def _some(folder: Path, source: Path, count: int, *, shuffled: bool = True) -> Path:
    rows = [dict(row) for row in read_rows(source)]
    rows = Random(0).sample(rows, count) if shuffled else rows[:count]
    write_rows(rows, path := folder / f"{source.stem}-{count}.jsonl", list(rows[0]))
    return path


def _rows(data: Path, only: str) -> Iterator[list[str]]:
    yield ["Command, and what grows", "Size", "Takes", "At ten times the size"]
    with TemporaryDirectory() as scratch:
        for name, size, command_line in cases(data, Path(scratch)):
            if not re.search(only, name):
                continue
            cells = []
            for count in (size, 10 * size):
                arguments, start = command_line(count), time.perf_counter()
                peak = peak_megabytes(*arguments, cwd=Path(scratch))
                cells.append(f"{time.perf_counter() - start:.1f} s, {peak:,.0f} MB")
            yield [name, f"{size:,}", *cells]


@click.command()
@data_argument
@click.option("--only", default="", help="Run the commands that match this regular expression.")
def main(data: Path, only: str) -> None:
    """See how time and memory grow."""
    print_table(_rows(data.resolve(), only))


if __name__ == "__main__":
    main()
