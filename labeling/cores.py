"""How many threads this process should keep busy."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Each part holds arrays of its own.
_MOST_PARTS_AT_ONCE = 4


def usable_cores() -> int:
    """OMP_NUM_THREADS, which the numerical libraries heed too, or else the cores at hand."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(work: Callable[[T], R], parts: Iterable[T]) -> Iterator[R]:
    """Results in order. On mid-sized arrays, a thread a part beats the libraries' own threads."""
    from threadpoolctl import threadpool_limits

    threads = min(usable_cores(), _MOST_PARTS_AT_ONCE)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, parts)
