"""Partitions on a Dask cluster. Workers need autolf installed, and no shared file system."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import distributed

from bot.bulk.stream import Workers
from labeling.errors import InputError
from labeling.intents.bulk import BulkLabel, BulkLabeler

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 120

_loading = Lock()


class _SavedLabeler(distributed.WorkerPlugin):
    """The scheduler hands this to every worker, also to one that joins or restarts later."""

    def __init__(self, folder: Path, exact: bool) -> None:
        self.name = f"autolf-{secrets.token_hex(8)}"
        self._files = {file.name: file.read_bytes() for file in folder.glob("*.safetensors")}
        self._exact = exact
        self._labeler: BulkLabeler | None = None

    def labeler(self) -> BulkLabeler:
        """Loaded by the first task, since `setup` would block the worker's heartbeat."""
        with _loading:
            if self._labeler is None:
                with TemporaryDirectory() as folder:
                    for name, content in self._files.items():
                        (Path(folder) / name).write_bytes(content)
                    self._labeler = BulkLabeler.load(Path(folder), exact=self._exact)
            return self._labeler


def _label_on_worker(plugin: str, texts: list[str]) -> list[BulkLabel]:
    return distributed.get_worker().plugins[plugin].labeler().label(texts)


@contextmanager
def cluster_workers(address: str, model: Path, exact: bool) -> Iterator[Workers]:
    """Dask runs a lost partition again, and this process alone writes, so each row comes once."""
    plugin = _SavedLabeler(model, exact)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from None

    def start(texts: list[str]) -> Callable[[], list[BulkLabel]]:
        future = client.submit(_label_on_worker, plugin.name, texts, pure=False)
        return partial(_wait, client, future, address)

    with client:
        try:
            client.register_plugin(plugin)
            yield Workers(start, partitions_ahead=max(8, 2 * sum(client.nthreads().values())))
        except (ImportError, RuntimeError, distributed.CancelledError) as error:
            raise InputError(f"{address}: the cluster failed ({error!r})") from None
        except distributed.KilledWorker:
            raise InputError(f"{address}: workers keep dying; give each 1 GB of memory") from None
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError):  # the scheduler is gone, or never took it
                    client.unregister_worker_plugin(plugin.name)


def _wait(client: Any, future: Any, address: str) -> list[BulkLabel]:
    last_worker_seen = time.monotonic()
    while time.monotonic() - last_worker_seen < _SECONDS_WITHOUT_WORKERS:
        with suppress(TimeoutError):
            return future.result(timeout=5)
        if client.nthreads():
            last_worker_seen = time.monotonic()
    raise InputError(f"{address}: the cluster had no worker for {_SECONDS_WITHOUT_WORKERS} s")
