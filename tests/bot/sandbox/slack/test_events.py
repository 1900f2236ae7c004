import threading

import pytest
from slack_bolt.adapter.wsgi import SlackRequestHandler
from waitress import create_server

from bot.sandbox import Post, Refusal, Sandbox
from tests.bot.sandbox.slack.bolt import app_of, connected


def listen(app):
    """Record each event before it is acked, with its envelope and retry number."""
    heard = []

    @app.use
    def record(body, request, next):
        retry = int(request.headers.get("x-slack-retry-num", [0])[0])
        if "event" in body:
            heard.append(body["event"] | {"body": body, "retry": retry})
        next()

    app.event("message")(lambda: None)
    app.event("app_mention")(lambda: None)
    return heard


@pytest.fixture
def heard(slack, app):
    yield listen(app)
    assert slack.refusals == []


def test_a_mention_arrives_twice_and_in_either_order(slack, heard):
    said = [slack.member.say(slack.general, f"{slack.mention} hi") for _ in range(2)]
    assert [[delivery.name for delivery in message.deliveries] for message in said] == [
        ["message", "app_mention"],
        ["app_mention", "message"],
    ]
    assert len({event["body"]["event_id"] for event in heard}) == 4


def test_the_app_hears_only_what_its_manifest_and_memberships_allow(slack, heard):
    places = {
        slack.member.dm: ["message"],
        slack.add_channel("private", private=True): ["app_mention"],
        slack.add_channel("elsewhere", has_bot=False): [],
    }
    for channel, expected in places.items():
        slack.member.say(channel, f"{slack.mention} hi")
        assert [event["type"] for event in heard if event["channel"] == channel.id] == expected
    slack.scopes.discard("channels:history")
    assert slack.member.say(slack.general, "hi").deliveries == []
    with pytest.raises(Refusal, match="not_subscribed"):
        slack.send_event({"type": "reaction_added"})


def test_edits_and_deletions_have_slacks_shapes(slack, heard):
    parent = slack.member.say(slack.general, "oder")
    reply = slack.member.say(slack.general, "more", thread_ts=parent.ts)
    slack.member.edit(parent, "order")
    slack.member.delete(parent)
    slack.member.delete(reply)
    _, replied, edited, tombstone, deleted = heard
    assert replied["thread_ts"] == edited["message"]["ts"] == parent.ts
    assert (edited["previous_message"]["text"], edited["message"]["text"]) == ("oder", "order")
    assert tombstone["message"]["subtype"] == "tombstone"
    assert deleted["deleted_ts"] == reply.ts
    assert not (edited.keys() | deleted.keys()) & {"text", "user"}


def test_an_outsider_speaks_only_in_shared_channels_and_is_marked(slack, heard):
    with pytest.raises(Refusal, match="not_in_channel"):
        slack.outsider.say(slack.general, "hi")
    slack.outsider.say(slack.add_channel("partners", shared=True), "hi")
    [event] = heard
    assert event["body"]["is_ext_shared_channel"]
    assert event["user_team"] == event["body"]["team_id"] != slack.team_id
    assert event["body"]["authorizations"][0]["team_id"] == slack.team_id


def test_a_redelivery_keeps_the_event_id_and_counts_up(slack, heard):
    first = slack.send_event({"type": "message", "text": "hi", "ts": "1.1"}, event_id="Ev1")
    slack.redeliver(first, retry=2)
    assert [(each["body"]["event_id"], each["retry"]) for each in heard] == [("Ev1", 0), ("Ev1", 2)]


def test_an_outage_loses_events_and_keeps_history(slack, heard, client):
    with slack.outage():
        slack.member.say(slack.general, "lost")
    slack.member.say(slack.general, "heard")
    assert [event["text"] for event in heard] == ["heard"]
    assert len(client.conversations_history(channel="CGENERAL")["messages"]) == 2


@pytest.mark.parametrize("reason", ["refresh_requested", None])
def test_the_app_reconnects_and_hears_what_was_said_meanwhile(slack, reason):
    app = app_of(slack)
    listen(app)
    # The SDK notices that it was hung up on only when its next ping is due.
    with connected(slack, app, ping_interval=1):
        slack.disconnect(reason)
        assert slack.member.say(slack.general, "still there?").acked
    assert [call.method for call in slack.calls].count("apps.connections.open") >= 2


def test_an_unacked_event_is_refused_and_retried_three_times():
    with Sandbox(time_limit=0.1, retry_delays=(0, 0, 0)) as slack, connected(slack, app_of(slack)):
        [delivery] = slack.member.say(slack.general, "nobody listens").deliveries
        slack.wait_delivered()
    assert (delivery.acked, delivery.tries, delivery.retry) == (False, 4, 3)
    assert [refusal.error for refusal in slack.refusals] == ["operation_timeout"] * 4


def test_an_event_for_an_app_that_is_down_arrives_as_a_retry():
    with Sandbox(time_limit=0.05, retry_delays=[0] * 400) as slack:
        message = slack.member.say(slack.general, "anyone?")
        assert not message.acked
        app = app_of(slack)
        heard = listen(app)
        with connected(slack, app):
            slack.wait_for(lambda: message.acked)
    assert heard[0]["retry"] >= 1


def test_a_bulk_send_delivers_everything_once_even_long_texts(slack, heard):
    texts = [f"query {number}" for number in range(400)] + ["\N{BICYCLE}" * 40_000] * 4
    report = slack.say_all(Post(slack.member, slack.general, text) for text in texts)
    assert report.acked == len(report.latencies) == len(texts)
    assert sorted(event["text"] for event in heard) == sorted(texts)


def test_typing_becomes_markup(slack):
    assert slack.typed("@autolf Q&A <b> in #general: a@example.org, http://example.org/?a&b.") == (
        "<@UBOT> Q&amp;A &lt;b&gt; in <#CGENERAL|general>: "
        "<mailto:a@example.org|a@example.org>, <http://example.org/?a&amp;b>."
    )


def test_an_http_app_gets_signed_requests(slack):
    app = app_of(slack)
    heard = listen(app)
    app.command("/autolf")(lambda ack: ack("pong"))
    app.shortcut("label_message")(lambda ack: ack())
    server = create_server(SlackRequestHandler(app), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    address = f"http://127.0.0.1:{server.effective_port}"
    try:
        with pytest.raises(Refusal, match="challenge_failed"):
            slack.deliver_to(f"{address}/wrong")
        slack.deliver_to(f"{address}/slack/events")
        message = slack.member.say(slack.general, "café")
        slack.redeliver(message.deliveries[0])
        assert [(event["text"], event["retry"]) for event in heard] == [("café", 0), ("café", 1)]
        assert slack.member.command("/autolf").reply == {"text": "pong"}
        assert slack.member.shortcut("label_message", message).acked
    finally:
        server.trigger.pull_trigger(server.close)
