import json
import re
import threading

import httpx
import pytest

from bot.sandbox import Refusal
from tests.bot.sandbox.slack.bolt import (
    actions,
    button,
    connected,
    control,
    field,
    modal,
    option,
    refused,
    section,
)
from tests.bot.sandbox.slack.showcase import showcase


@pytest.fixture
def me(slack, app):
    """A user whose commands and presses are acked, so that a test can play the app's part."""
    app.command("/autolf")(lambda ack: ack())
    app.action(re.compile(""))(lambda ack: ack())
    yield slack.maintainer
    assert slack.refusals == []


def trigger(me):
    return me.command("/autolf").payload["trigger_id"]


def test_a_whole_form_reaches_the_app_in_slacks_shape(slack):
    me, heard = slack.maintainer, []
    with connected(slack, showcase(slack, heard)):
        me.command("/autolf review")
        form = me.wait_modal("3 messages")
        assert form.submit() is None
        assert form.errors.keys() == {"name", "intent", "floor"}
        form.untick("Right ones", "Oak")
        form.fill("Name", "LOUD")
        with pytest.raises(LookupError, match="offers no"):
            form.choose("Intent", "intent_149")
        assert len(form.search("Intent", "intent")) == 100
        assert form.search("Intent", "149") == [option("intent_149")]
        for label, choice in [("Intent", "intent_149"), ("Floor", "First"), ("Owner", me.id)]:
            form.choose(label, choice)
        form.submit()
        assert form.errors == {"name": "Use lower case."}
        form.fill("Name", "quiet")
        form.submit()
    values = {key: held[key] for key, held in heard[0]["view"]["state"]["values"].items()}
    assert values["right"] == {"type": "checkboxes", "selected_options": [option("elm")]}
    assert values["name"] == {"type": "plain_text_input", "value": "quiet"}
    assert values["intent"]["selected_option"] == option("intent_149")
    assert values["owner"]["selected_user"] == me.id
    assert values["days"]["selected_options"] == []
    assert values["since"]["selected_date"] is None
    assert (me.modal, slack.refusals) == (None, [])


def test_a_trigger_works_once_and_only_in_time(slack, me, client):
    used = trigger(me)
    client.views_open(trigger_id=used, view=modal())
    with refused(slack, "exchanged_trigger_id"):
        client.views_open(trigger_id=used, view=modal())
    with refused(slack, "invalid_trigger_id"):
        client.views_open(trigger_id="1.2.3", view=modal())
    slack.workspace.time_limit = 0
    stale = trigger(me)
    assert slack.refusals.pop().error == "operation_timeout"
    with refused(slack, "expired_trigger_id"):
        client.views_open(trigger_id=stale, view=modal())


def test_a_late_ack_is_refused_and_its_reply_is_not_shown(slack, app):
    given_up = threading.Event()
    app.command("/autolf")(lambda ack: given_up.wait() and ack("answer"))
    slack.workspace.time_limit = 0.1
    late = slack.member.command("/autolf")
    given_up.set()
    slack.workspace.time_limit = 20
    assert slack.member.command("/autolf").acked
    assert (late.acked, late.error) == (False, "operation_timeout")
    assert len(slack.member.ephemerals()) == len(slack.refusals) == 1


def test_at_most_three_modals_stack_and_closing_goes_back(slack, me, client):
    client.views_open(trigger_id=trigger(me), view=modal(actions(button("On", "on")), title="1"))
    for title in "23":
        pressed = me.modal.press("On").payload["trigger_id"]
        client.views_push(trigger_id=pressed, view=modal(actions(button("On", "on")), title=title))
    with refused(slack, "push_limit_reached"):
        client.views_push(trigger_id=me.modal.press("On").payload["trigger_id"], view=modal())
    me.modal.close()
    assert [screen.title for screen in me.modals] == ["1", "2"]
    top = me.modal
    top.close(everything=True)
    with refused(slack, "not_found"):
        client.views_update(view_id=top.data["id"], view=modal())


def test_an_update_keeps_an_inputs_value_unless_its_block_id_changes(me, client):
    def ask(suggested, block_id):
        menu = control(
            "static_select", "intent", "greet", "refund", initial_option=option(suggested)
        )
        return modal(field("Intent", menu, block_id=block_id))

    view_id = client.views_open(trigger_id=trigger(me), view=ask("greet", "row"))["view"]["id"]
    me.modal.choose("Intent", "refund")
    client.views_update(view_id=view_id, view=ask("greet", "row"))
    assert me.modal.value("Intent") == option("refund")
    client.views_update(view_id=view_id, view=ask("greet", "next row"))
    assert me.modal.value("Intent") == option("greet")


def test_a_stale_screen_sends_its_old_value_and_hash(slack, me, client):
    def batch(number):
        return modal(actions(button("Approve", "approve", value=number)))

    view_id = client.views_open(trigger_id=trigger(me), view=batch("1"))["view"]["id"]
    old = me.modal
    client.views_update(view_id=view_id, hash=old.data["hash"], view=batch("2"))
    pressed = old.press("Approve").payload
    assert (old.is_current, pressed["actions"][0]["value"]) == (False, "1")
    with refused(slack, "hash_conflict"):
        client.views_update(view_id=view_id, hash=pressed["view"]["hash"], view=batch("3"))


