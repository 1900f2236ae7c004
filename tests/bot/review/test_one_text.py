import sys

import pytest

from bot import jobs
from bot.features import routes
from bot.jobs import runner
from bot.labeler import fitting
from bot.slack import outbox
from storage.db import erasing, job_queue, messages
from tests.bot.curating import everything_stored, intents_by_text, press, submit

FREEZE = "please block my card now"


def filled(bot, job, text):
    bot.maintainer.wait_modal("One moment")
    bot.slack.wait_for(lambda: job_queue.is_requested(bot.db, [job]))
    bot.work()
    return bot.maintainer.wait_modal(text)


def shortcut(bot, message):
    while bot.maintainer.modal:
        bot.maintainer.modal.close()
    bot.maintainer.shortcut("label_message", message)
    return bot.maintainer.wait_modal()


def test_why_explains_a_text_and_keeps_nothing_of_it(bot):
    bot.run("label")
    vectors = bot.db.value("SELECT count(*) FROM vectors")
    bot.open("/autolf why block my card &amp; xylophone")
    screen = filled(bot, "why", "“block my card & xylophone”")
    assert "It would suggest “Freeze card”" in screen.text
    assert "The closest example is “block my credit card”" in screen.text
    assert "vote" not in screen.text.lower()
    assert "xylophone" not in everything_stored(bot)
    assert bot.db.value("SELECT count(*) FROM vectors") == vectors


def test_why_answers_before_there_are_any_examples(make_bot):
    bot = make_bot(None)
    bot.open("/autolf why where is it")
    assert "knows no intent" in filled(bot, "why", "no examples to learn from").text


def asked_why(bot):
    bot.open("/autolf why xylophone")
    bot.slack.wait_for(lambda: jobs.Why.is_requested(bot.db))


def test_why_does_not_wait_for_a_backlog_to_be_parsed(bot):
    with bot.workspace.lock(jobs.Parse.lane):
        asked_why(bot)
        runner.run_requested(bot.workspace, jobs.Why.lane)
    outbox.deliver(bot.workspace, bot.client)
    assert "What a member gets" in bot.maintainer.modal.text


def test_a_job_that_fails_says_so_in_place_of_one_moment(bot, monkeypatch):
    monkeypatch.setattr(fitting, "current", lambda workspace: 1 / 0)
    asked_why(bot)
    filled(bot, "why", "Something went wrong")


def test_a_job_that_keeps_ending_its_process_is_given_up(bot, monkeypatch):
    monkeypatch.setattr(fitting, "current", lambda workspace: sys.exit(1))
    asked_why(bot)
    for _ in range(2):
        with pytest.raises(SystemExit):
            runner.run_requested(bot.workspace, jobs.Why.lane)
    filled(bot, "why", "Something went wrong")
    assert "xylophone" not in everything_stored(bot)


def test_the_shortcut_labels_a_message_from_a_channel_that_is_not_logged(bot, slack):
    bot.run("label")
    message = slack.member.say(slack.general, FREEZE)
    assert messages.count(bot.db) == 0
    shortcut(bot, message)
    assert "Saved: 1 approved" in submit(bot, filled(bot, "suggest", "✓ freeze_card")).text
    assert intents_by_text(bot)[FREEZE] == "freeze_card"
    assert len(slack.member.messages(slack.general)) == 1

    decided = shortcut(bot, message)
    assert "decided already" in decided.text
    press(bot, decided, "Take back")
    assert "✓ freeze_card" in shortcut(bot, message).text
    assert messages.count(bot.db) == 1
    known = slack.member.say(slack.general, "Freeze my card")
    assert "already, under freeze_card" in shortcut(bot, known).text


def test_the_shortcut_logs_nothing_from_outsiders_bots_or_forgotten_users(bot, slack):
    shared = slack.add_channel("partners", shared=True)
    slack.outsider.say(shared, FREEZE)
    slack.member.say(shared, FREEZE)
    erasing.purge_user(bot.db, slack.member.id)
    bot.client.chat_postMessage(channel=shared.id, text=FREEZE)
    for message in bot.maintainer.messages(shared):
        assert "does not log this message" in shortcut(bot, message).text
    assert FREEZE not in everything_stored(bot)


@pytest.mark.parametrize(
    "module",
    [
        "choice_listeners",
        "history_listeners",
        "topic_listeners",
        "audit_listeners",
        "labeler.listeners",
        "shortcut",
    ],
)
def test_every_route_is_for_maintainers_only(module):
    own = [r for r in routes().table.values() if r.listener.__module__.endswith(f".{module}")]
    assert own
    assert not any(route.is_public for route in own)
