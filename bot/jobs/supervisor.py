"""Keeps a worker process running for each lane that has work."""

import os
import signal
import subprocess
import sys

from bot.jobs import LANES
from bot.jobs.runner import note_failure, try_again_later
from bot.workspace import Workspace
from labeling.cores import usable_cores
from storage.db import job_queue

_SECONDS_TO_STOP = 10

# NumPy and SciPy each bring a BLAS, and their idle threads spin against each other.
_SINGLE_THREADED = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# With a heap for each thread, glibc holds on to a third more memory after a few refits.
_ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}


class Supervisor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._workers: dict[str, subprocess.Popen[bytes]] = {}

    def tick(self) -> None:
        for lane, names in LANES.items():
            worker = self._workers.get(lane)
            if worker and worker.poll() is None:
                continue
            request = job_queue.due(self._workspace.db, names)
            if worker:
                self._workers.pop(lane).communicate()
            if request and worker and worker.returncode:
                note_failure(self._workspace, request.job, _why_it_ended(worker.returncode))
                try_again_later(self._workspace, request)
            elif request:
                self._workers[lane] = self._spawn(lane)

    def stop(self) -> None:
        """An interrupted job is still requested, so it runs again at the next start."""
        for worker in self._workers.values():
            try:
                worker.communicate(timeout=_SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                worker.kill()
                worker.wait()

    def _spawn(self, lane: str) -> subprocess.Popen[bytes]:
        threads = str(min(4, usable_cores()))
        return subprocess.Popen(
            # -P: a Rasa project may well have a `bot` or `storage` module of its own.
            [sys.executable, "-P", "-m", "bot.jobs.worker", str(self._workspace.folder), lane],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env={"OMP_NUM_THREADS": threads, **_SINGLE_THREADED, **_ONE_HEAP, **os.environ},
            # Ctrl-C reaches `serve` alone, which then stops its workers in order.
            process_group=0,
        )


def _why_it_ended(status: int) -> str:
    if status == -signal.SIGKILL:  # it had no time to log anything
        return "its process was killed, perhaps because the machine ran out of memory"
    return f"its process ended with status {status}; autolf's log has the details"
