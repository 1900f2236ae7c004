import pytest

from bot.sandbox.github import FakeGitHub
from bot.sandbox.gitlab import FakeGitLab
from storage.db import chat


@pytest.fixture
def hub(request, monkeypatch):
    kind = getattr(request, "param", "github")
    with {"github": FakeGitHub, "gitlab": FakeGitLab}[kind]() as fake:
        monkeypatch.setenv(f"{kind.upper()}_TOKEN", fake.token)
        fake.settings = {"kind": kind, "repository": fake.repository, "api_url": fake.api_url}
        yield fake


@pytest.fixture
def second(slack):
    return slack.add_user("Second maintainer", id="USECOND")


@pytest.fixture
def bot(make_bot, slack, hub, second):
    """It watches #general, and has no intents to train on."""
    maintainers = {"maintainers": [slack.maintainer.id, second.id]}
    bot = make_bot(None, reports={"quiet_minutes": 0}, tracker=hub.settings, slack=maintainers)
    chat.watch(bot.db, slack.general.id, slack.maintainer.id, since=0)
    return bot
