"""The process that runs a lane's jobs for `serve`. It leaves when idle, to free its memory."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from pathlib import Path

from bot.jobs.runner import run_requested
from bot.logs import start_logging
from bot.workspace import Workspace
from labeling.errors import InputError

_IDLE_SECONDS = {"live": 900, "screens": 120, "ingest": 90, "labeler": 120}
_DEFAULT_IDLE_SECONDS = 5
_NICENESS = {"live": 5, "screens": 5, "backlog": 19}
_DEFAULT_NICENESS = 10
_POLL_SECONDS = 0.05


def main(folder: str, lane: str) -> None:
    os.nice(_NICENESS.get(lane, _DEFAULT_NICENESS))
    # Looking for cycles among a pool's rows would take a tenth of a refit.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    start_logging()
    try:
        work(Workspace(Path(folder)), lane)
    except (InputError, OSError) as error:
        logging.error("The %s worker cannot go on: %s", lane, error)
        sys.exit(1)


def work(workspace: Workspace, lane: str) -> None:
    last_work = time.monotonic()
    while time.monotonic() - last_work < _IDLE_SECONDS.get(lane, _DEFAULT_IDLE_SECONDS):
        if run_requested(workspace, lane):
            last_work = time.monotonic()
        else:
            time.sleep(_POLL_SECONDS)


def _leave_with_parent() -> None:
    """Standard input is a pipe from `serve`, which closes however that ends."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main(*sys.argv[1:])
