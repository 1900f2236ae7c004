"""Fixtures that run the real Rasa and a real PostgreSQL server, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
import yaml
from filelock import FileLock

from tests.support import ROOT

RASA = ROOT / ".venv-rasa/bin/rasa"
OFFICE = ROOT / "bot/sandbox/sample/assistant"
TOKEN = "secret-of-the-tests"


@dataclass(frozen=True)
class RunningRasa:
    url: str

    def say(self, text, sender="someone", **metadata):
        """The assistant's replies."""
        message = {"sender": sender, "message": text, "metadata": metadata}
        replies = httpx.post(f"{self.url}/webhooks/rest/webhook", json=message, timeout=120)
        return [reply["text"] for reply in replies.json()]

    def model_id(self):
        return httpx.get(f"{self.url}/status?token={TOKEN}", timeout=120).json()["model_id"]


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def copy_office(folder, model=None):
    """The office assistant as a git repository, with the model in `models/`."""
    project = Path(shutil.copytree(OFFICE, folder))
    (project / ".gitignore").write_text("models/\n*.db\n")
    git(project, "init", "--initial-branch=main")
    commit(project)
    if model:
        (project / "models").mkdir()
        shutil.copy(model, project / "models")
    return project


def move_domain_into_data(project):
    """Lay the office assistant out by topic, each folder of `data/` with its part of the domain."""
    domain = yaml.safe_load((project / "domain.yml").read_text())
    (project / "domain.yml").unlink()
    domain["intents"].remove("report_fault")
    faults = {"version": "3.1", "intents": ["report_fault"]}
    faults |= {key: domain.pop(key) for key in ("entities", "slots", "forms")}
    for topic, part in (("desk", domain), ("faults", faults)):
        (project / "data" / topic).mkdir()
        (project / "data" / topic / "domain.yml").write_text(yaml.safe_dump(part, sort_keys=False))
    for name in ("nlu.yml", "rules.yml"):
        (project / "data" / name).rename(project / "data/desk" / name)
    commit(project)


def git(repository, *arguments):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = ["git", "-C", repository, *author, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit(repository):
    git(repository, "add", "--all")
    git(repository, "commit", "--message=Edit the assistant")


@contextmanager
def run_rasa(project):
    """Serve the project's newest model, with its `endpoints.yml` if it has one."""
    port = unused_port()
    options = ["--enable-api", "-i", "127.0.0.1", "-p", str(port), "--auth-token", TOKEN]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen([RASA, "run", *options], cwd=project, stdout=log, stderr=log) as server,
    ):
        try:
            running = RunningRasa(f"http://127.0.0.1:{port}")
            while server.poll() is None:
                try:
                    running.model_id()
                    break
                except httpx.TransportError:
                    time.sleep(0.2)
            else:
                log.seek(0)
                pytest.fail(f"Rasa did not start:\n{log.read()}")
            yield running
        finally:
            server.kill()


@pytest.fixture(scope="session")
def rasa_command():
    if not RASA.exists():
        pytest.skip("needs Rasa: run `make rasa`")
    return RASA


@pytest.fixture(scope="session")
def rasa_python(rasa_command):
    """The Python that can import Rasa."""
    return rasa_command.with_name("python")


@pytest.fixture(scope="session")
def office_model(rasa_command, tmp_path_factory):
    """The office assistant's model, trained once for all workers."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    project = folder / "trained-office"
    with FileLock(folder / "trained-office.lock"):
        if not project.exists():
            shutil.copytree(OFFICE, project)
            train = [rasa_command, "train", "--fixed-model-name", "first"]
            subprocess.run(train, cwd=project, check=True, capture_output=True)
    return project / "models/first.tar.gz"


@pytest.fixture(scope="session")
def postgres():
    """The URL of an empty database. Its password is `TOKEN`."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, debian), os.environ["PATH"]]))
    if not initdb:
        pytest.skip("needs a PostgreSQL server's programs: `apt install postgresql`")
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port = unused_port()
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(TOKEN)
        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "rasa", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "-N")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            yield f"postgresql://rasa@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
