"""Partitions on this machine's cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from bot.bulk.stream import Workers
from labeling.cores import usable_cores
from labeling.intents.shortcut import BulkLabeler

_MAX_THREADS = 4
"""The encoder uses every core by itself. These only keep it busy while Python runs."""


@contextmanager
def local_workers(labeler: BulkLabeler) -> Iterator[Workers]:
    threads = min(usable_cores(), _MAX_THREADS)
    pool = ThreadPoolExecutor(threads)
    # Idle BLAS threads spin, which would take the cores from the encoder.
    with threadpool_limits(1, user_api="blas"):
        try:
            yield Workers(lambda texts: pool.submit(labeler.verdicts, texts).result, threads)
        finally:
            pool.shutdown(cancel_futures=True)
