from types import SimpleNamespace

import httpx
import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from bot.sandbox import Sandbox
from bot.sandbox.slack import refusals
from labeling.errors import InputError
from tests.bot.sandbox.slack.bolt import client_of, refused, section


@pytest.fixture(autouse=True)
def no_app_listens(slack):
    with slack.outage():
        yield
    assert slack.refusals == []


def test_each_token_opens_only_its_own_methods(slack, client):
    assert "chat:write" in client.auth_test().headers["x-oauth-scopes"].split(",")
    with refused(slack, "invalid_auth"):
        client_of(slack, "xoxb-other").auth_test()
    with refused(slack, "not_allowed_token_type"):
        client.apps_connections_open(app_token=slack.bot_token)
    with refused(slack, "unknown_method"):
        client.api_call("chat.shout")


def test_a_method_needs_its_scope(slack, client):
    private = slack.add_channel("private", private=True)
    calls = {
        "channels:read": lambda: client.conversations_info(channel=slack.general.id),
        "groups:history": lambda: client.conversations_history(channel=private.id),
        "im:write": lambda: client.conversations_open(users=[slack.member.id]),
    }
    for scope, call in calls.items():
        with refused(slack, "missing_scope"):
            call()
        slack.scopes.add(scope)
        assert call()["ok"]


def test_the_app_posts_only_where_it_is_a_member(slack, client):
    public = slack.add_channel("public", has_bot=False)
    private = slack.add_channel("private", private=True, has_bot=False)
    with refused(slack, "not_in_channel"):
        client.chat_postMessage(channel=public.id, text="hi")
    with refused(slack, "channel_not_found"):
        client.chat_postMessage(channel=private.id, text="hi")
    assert client.chat_postMessage(channel=slack.member.id, text="hi")["channel"] == "DMEMBER"
    assert client.chat_postMessage(channel="#general", text="hi")["channel"] == "CGENERAL"


def test_a_message_needs_content_within_the_limits(slack, client):
    with refused(slack, "no_text"):
        client.api_call("chat.postMessage", json={"channel": "CGENERAL", "text": ""})
    with refused(slack, "invalid_blocks"):
        client.chat_postMessage(channel="CGENERAL", text="x", blocks=[section("x" * 3001)])
    assert slack.member.messages(slack.general) == []


def test_an_ephemeral_is_seen_by_one_member_and_is_not_history(slack, client):
    client.chat_postEphemeral(channel="CGENERAL", user=slack.member.id, text="psst")
    assert [message.text for message in slack.member.ephemerals(slack.general)] == ["psst"]
    assert slack.maintainer.messages(slack.general) == []
    assert client.conversations_history(channel="CGENERAL")["messages"] == []
    with refused(slack, "user_not_in_channel"):
        client.chat_postEphemeral(channel="CGENERAL", user=slack.outsider.id, text="psst")


def test_the_app_changes_only_its_own_messages(slack, client):
    theirs = slack.member.say(slack.general, "mine")
    ts = client.chat_postMessage(channel="CGENERAL", text="one")["ts"]
    client.chat_update(channel="CGENERAL", ts=ts, text="two")
    assert [each.text for each in slack.member.messages(slack.general)] == ["mine", "two"]
    with refused(slack, "cant_update_message"):
        client.chat_update(channel="CGENERAL", ts=theirs.ts, text="x")
    client.chat_delete(channel="CGENERAL", ts=ts)
    with refused(slack, "message_not_found"):
        client.chat_getPermalink(channel="CGENERAL", message_ts=ts)


def test_history_and_threads_come_in_pages(slack, client):
    said = [slack.member.say(slack.general, str(number)) for number in range(6)]
    for text in "abc":
        slack.member.say(slack.general, text, thread_ts=said[1].ts)
    slack.faults.page_size = 2

    def texts(pages):
        return ["".join(message["text"] for message in page["messages"]) for page in pages]

    after_first = {"channel": "CGENERAL", "oldest": said[0].ts}
    assert texts(client.conversations_history(**after_first)) == ["54", "32", "1"]
    assert texts(client.conversations_history(**after_first, inclusive=True))[-1] == "10"
    assert texts(client.conversations_replies(channel="CGENERAL", ts=said[1].ts)) == ["1a", "bc"]


def test_faults_strike_as_often_as_asked_and_are_no_refusals(slack, client):
    slack.faults.crash("auth.test")
    slack.faults.fail("auth.test", "token_revoked")
    slack.faults.rate_limit("auth.test", retry_after=0)
    for status, error in [(500, "internal_error"), (200, "token_revoked")]:
        with pytest.raises(SlackApiError, match=error) as caught:
            client.auth_test()
        assert caught.value.response.status_code == status
    client.retry_handlers.append(RateLimitErrorRetryHandler())
    assert client.auth_test()["ok"]
    assert len(slack.calls) == 4


def test_an_upload_can_be_shown_in_a_block_once_it_is_scanned(slack, client):
    def show(file):
        image = {"type": "image", "alt_text": "chart", "slack_file": {"id": file["id"]}}
        client.chat_postMessage(channel="CGENERAL", text="chart", blocks=[image])

    file = client.files_upload_v2(content=b"PNG", filename="chart.png")["file"]
    show(file)
    assert httpx.get(file["url_private"]).content == b"PNG"
    slack.faults.scan_seconds = 60
    with refused(slack, "invalid_blocks"):
        show(client.files_upload_v2(content=b"PNG", filename="chart.png")["file"])


def test_an_upload_is_shared_only_after_its_bytes_and_is_never_a_page(slack, client):
    started = client.files_getUploadURLExternal(filename="a.png", length=3)
    with refused(slack, "file_not_found"):
        client.files_completeUploadExternal(files=[{"id": started["file_id"]}])
    client.files_upload_v2(content="<script>", filename="a.html", channel="CGENERAL")
    [file] = slack.member.messages(slack.general)[0].extra["files"]
    assert httpx.get(file["url_private"]).headers["content-type"] == "application/octet-stream"


@pytest.mark.parametrize(
    "headers", [{"Host": "rebound.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}]
)
def test_other_sites_are_refused(slack, headers):
    assert httpx.get(f"{slack.url}/page/state", headers=headers).status_code == 403
    assert httpx.get(f"{slack.url}/page/state", headers={"Origin": slack.url}).status_code == 200


def test_a_port_in_use_is_a_clear_error(slack):
    with pytest.raises(InputError, match="already in use"):
        Sandbox(port=httpx.URL(slack.url).port)


def test_with_rate_limits_on_a_burst_is_told_how_long_to_wait(slack, client, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(refusals, "time", clock)
    slack.faults.limits_rates = True
    for _ in range(3):
        client.chat_postMessage(channel=slack.general.id, text="hello")
    with pytest.raises(SlackApiError) as caught:
        client.chat_postMessage(channel=slack.general.id, text="hello")
    response = caught.value.response
    assert (response.status_code, response.headers["Retry-After"]) == (429, "3")
    client.chat_postMessage(channel=slack.member.id, text="elsewhere")
    clock.monotonic = lambda: 3.0
    client.chat_postMessage(channel=slack.general.id, text="hello")
