import pytest

from tests.bot.sandbox.slack.bolt import app_of, client_of, connected


@pytest.fixture
def client(slack):
    return client_of(slack)


@pytest.fixture
def app(slack):
    """Connected already; Bolt takes new listeners at any time."""
    app = app_of(slack)
    with connected(slack, app):
        yield app
