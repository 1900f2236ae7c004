import pytest

from bot.sandbox import Sandbox
from tests.bot.sandbox.bolt import app_of, client_of, connected
from tests.browser import browser, page  # noqa: F401


@pytest.fixture
def slack():
    """Patient, so that a busy machine fails no test that is not about lateness."""
    with Sandbox(time_limit=20, retry_delays=()) as slack:
        yield slack


@pytest.fixture
def client(slack):
    return client_of(slack)


@pytest.fixture
def app(slack):
    """Connected already; Bolt takes new listeners at any time."""
    app = app_of(slack)
    with connected(slack, app):
        yield app
