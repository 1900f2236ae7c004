"""What members say around a question, and what they and the team then read."""

import pytest

from bot.answering.manners import calls_for_a_person
from bot.helpdesk import faq_views
from bot.helpdesk.figures import figures
from storage.db import answers
from tests.bot.helpdesk.steps import KNOWN, REPLY, UNKNOWN, ask, deliver, hand_over, press


def test_a_closing_word_is_no_question(desk, slack):
    texts = ["ok", "Bye!", "thanks, that helps a lot"]
    for text in texts:
        ask(desk, text)
    said = [message.text for message in slack.member.messages() if message.is_from_app]
    assert said == ["Ask me whenever you have another question."] * len(texts)
    assert figures(desk.workspace).asked == 0


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("I'd like to speak with a real person, please", True),
        ("human", True),
        ("can I talk to someone?", True),
        ("can I talk to someone about my refund", False),
        ("I need a person to sign this", False),
    ],
)
def test_a_call_for_a_person_is_a_text_that_is_nothing_else(text, calls):
    assert calls_for_a_person(text) == calls


def test_a_call_for_a_person_gets_the_offer_and_no_guesses(desk, slack):
    ask(desk, "I need to talk to a human")
    press(desk, slack.member.wait_message("I can pass this on to a person."), "Ask the team")
    assert figures(desk.workspace).handed_over == 1


def last_reply(bot, text, user=None, channel=None):
    user = user or bot.slack.member
    ask(bot, text, user, channel)
    return user.look_at(user.messages(channel)[-1])


def test_an_answer_that_did_not_help_gives_way_to_the_team_for_that_asker(desk, slack):
    press(desk, last_reply(desk, KNOWN), "Did not help")
    for text in ("please refund my payment", KNOWN):
        again = last_reply(desk, text)
        assert "“Refund” is the only answer" in again.text and "five days" not in again.text
    press(desk, again, "Ask the team")
    desk.maintainer.wait_message(KNOWN)
    assert slack.member.wait_message("Passed on").elements == []

    ask(desk, KNOWN, channel=slack.general)
    assert not any(message.is_from_app for message in slack.member.messages(slack.general))
    assert "five days" in last_reply(desk, KNOWN, slack.add_user("other")).text
    assert "in the app" in last_reply(desk, "freeze my card").text


def test_that_answer_returns_once_it_has_helped_is_rewritten_or_a_week_has_passed(desk, slack):
    press(desk, last_reply(desk, KNOWN), "Did not help")
    press(desk, last_reply(desk, KNOWN), "Show that answer")
    press(desk, slack.member.wait_message("five days"), "Helped")
    press(desk, last_reply(desk, KNOWN), "Did not help")
    answers.put(desk.db, "refund", "Two days.", desk.maintainer.id)
    rewritten = last_reply(desk, KNOWN)
    assert "Two days." in rewritten.text
    press(desk, rewritten, "Did not help")
    desk.db.write("UPDATE answers SET at = 0")
    desk.db.write("UPDATE messages SET sent_at = sent_at - 8 * 86400")
    assert "Two days." in last_reply(desk, KNOWN).text


def test_a_bare_mention_does_not_bring_the_bot_into_a_persons_thread(desk, slack):
    asked = ask(desk, UNKNOWN, channel=slack.general)
    desk.maintainer.say(slack.general, REPLY, asked.ts)
    ask(desk, slack.mention, channel=slack.general, thread_ts=asked.ts)
    assert not any(message.is_from_app for message in desk.maintainer.messages(slack.general))
    [told] = slack.member.ephemerals(slack.general)
    assert "I keep out of it" in told.text


def test_an_open_card_says_that_its_thread_has_a_reply(make_desk, slack):
    desk = make_desk(helpdesk={"people": [slack.maintainer.id]})
    asked = hand_over(desk, f"{slack.mention} {UNKNOWN}", channel=slack.general)
    slack.member.wait_message("Passed on to 1 person from the help desk.", slack.general)
    assert "has a reply" not in desk.maintainer.wait_message(UNKNOWN).text
    for helper in (slack.add_user("other"), desk.maintainer):
        helper.say(slack.general, REPLY, asked.ts)
        deliver(desk)
        assert "It has a reply" in desk.maintainer.wait_message(UNKNOWN).text


def test_the_summary_counts_the_commonest_open_question_without_its_words(desk):
    for _ in range(2):
        ask(desk, UNKNOWN)
    shown = str(faq_views.summary_blocks(figures(desk.workspace)))
    assert "with no answer was asked 2 times" in shown and UNKNOWN not in shown
