"""`serve` and its workers, forked from a process that has imported everything already.

A start then costs a tenth of the real one. The workers are started here and not by `serve`, and
Rasa's training is replaced; the rest is the product's.
"""

import multiprocessing
import os
import pkgutil
import secrets
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import click

import bot.jobs
from bot.cli import main
from bot.jobs import worker
from bot.jobs.supervisor import Supervisor
from bot.logs import start_logging
from bot.nlu.rasa import checks
from bot.nlu.rasa.scratch import ScratchCopy
from bot.nlu.rasa.server import RasaServer
from bot.workspace import Workspace
from tests.bot.nlu.rasa.stand_in import model_file
from tests.rasa import TOKEN

_TOUCH_THE_OUTSIDE = {"execute", "executemany", "fsync", "replace", "rename", "unlink", "sendall"}

forks = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(
    [
        __name__,
        *(job.handler.partition(":")[0] for job in bot.jobs.BY_NAME.values()),
        *(
            "bot.service.serve",
            "bot.nlu.embedded",
            "bot.nlu.rasa.assistant",
            "labeling.encoder.int8",
        ),
        *("labeling.intents.fitting", "sklearn.linear_model", "sklearn.svm", "sklearn.cluster"),
    ]
)


class Fuse:
    """SIGKILL, at the chosen step that `function` takes on the database, a file or a socket."""

    def __init__(self, function=None, steps=0):
        self.function = function
        self.steps = steps
        self.burnt = forks.RawValue("i", 0)

    def arm(self):
        if self.function is None:
            return
        owner, _, name = self.function.rpartition(".")
        owner = pkgutil.resolve_name(owner)
        original = getattr(owner, name)

        def burning(*arguments, **named):
            sys.setprofile(self._step)
            try:
                return original(*arguments, **named)
            finally:
                sys.setprofile(None)

        setattr(owner, name, burning)

    def _step(self, frame, event, called):
        if event in ("c_call", "c_return") and _is_a_step(called):
            self.burnt.value += 1
            if self.burnt.value == self.steps:
                os.kill(os.getpid(), signal.SIGKILL)


def _is_a_step(called):
    is_of_a_text = isinstance(getattr(called, "__self__", None), str | bytes)
    return called.__name__ in _TOUCH_THE_OUTSIDE and not is_of_a_text


@contextmanager
def started(folder, environment, lanes, fuse):
    """Gives the processes, and kills those that the fuse has left."""
    processes = [
        forks.Process(target=_live, args=[folder, environment, lane, fuse])
        for lane in [None, *lanes]
    ]
    for process in processes:
        process.start()
    try:
        yield processes
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()


def _live(folder, environment, lane, fuse):
    os.chdir(folder)
    os.environ.update(environment, AUTOLF_LOG="warning")
    fuse.arm()
    if lane is None:
        Supervisor.tick = lambda _: None
        click.echo = lambda *_, **__: None
        main(["serve"])
    workspace = Workspace(Path())
    ScratchCopy.train = lambda shop: model_file(shop.copy / "model", secrets.token_hex(8)).path
    ScratchCopy.serve = lambda _: RasaServer(workspace.config.rasa.server, TOKEN)
    checks.passed_stories = lambda *_: frozenset()
    checks.smoke_test = lambda *_: None
    start_logging()
    worker._DEFAULT_IDLE_SECONDS = 600
    worker.work(workspace, lane)
