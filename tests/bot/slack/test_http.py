import json
import socket
import time
from contextlib import contextmanager

import httpx
import pytest
from slack_sdk.signature import SignatureVerifier

from bot.service.serve import listening
from bot.slack.client import identify
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import messages
from tests.ports import free_address

EVENT = {"type": "message", "channel": "DMEMBER", "user": "UMEMBER", "text": "hi", "ts": "5.0"}
BODY = json.dumps({"type": "event_callback", "team_id": "TSANDBOX", "event": EVENT})


@pytest.fixture
def bot(make_bot):
    return make_bot(connect=False, slack={"mode": "http", "listen": free_address()})


@contextmanager
def started(bot):
    workspace = Workspace(bot.workspace.folder)
    with listening(workspace, bot.client, identify(bot.client), bot.slack.signing_secret):
        yield f"http://{workspace.config.slack.listen}/slack/events"


def signed(secret, body=BODY, age=0):
    now = str(int(time.time() - age))
    signature = SignatureVerifier(secret).generate_signature(timestamp=now, body=body)
    return {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": signature}


def test_messages_commands_and_a_review_work_over_http(bot, slack):
    with started(bot) as url:
        slack.deliver_to(url)
        assert bot.ask("give me a refund now")[0].acked
        assert bot.open("/autolf review 5").submit().acked
    assert bot.db.column("SELECT intent FROM decisions") == ["refund"]


def test_what_slack_did_not_sign_just_now_is_refused(bot, slack):
    secret = slack.signing_secret
    requests = [
        (BODY, {}),
        ("{ no JSON", {}),
        ("ssl_check=1", {}),
        (b"\xff", signed(secret)),
        (BODY, signed("another secret")),
        (BODY, signed(secret, "another body")),
        (BODY, signed(secret, age=400)),
        (BODY, signed(secret, age=-400)),
        (BODY, signed(secret) | {"X-Slack-Request-Timestamp": "9" * 400}),
        (BODY, signed(secret) | {"X-Slack-Signature": b"v0=\xe9"}),
    ]
    with started(bot) as url, httpx.Client() as client:
        answers = [client.post(url, content=body, headers=headers) for body, headers in requests]
    assert [answer.status_code for answer in answers] == [401] * len(requests)
    assert messages.count(bot.db) == 0


def test_a_replay_within_five_minutes_is_refused_even_after_a_restart(bot, slack):
    headers = signed(slack.signing_secret, age=10)
    with started(bot) as url:
        statuses = [httpx.post(url, content=BODY, headers=headers).status_code for _ in range(2)]
    with started(bot) as url:
        for again in (headers, signed(slack.signing_secret)):
            statuses.append(httpx.post(url, content=BODY, headers=again).status_code)
    assert statuses == [200, 401, 401, 200]
    assert messages.count(bot.db) == 1


def test_a_taken_port_is_named(bot):
    host, port = bot.workspace.config.slack.listen.split(":")
    taken = socket.create_server((host, int(port)))
    with taken, pytest.raises(InputError, match=f"{port}: Address already in use"), started(bot):
        pass
