"""Training and trying models in a scratch copy of the project."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from filelock import FileLock

from bot.nlu.interface import NLUUnavailable, TrainingFailed
from bot.nlu.rasa import checks, pro
from bot.nlu.rasa.models import read_archive
from bot.nlu.rasa.process import Running, running
from bot.nlu.rasa.server import RasaServer, ServerSilent
from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.short_config import shorten
from storage.rasa import layout
from storage.rasa.assistant import read_assistant

_CACHE = ".rasa"
_DOMAIN_COPY = "autolf-domain"
_MODEL = "models/candidate.tar.gz"
_SERVER_TIMEOUT_SECONDS = 600
# Without the first two, a scratch server reaches no tracker store, action server or channel.
_LEFT_OUT = ("endpoints*.y*ml", "credentials*.y*ml", ".*", "results", "node_modules")
# autolf's own database may lie in the project, and closing a file of it would drop SQLite's locks.
_NO_INPUT = re.compile(r"\.(db|sqlite3?)(-\w+)?$|\.(log|tar\.gz)$")


class ScratchCopy:
    """Only relative paths reach Rasa, so it may run in a container that mounts the copy.

    Until `close`, Rasa's cache stays, which spares retraining the dialogue policies, and one
    server tries all the models, since starting it takes longer than a light training.
    """

    def __init__(self, settings: RasaSettings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._log = folder / "train.log"
        self._originals: dict[Path, Path] = {}
        """Where the copy's paths came from, the most specific first."""
        self._server: RasaServer | None = None
        self._open = ExitStack()
        folder.mkdir(mode=0o700, exist_ok=True)
        self._open.enter_context(FileLock(folder / "scratch.lock"))
        self.copy = folder / "scratch"
        self.domain: Path | None = None
        """Within the copy."""
        # A killed job may have left one, with a half-written cache.
        shutil.rmtree(self.copy, ignore_errors=True)
        self.copy.mkdir(exist_ok=True)
        self._open.callback(shutil.rmtree, self.copy, ignore_errors=True)

    def close(self) -> None:
        self._open.close()

    def copy_project(self, project: Path, home: Path) -> None:
        """Links are followed, so that nothing written in the copy reaches the original.

        `home` is the maintainer's folder, of which `project` may be another checkout.
        """
        domain = read_assistant(project, self._settings.domain_in(home)).domain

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
        self.domain = domain and self._copy_domain(domain, project)
        self._originals = {Path("config.yml"): home / self._settings.config}
        if domain and self.domain:
            self._originals[self.domain] = home / os.path.relpath(domain, project)
        self._originals[Path()] = home
        pro.copy_settings(project, home, self.copy)

    def train(self) -> Path:
        try:
            return self._train()
        except TrainingFailed as error:
            raise TrainingFailed(f"{error}\nRasa's whole output: {self._log}") from None

    def train_briefly(self) -> None:
        """One epoch meets the faults of a whole training, in a small part of its time."""
        shorten(self.copy / "config.yml")
        try:
            if read_archive(self._train("--augmentation", "0")).has_dialogue:
                checks.stories_to_pass(self.copy)
        finally:
            self._log.unlink(missing_ok=True)

    def with_original_paths(self, message: str) -> str:
        """The copy is gone by the time that people read of a fault in it."""
        for name, original in self._originals.items():
            message = message.replace(str(self.copy / name), os.path.normpath(original))
        return message

    def serve(self) -> RasaServer:
        """A server on loopback with the model trained last. Raises `NLUUnavailable`."""
        if self._server is None:
            self._server = self._start_server()
        else:
            self._server.load(_MODEL, _SERVER_TIMEOUT_SECONDS)
        return self._server

    def _copy_domain(self, domain: Path, project: Path) -> Path:
        """One that lies outside the project, or in a hidden folder, is not in the copy yet."""
        place = Path(os.path.relpath(domain, project))
        if ".." not in place.parts and (self.copy / place).exists():
            return place
        if domain.is_file():
            place = Path(_DOMAIN_COPY + domain.suffix)
            shutil.copyfile(domain, self.copy / place)
            return place
        for file in layout.domain_files(domain):
            target = self.copy / _DOMAIN_COPY / file.source.path.relative_to(domain)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.source.path, target)
        return Path(_DOMAIN_COPY)

    def _train(self, *options: str) -> Path:
        domain = ["--domain", str(self.domain)] if self.domain else []
        arguments = ["train", *domain, *self._settings.options_beside_domain, *options]
        arguments += ["--fixed-model-name", "candidate"]
        minutes = self._settings.train_minutes
        with running(self._settings.command, arguments, self.copy, self._log) as rasa:
            try:
                status = rasa.process.wait(minutes * 60)
            except subprocess.TimeoutExpired:
                limit = f"{minutes:g} minutes (train_minutes)"
                raise TrainingFailed(f"`rasa train` was stopped after {limit}.") from None
        model = self.copy / _MODEL
        if status or rasa.rejected_domain() or not model.exists():
            ending = "rejected the domain" if rasa.rejected_domain() else "wrote no model"
            ending = f"ended with status {status}" if status else ending
            raise TrainingFailed(f"`rasa train` {ending}: {self._cause(rasa)}")
        checks.is_whole(read_archive(model), read_assistant(self.copy, self.domain))
        self._log.unlink()  # its warnings quote examples
        return model

    def _cause(self, rasa: Running) -> str:
        return rasa.cause_of_failure(partial(pro.without_secrets, copy=self.copy))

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
        raise NLUUnavailable(f"`rasa run` ended: {self._cause(rasa)}")

    def _is_worth_copying(self, path: Path) -> bool:
        if not path.is_dir():
            return path.is_file() and not _NO_INPUT.search(path.name)
        is_foreign = layout.is_environment(path) or layout.leads_back(path)
        return not (is_foreign or self._folder.is_relative_to(path.resolve()))

    def _empty(self) -> None:
        """The folder itself stays, since the server runs in it."""
        for path in self.copy.iterdir():
            if path.is_file():
                path.unlink()
            elif path.name != _CACHE:
                shutil.rmtree(path)
