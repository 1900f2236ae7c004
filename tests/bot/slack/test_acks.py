"""Every ack fits one of Slack's frames, and the screen that it stands for appears."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from slack_sdk.socket_mode.response import SocketModeResponse

from bot.sandbox.simulation import is_review, shown_texts
from bot.sandbox.slack.blockkit import options_in, validate_suggestions
from bot.slack import acks, outbox
from bot.slack.widgets import intent_options
from tests.ports import free_address

LONG = "カードを紛失したので、すぐに利用を停止して、新しいものを送ってください。" * 8
names = st.builds(str.__mul__, st.text(min_size=1, max_size=5), st.sampled_from([1, 30, 3000]))


def frame_size(payload):
    return len(json.dumps(SocketModeResponse("0" * 36, payload).to_dict()))


@given(names, st.integers(0, 300))
def test_any_list_of_options_fits_and_says_if_it_is_cut(name, count):
    options = intent_options([f"{name}{number}" for number in range(count)], "")
    payload = acks.with_options(options)
    validate_suggestions(payload)
    shown = options_in(payload)
    assert frame_size(payload) <= 20_480
    assert shown == options[: len(shown)] and len(shown) >= min(count, 30)
    assert ("Type to find the others" in str(payload)) == (len(shown) < count)


@given(st.lists(names, min_size=1, max_size=10))
def test_any_errors_fit(texts):
    payload = acks.with_errors({f"field#{n}": text for n, text in enumerate(texts)})
    assert frame_size(payload) <= 20_480


@pytest.fixture
def first(bot):
    """The first of two screens of long Japanese texts."""
    bot.ask(*(f"{chr(0x4E00 + number) * 9}{LONG}" for number in range(20)))
    screen = bot.open("/autolf review 20")
    # Checked, a screen of hard cases is saved at the first press.
    screen.press(next(each for each in screen.elements if each.type == "button"))
    bot.maintainer.wait_change(screen)
    return bot.maintainer.modal


def assert_next_screen(bot, first):
    second = bot.maintainer.wait_modal("Saved: ")
    assert is_review(second) and len(json.dumps(second.data)) > 20_480
    assert not shown_texts(first).keys() & shown_texts(second).keys()


@pytest.mark.parametrize("seconds", [0, 0.4])
def test_a_large_screen_follows_a_save_whether_the_ack_is_early_or_late(bot, slack, first, seconds):
    slack.faults.ack_seconds = seconds
    assert first.submit().acked
    assert_next_screen(bot, first)


def test_a_large_screen_follows_a_lost_ack(bot, slack, first):
    slack.faults.loses_acks = True
    assert not first.submit().acked
    assert_next_screen(bot, first)


@pytest.mark.parametrize("failures", [1, 6])
def test_a_large_screen_is_sent_again_if_slack_fails(bot, slack, first, failures):
    slack.faults.crash("views.update", failures)
    first.submit(wait=False)

    def is_shown():
        outbox.deliver(bot.workspace, bot.client)
        return is_review(bot.maintainer.modal)

    slack.wait_for(is_shown)
    assert_next_screen(bot, first)


def test_a_reply_that_cannot_reach_its_response_url_comes_as_a_direct_message(make_bot, slack):
    bot, unreachable = make_bot(None), f"http://{free_address()}/"
    gone = [{"action_id": "gone"}]
    slack.member.interact("block_actions", slack.general, actions=gone, response_url=unreachable)
    slack.wait_for(lambda: outbox.deliver(bot.workspace, bot.client) or slack.member.messages())
    assert "out of date" in slack.member.messages()[0].text


def test_each_of_many_long_names_can_be_found_and_chosen(make_bot):
    intents = [f"{LONG[:80]}{chr(0x4E00 + number)}" for number in range(150)]
    bot = make_bot({name: [f"{name[-1]} one", f"{name[-1]} two"] for name in intents})
    bot.ask("the second one is broken")
    screen = bot.open("/autolf review 5")
    menu = screen.find_all("Other…")[-1]
    assert 30 <= len(screen.search(menu, "")) < 100
    [option] = screen.search(menu, intents[-1][-3:])
    screen.choose(menu, option["value"])
    bot.maintainer.wait_change(screen)
    bot.maintainer.modal.submit()
    assert bot.db.column("SELECT intent FROM decisions") == intents[-1:]
