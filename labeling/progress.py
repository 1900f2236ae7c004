"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 10
_showing = Lock()


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, with a bar on a terminal and an occasional line in a log.

    Only the outermost of nested calls shows.
    """
    if total is None and isinstance(steps, Sized):
        total = len(steps)
    if not _showing.acquire(blocking=False):
        yield from steps
        return
    try:
        yield from (_with_bar if sys.stderr.isatty() else _with_lines)(steps, description, total)
    finally:
        _showing.release()


def _with_bar(steps: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f}" + (f" of {total:,}" if total else "")),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps, total=total, description=description)


def _with_lines(steps: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    last_line = time.monotonic()
    for done, step in enumerate(steps, start=1):
        yield step
        if time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            print(f"{description}: {done:,}" + (f" of {total:,}" if total else ""), file=sys.stderr)
