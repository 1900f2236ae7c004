"""Training and trying models in a scratch copy of the project."""

import re
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock

from bot.nlu.interface import NLUUnavailable, TrainingFailed
from bot.nlu.rasa.archive import read_archive
from bot.nlu.rasa.process import running
from bot.nlu.rasa.server import RasaServer, ServerSilent
from bot.nlu.rasa.settings import RasaSettings
from storage.rasa import layout
from storage.rasa.assistant import read_assistant

_CACHE = ".rasa"
_MODEL = "models/candidate.tar.gz"
_SERVER_TIMEOUT_SECONDS = 600
# Without the first two, a scratch server reaches no tracker store, action server or channel.
_LEFT_OUT = ("endpoints*.y*ml", "credentials*.y*ml", ".*", "results", "node_modules")
# autolf's own database may lie in the project, and closing a file of it would drop SQLite's locks.
_NO_INPUT = re.compile(r"\.(db|sqlite3?)(-\w+)?$|\.(log|tar\.gz)$")


class Workshop:
    """Only relative paths reach Rasa, so it may run in a container that mounts the copy.

    Until `close`, Rasa's cache stays, which spares retraining the dialogue policies, and one
    server tries all the models, since starting it takes longer than a light training.
    """

    def __init__(self, settings: RasaSettings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._server: RasaServer | None = None
        self._open = ExitStack()
        self._open.enter_context(FileLock(folder / "scratch.lock"))
        self.copy = folder / "scratch"
        # A killed job may have left one, with a half-written cache.
        shutil.rmtree(self.copy, ignore_errors=True)
        self.copy.mkdir(exist_ok=True)
        self._open.callback(shutil.rmtree, self.copy, ignore_errors=True)

    def close(self) -> None:
        self._open.close()

    def copy_project(self, project: Path) -> None:
        """Links are followed, so that nothing written in the copy reaches the original."""

        def left_out(folder: str, names: list[str]) -> set[str]:
            patterns = _LEFT_OUT if Path(folder) == project else ("__pycache__", ".git")
            unfit = {name for name in names if not self._is_worth_copying(Path(folder, name))}
            return unfit | shutil.ignore_patterns(*patterns)(folder, names)

        self._empty()
        # copyfile, unlike the default, does not carry over a file's being read-only.
        shutil.copytree(
            project, self.copy, ignore=left_out, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        # Rasa may rewrite its config, which need not lie inside the project.
        shutil.copyfile(project / self._settings.config, self.copy / "config.yml")

    def train(self) -> Path:
        settings = self._settings
        domain = layout.domain_path(self.copy)
        arguments = ["train", *(["--domain", domain.name] if domain else [])]
        arguments += [*settings.train_options, "--fixed-model-name", "candidate"]
        log = self._folder / "train.log"
        with running(settings.command, arguments, self.copy, log) as rasa:
            try:
                status = rasa.process.wait(settings.train_minutes * 60)
            except subprocess.TimeoutExpired:
                status = None
        if status == 0 and (model := self.copy / _MODEL).exists():
            if read_assistant(self.copy).has_dialogue and not read_archive(model).has_dialogue:
                raise TrainingFailed(
                    "Rasa built an NLU-only model, which would silence the assistant. "
                    "Check that it finds the domain, the rules and the stories."
                )
            log.unlink()  # its warnings quote examples
            return model
        if status is None:
            limit = f"{settings.train_minutes:g} minutes (train_minutes)"
            raise TrainingFailed(f"`rasa train` was stopped after {limit}. Its output: {log}")
        ending = f"ended with status {status}" if status else "wrote no model"
        raise TrainingFailed(
            f"`rasa train` {ending}: {rasa.cause_of_failure()}\nIts whole output: {log}"
        )

    def serve(self) -> RasaServer:
        """A server on loopback with the model trained last. Raises `NLUUnavailable`."""
        if self._server is None:
            self._server = self._start_server()
        else:
            self._server.load(_MODEL, _SERVER_TIMEOUT_SECONDS)
        return self._server

    def _start_server(self) -> RasaServer:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        token = secrets.token_hex()
        arguments = ["run", "--enable-api", "-i", "127.0.0.1", "-p", str(port)]
        arguments += ["--auth-token", token, "-m", _MODEL]
        log = self._folder / "run.log"
        rasa = self._open.enter_context(running(self._settings.command, arguments, self.copy, log))
        server = RasaServer(f"http://127.0.0.1:{port}", token, _SERVER_TIMEOUT_SECONDS)
        deadline = time.monotonic() + _SERVER_TIMEOUT_SECONDS
        while rasa.process.poll() is None:
            try:
                server.model_id()
                return server
            except ServerSilent:
                if time.monotonic() > deadline:
                    raise NLUUnavailable(
                        f"`rasa run` never answered on port {port}; "
                        "a container needs --network host"
                    ) from None
                time.sleep(0.2)
        raise NLUUnavailable(f"`rasa run` ended: {rasa.cause_of_failure()}")

    def _is_worth_copying(self, path: Path) -> bool:
        if not path.is_dir():
            return path.is_file() and not _NO_INPUT.search(path.name)
        is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
        leads_back = path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
        return not (is_environment or leads_back or self._folder.is_relative_to(path.resolve()))

    def _empty(self) -> None:
        """The folder itself stays, since the server runs in it."""
        for path in self.copy.iterdir():
            if path.is_file():
                path.unlink()
            elif path.name != _CACHE:
                shutil.rmtree(path)
