"""A real Bolt app on a sandbox, for tests that add their own listeners."""

from contextlib import contextmanager

import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from tests.running import hang_up


def client_of(slack, token=None):
    return WebClient(token or slack.bot_token, base_url=slack.api_url)


def app_of(slack):
    return App(client=client_of(slack), signing_secret=slack.signing_secret)


@contextmanager
def connected(slack, app, **settings):
    handler = SocketModeHandler(app, slack.app_token, **settings)
    handler.connect()
    slack.wait_connected()
    try:
        yield
    finally:
        hang_up(slack, handler)
        handler.close()


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **more):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}, **more}


def button(label, action_id, **more):
    return {"type": "button", "text": plain(label), "action_id": action_id, **more}


def actions(*elements, **more):
    return {"type": "actions", "elements": list(elements), **more}


def option(name):
    return {"text": plain(name.title()), "value": name}


def control(kind, action_id, *names, **more):
    options = {"options": [option(name) for name in names]} if names else {}
    return {"type": kind, "action_id": action_id, **options, **more}


def field(label, element, **more):
    block_id = element["action_id"]
    return {
        "type": "input",
        "block_id": block_id,
        "label": plain(label),
        "element": element,
        **more,
    }


def modal(*blocks, title="Form", **more):
    view = {"type": "modal", "title": plain(title), "submit": plain("Save"), "callback_id": "form"}
    return view | {"blocks": list(blocks), **more}


@contextmanager
def refused(slack, error):
    """The call within fails with Slack's name for the error, and the sandbox records it."""
    with pytest.raises(SlackApiError) as caught:
        yield
    assert caught.value.response["error"] == error == slack.refusals.pop().error
