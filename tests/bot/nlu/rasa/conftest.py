from contextlib import ExitStack, closing

import pytest

from bot.nlu.rasa.assistant import RasaNLU
from bot.nlu.rasa.settings import TOKEN_VARIABLE, RasaSettings
from tests.bot.nlu.rasa.stand_in import StandIn, listening
from tests.rasa import TOKEN, copy_office


@pytest.fixture
def project(tmp_path):
    return copy_office(tmp_path / "office")


@pytest.fixture
def server():
    stand_in = StandIn()
    with listening(stand_in.handler()) as stand_in.url:
        yield stand_in


@pytest.fixture
def connect(project, tmp_path, monkeypatch):
    """Makes the NLU for `project` with these settings."""
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    with ExitStack() as opened:
        yield lambda **settings: opened.enter_context(
            closing(RasaNLU(RasaSettings(**settings), project, tmp_path / "state"))
        )


@pytest.fixture
def own_git_config(tmp_path, monkeypatch):
    """Keeps the machine's git settings and credentials out of the test."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("GIT_ASKPASS", "SSH_ASKPASS", "GIT_SSH_COMMAND", "GIT_CONFIG_COUNT"):
        monkeypatch.delenv(name, raising=False)