@pytest.mark.parametrize(
    ("answer", "titles", "errors"),
    [
        ({"response_action": "update", "view": modal(title="New")}, ["New"], []),
        ({"response_action": "push", "view": modal(title="New")}, ["Form", "New"], []),
        ({"response_action": "clear"}, [], []),
        (
            {"response_action": "update", "view": modal(section(""))},
            ["Form"],
            ["invalid_arguments"],
        ),
        (
            {"response_action": "errors", "errors": {"x": "no"}},
            ["Form"],
            ["invalid_response_action"],
        ),
    ],
)
def test_the_ack_of_a_submission_is_checked_and_obeyed(
    slack, app, me, client, answer, titles, errors
):
    app.view("form")(lambda ack: ack(**answer))
    client.views_open(trigger_id=trigger(me), view=modal())
    me.modal.submit()
    assert [screen.title for screen in me.modals] == titles
    assert [refusal.error for refusal in slack.refusals] == errors
    slack.refusals.clear()


def test_the_app_hears_of_a_closing_only_if_it_asked(app, me, client):
    app.view_closed("form")(lambda ack: ack())
    client.views_open(trigger_id=trigger(me), view=modal())
    assert me.modal.close() is None
    client.views_open(trigger_id=trigger(me), view=modal(notify_on_close=True))
    assert me.modal.close().acked


def test_too_many_suggestions_show_none(slack, app, me, client):
    app.options("intent")(lambda ack: ack(options=[option(str(n)) for n in range(101)]))
    client.views_open(
        trigger_id=trigger(me), view=modal(actions(control("external_select", "intent")))
    )
    assert (me.modal.search("intent", "ab"), slack.refusals) == ([], [])
    assert me.modal.search("intent", "abc") == []
    assert slack.refusals.pop().error == "invalid_options"


def test_a_response_url_works_five_times_for_half_an_hour(slack, me):
    def respond(url):
        return httpx.post(url, json={"text": "hi"}).status_code

    url = me.command("/autolf", slack.general).payload["response_url"]
    assert [respond(url) for _ in range(6)] == [200] * 5 + [404]
    assert (len(me.ephemerals(slack.general)), slack.member.messages(slack.general)) == (5, [])
    slack.faults.response_url_seconds = 0
    assert respond(me.command("/autolf").payload["response_url"]) == 404
    assert [slack.refusals.pop().error for _ in range(2)] == ["expired_url", "used_url"]


def test_a_response_to_a_press_replaces_the_message_unless_told_not_to(slack, me, client):
    client.chat_postMessage(channel="CGENERAL", text="x", blocks=[actions(button("Go", "go"))])
    url = me.wait_message("Go", slack.general).press("Go").payload["response_url"]
    httpx.post(url, json={"text": "just for you", "replace_original": False})
    httpx.post(url, json={"text": "for all"})
    assert [each.text for each in slack.member.messages(slack.general)] == ["for all"]
    httpx.post(url, json={"delete_original": True})
    assert [each.text for each in me.messages(slack.general)] == ["just for you"]


def test_only_the_manifests_command_and_shortcuts_exist(slack, me):
    with pytest.raises(Refusal, match="unknown_command"):
        me.command("/other")
    with slack.outage(), pytest.raises(Refusal, match="unknown_command"):
        me.shortcut("other", me.say(slack.general, "hi"))


@pytest.mark.parametrize(("size", "is_taken"), [(20_480, True), (20_481, False)])
def test_a_frame_over_the_limit_closes_the_socket_and_its_ack_is_lost(slack, app, size, is_taken):
    envelope = len(json.dumps({"envelope_id": "0" * 36, "payload": {"text": ""}}))
    app.command("/autolf")(lambda ack: ack("x" * (size - envelope)))
    assert slack.member.command("/autolf").acked == is_taken
    assert len(slack.member.ephemerals()) == is_taken
    assert [refusal.error for refusal in slack.refusals] == ["message_too_big"] * (not is_taken)


@pytest.mark.parametrize(
    ("initial", "row", "block_id", "is_stale"),
    [
        ("a", "1", "text", False),
        ("b", "1", "text", True),
        ("a", "2", "text", True),
        ("b", "2", "next", False),
    ],
)
def test_an_input_that_outlives_its_form_is_noted(
    slack, me, client, initial, row, block_id, is_stale
):
    def form(initial, row, block_id):
        box = control("plain_text_input", "box", initial_value=initial)
        return modal(field("Text", box, block_id=block_id), private_metadata=row)

    view_id = client.views_open(trigger_id=trigger(me), view=form("a", "1", "text"))["view"]["id"]
    me.modal.fill("Text", "typed")
    client.views_update(view_id=view_id, view=form(initial, row, block_id))
    assert bool(slack.stale_inputs) == is_stale
