import json

import pytest

from bot import jobs
from bot.helpdesk.figures import figures
from bot.jobs import runner
from storage.db import (
    answers,
    decisions,
    erasing,
    handovers,
    outbox,
    people_replies,
    replies,
    suggestions,
)
from tests.bot.curating import everything_stored
from tests.bot.helpdesk.steps import (
    KNOWN,
    REPLY,
    UNKNOWN,
    ask,
    deliver,
    everything_posted,
    follow,
    hand_over,
    press,
    reply,
)
from tests.support import autolf


@pytest.fixture
def team(slack):
    helper = slack.add_user("helper")
    return helper, slack.add_channel("team", private=True, members=[helper, slack.maintainer])


def test_a_direct_question_reaches_the_team_only_by_its_askers_press(make_desk, slack, team):
    helper, channel = team
    bot = make_desk(helpdesk={"channel": channel.id})
    ask(bot, UNKNOWN)
    offer = slack.member.wait_message("Ask the team")
    assert f"your question and your name to everybody in <#{channel.id}>" in offer.text
    assert UNKNOWN not in everything_posted(slack)

    for _ in range(2):
        press(bot, offer, "Ask the team")
    [card] = helper.messages(channel)
    assert UNKNOWN in helper.look_at(card).text
    press(bot, helper.look_at(card), "Take it")
    assert f"Taken by <@{helper.id}>" in helper.look_at(card).text

    reply(bot, helper, helper.look_at(card), f"{REPLY} <!channel>")
    told = slack.member.wait_message(REPLY)
    assert f"<@{helper.id}> replied" in told.text
    assert "<!channel>" not in str(told.data)
    assert "Answered, and closed" in helper.look_at(card).text
    found = figures(bot.workspace)
    assert (found.asked, found.handed_over, found.still_open) == (1, 1, 0)
    assert found.seconds_to_first_reply is not None
    assert [(u.text, u.asked) for u in found.most_asked_unanswered] == [(UNKNOWN, 1)]


def test_nobody_else_can_pass_a_question_on_or_work_on_it(desk, slack):
    other = slack.add_user("other")
    ask(desk, f"{slack.mention} {UNKNOWN}", channel=slack.general)
    offer = other.wait_message("to this bot's maintainers", slack.general)
    assert "<@" not in offer.text
    press(desk, offer, "Ask the team")
    other.wait_message("Only the person who asked", slack.general)
    assert handovers.count_open(desk.db) == 0

    press(desk, slack.member.wait_message("Ask the team", slack.general), "Ask the team")
    stored = everything_stored(desk)
    other.command("/autolf questions")
    other.wait_message("Only the help desk's team")
    for name in ("handover_take", "handover_close", "handover_reply", "questions"):
        action = {"action_id": name, "block_id": "b", "value": "1"}
        place = {"channel_id": slack.general.id}
        other.interact("block_actions", slack.general, actions=[action], container=place)
    slack.wait_for(lambda: len(other.ephemerals(slack.general)) == 5)
    assert other.modal is None
    assert everything_stored(desk) == stored


def test_a_press_does_not_agree_to_a_team_that_it_did_not_name(desk, slack, team):
    ask(desk, UNKNOWN)
    config = desk.workspace.config
    changed = config.helpdesk.model_copy(update={"channel": team[1].id})
    desk.workspace.config = config.model_copy(update={"helpdesk": changed})
    press(desk, slack.member.wait_message("Ask the team"), "Ask the team")
    assert UNKNOWN not in everything_posted(slack)
    press(desk, slack.member.wait_message(team[1].id), "Ask the team")
    team[0].wait_message(UNKNOWN, team[1])


def test_open_questions_show_their_age_and_closing_tells_the_asker(desk, slack):
    asked = hand_over(desk, f"{slack.mention} {UNKNOWN}", channel=slack.general)
    desk.db.write("UPDATE handovers SET at = at - 3 * 86400")
    assert "1 question waits for a person" in desk.open("/autolf review").text
    listing = desk.open("/autolf questions")
    assert "Open for 3 days" in listing.text
    assert "No question waits" in follow(desk, listing, "Close").text
    deliver(desk)
    assert slack.member.wait_message("without a reply", slack.general).data["thread_ts"] == asked.ts
    press(desk, desk.maintainer.wait_message("Closed by"), "Reopen")
    assert handovers.count_open(desk.db) == 1


@pytest.mark.parametrize("how", ["delete", "forget", "expire", "delete before it is posted"])
def test_erasing_a_question_erases_its_card_and_its_proposal(desk, slack, how):
    if how == "delete before it is posted":
        asked = ask(desk, UNKNOWN)
        slack.member.wait_message("Ask the team").press("Ask the team")
    else:
        asked = hand_over(desk)
        reply(desk, desk.maintainer, desk.maintainer.wait_message(UNKNOWN))
        desk.maintainer.modal.close()
    if how == "forget":
        erasing.purge_user(desk.db, slack.member.id)
    elif how == "expire":
        erasing.expire(desk.db, float("inf"), 100)
    else:
        slack.member.delete(asked)
    deliver(desk)
    assert outbox.count(desk.db) == 0
    for place in (everything_posted(slack), str(everything_stored(desk))):
        assert "bicycle" not in place
        assert "canteen" not in place


