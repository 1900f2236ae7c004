"""Labelling a stream of texts in bounded memory, wherever the partitions run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from labeling.cores import usable_cores
from labeling.intents.bulk import BulkLabel, BulkLabeler

_TEXT_OVERHEAD = 400
"""About the bytes that a text costs besides its characters."""
_PARTITION_SIZE = 1_000_000
_REMEMBERED_SIZE = 100_000_000
_MAX_THREADS = 4
"""The encoder uses every core by itself. These only keep it busy while Python runs."""


@dataclass(frozen=True)
class Workers:
    start: Callable[[list[str]], Callable[[], list[BulkLabel]]]
    """Begin on a partition, and give the call that waits for its labels."""
    partitions_ahead: int


def take(texts: Iterator[str], size: int) -> list[str]:
    """The next texts, until they fill about `size` bytes."""
    taken = []
    for text in texts:
        taken.append(text)
        size -= len(text) + _TEXT_OVERHEAD
        if size <= 0:
            break
    return taken


def label_stream(texts: Iterable[str], workers: Workers) -> Iterator[tuple[str, BulkLabel]]:
    """Each text with its label, in order. A repeat of a recent text is not labelled again."""
    pending: deque[_Partition] = deque()
    for partition in _partitions(iter(texts), workers):
        pending.append(partition)
        if len(pending) > workers.partitions_ahead:
            yield from pending.popleft().rows()
    while pending:
        yield from pending.popleft().rows()


@dataclass(frozen=True)
class _Partition:
    texts: list[str]
    new: list[str]
    """The texts that no earlier partition with the same `labels` holds."""
    wait: Callable[[], list[BulkLabel]]
    labels: dict[str, Any]

    def rows(self) -> Iterator[tuple[str, BulkLabel]]:
        self.labels.update(zip(self.new, self.wait(), strict=True))
        for text in self.texts:
            yield text, self.labels[text]


def _partitions(texts: Iterator[str], workers: Workers) -> Iterator[_Partition]:
    labels: dict[str, BulkLabel | None] = {}
    size = 0
    while partition := take(texts, _PARTITION_SIZE):
        if size > _REMEMBERED_SIZE:
            labels, size = {}, 0  # pending partitions keep the old one
        new = [text for text in dict.fromkeys(partition) if text not in labels]
        labels.update(dict.fromkeys(new))
        size += sum(map(len, new)) + len(new) * _TEXT_OVERHEAD
        yield _Partition(partition, new, workers.start(new) if new else list, labels)


@contextmanager
def local_workers(labeler: BulkLabeler) -> Iterator[Workers]:
    threads = min(usable_cores(), _MAX_THREADS)
    pool = ThreadPoolExecutor(threads)
    # Idle BLAS threads spin, which would take the cores from the encoder.
    with threadpool_limits(1, user_api="blas"):
        try:
            yield Workers(lambda texts: pool.submit(labeler.label, texts).result, threads)
        finally:
            pool.shutdown(cancel_futures=True)