def test_a_card_follows_an_edit(desk, slack):
    slack.member.edit(hand_over(desk, f"{UNKNOWN}, zanzibar"), UNKNOWN)
    deliver(desk)
    assert UNKNOWN in everything_posted(slack)
    assert "zanzibar" not in everything_posted(slack)


def test_the_bot_keeps_out_once_a_person_has_joined(desk, slack):
    def from_bot():
        return [m for m in slack.member.messages(slack.general) if m.is_from_app and not m.only_for]

    first = ask(desk, f"{slack.mention} {UNKNOWN}", channel=slack.general)
    ask(desk, f"{slack.mention} {KNOWN}", channel=slack.general, thread_ts=first.ts)
    assert len(from_bot()) == 2
    desk.maintainer.say(slack.general, "Let me look", first.ts)
    ask(desk, f"{slack.mention} {KNOWN}", channel=slack.general, thread_ts=first.ts)
    assert "keep out" in slack.member.ephemerals(slack.general)[0].text

    quick = slack.member.say(slack.general, KNOWN)
    ask(desk, "Yes", desk.maintainer, slack.general, quick.ts)
    assert len(from_bot()) == 2
    assert people_replies.count_proposed(desk.db) == 0


def test_feedback_votes_and_calls_for_review_but_approves_nothing(desk, slack):
    text = "please refund my payment"
    ask(desk, text)
    if (screen := slack.member.wait_message()).find_all("Refund"):
        press(desk, screen, "Refund")
    press(desk, slack.member.wait_message("five days"), "Helped")
    assert slack.member.wait_message("Glad that it helped").elements == []
    assert replies.hints(desk.db) == {text: "refund"}

    other = slack.add_user("other")
    ask(desk, text, other)
    if (screen := other.wait_message()).find_all("Refund"):
        press(desk, screen, "Refund")
    press(desk, other.wait_message("five days"), "Did not help")
    press(desk, other.wait_message("five days"), "Ask the team")
    assert "“Refund” did not help" in desk.maintainer.wait_message(text).text
    assert [logged.is_disputed for logged in suggestions.pool(desk.db, 10)] == [True]
    desk.work()
    assert suggestions.count_waiting(desk.db) == 1
    assert decisions.approvals(desk.db) == []
    found = figures(desk.workspace)
    assert (found.asked, found.said_helped, found.said_did_not_help) == (2, 1, 1)


def test_answers_that_fail_or_age_come_up_for_rewriting(desk, slack):
    for number in range(3):
        assert "rewriting" not in desk.open("/autolf faq").text
        ask(desk, KNOWN, user := slack.add_user(f"asker {number}"))
        press(desk, user.wait_message("five days"), "Did not help")
    desk.db.write("UPDATE answers SET at = at - 200 * 86400 WHERE intent = 'freeze_card'")
    screen = follow(desk, desk.open("/autolf review"), "Look at answers")
    assert "It did not help 3 people, and helped 0." in screen.text
    assert "last checked 200 days ago." in screen.text
    screen = follow(desk, screen, screen.find_all("Still right")[1])
    form = follow(desk, screen, "Rewrite")
    form.fill("Answer", "Refunds take two days.")
    form.fill("Title", "Getting your money back")
    form.submit()
    assert answers.titles(desk.db)["refund"] == "Getting your money back"
    assert "rewriting" not in desk.open("/autolf faq").text
    assert figures(desk.workspace).answered_at_once == 3


def test_the_report_and_the_summary_have_the_figures(make_desk, slack, monkeypatch):
    desk = make_desk(summary_channel=slack.general.id)
    ask(desk, KNOWN)
    ask(desk, "hello")
    hand_over(desk)
    runner.run_now(desk.workspace, jobs.Summary())
    deliver(desk)
    summary = desk.maintainer.wait_message("autolf this week", slack.general)
    assert "asked 2 questions.\nThe bot answered 1 (50%) at once" in summary.text
    assert "bicycle" not in str(summary.data)
    summary.press("See the questions")
    desk.maintainer.wait_modal(UNKNOWN)

    monkeypatch.chdir(desk.workspace.folder)
    found = json.loads(autolf("report", "--json").stdout)["help_desk"]
    assert (found["handed_over"], found["most_asked_unanswered"]) == (
        1,
        [{"text": UNKNOWN, "asked": 1}],
    )
    assert UNKNOWN in autolf("report").stdout
    autolf("report", "-o", "report.html")
    page = (desk.workspace.folder / "report.html").read_text()
    assert "handed 1 (50%) over" in page
    assert "bicycle" not in page
