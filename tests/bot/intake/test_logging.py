import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.sandbox import Post
from bot.service.serve import connected
from bot.slack.client import identify
from storage.db import answers, messages


def logged(bot):
    return bot.db.column("SELECT text FROM queries ORDER BY id")


def test_a_direct_message_is_logged_with_the_nlus_intent_confidence_and_model(bot):
    bot.ask("I would like a refund")
    row = bot.db.row("SELECT * FROM queries")
    assert (row["text"], row["kind"], row["intent"]) == ("I would like a refund", "dm", "refund")
    assert 0.5 < row["confidence"] <= 1
    assert row["model"] == bot.workspace.nlu.serving()


def test_a_mention_that_arrives_as_two_events_is_one_row_without_markup(bot, slack):
    sent = slack.member.say(
        slack.general, f"{slack.mention} open Q&amp;A at <https://example.org/a|the wiki>"
    )
    assert len(sent.deliveries) == 2
    assert logged(bot) == ["open Q&A at the wiki"]


def test_only_the_configured_channels_are_logged_whole(make_bot, slack):
    support = slack.add_channel("support", id="CSUPPORT")
    bot = make_bot(slack={"channels": ["CSUPPORT"]})
    slack.member.say(slack.general, "lunch anyone?")
    question = slack.member.say(support, "my card is gone")
    slack.maintainer.say(support, "I have frozen it for you", thread_ts=question.ts)
    assert logged(bot) == ["my card is gone"]


def test_a_retry_after_a_restart_adds_no_row_and_a_retry_alone_is_kept(make_bot, slack):
    bot = make_bot(connect=False)
    with bot.connected():
        first = slack.member.say(slack.member.dm, "freeze it")
    only_retried = {**first.deliveries[0].payload["event"], "ts": "1.5", "text": "refund it"}
    with bot.connected():
        assert slack.redeliver(first.deliveries[0], retry=1).acked
        assert slack.send_event(only_retried, retry=1, event_id="Ev2").acked
    assert logged(bot) == ["freeze it", "refund it"]


def test_a_message_that_comes_as_the_bot_stops_is_left_for_the_retry_without_an_error(
    make_bot, slack, caplog
):
    bot, text = make_bot(connect=False), "please freeze my card " * 100 + "now"
    with ThreadPoolExecutor() as pool:
        with connected(bot.workspace, bot.client, identify(bot.client), slack.app_token) as handler:
            slack.wait_connected()
            slack.member.say(slack.member.dm, "hello")  # now the SDK waits in a read

            def say_once_it_is_closing():
                while not handler.client.closed:
                    time.sleep(0.01)
                time.sleep(0.05)
                return slack.member.say(slack.member.dm, text)

            sending = pool.submit(say_once_it_is_closing)
        with bot.connected():
            assert slack.redeliver(sending.result().deliveries[0], retry=1).acked
            slack.wait_delivered()  # the sandbox's own retry may still be under way
    assert logged(bot) == ["hello", text]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


def test_a_message_that_is_being_logged_as_the_bot_stops_is_still_acked(
    make_bot, slack, caplog, monkeypatch
):
    bot, is_logging, log = make_bot(connect=False), threading.Event(), messages.log_all

    def log_slowly(*arguments):
        is_logging.set()
        time.sleep(0.3)
        return log(*arguments)

    monkeypatch.setattr(messages, "log_all", log_slowly)
    with ThreadPoolExecutor() as pool:
        with connected(bot.workspace, bot.client, identify(bot.client), slack.app_token):
            slack.wait_connected()
            sending = pool.submit(slack.member.say, slack.member.dm, "freeze my card")
            assert is_logging.wait(5)
        assert sending.result().deliveries[0].acked
    assert logged(bot) == ["freeze my card"]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


def test_a_row_follows_an_edit_and_a_late_copy_does_not_undo_a_deletion(bot, slack):
    [sent] = bot.ask("cancel my oder")
    original = sent.deliveries[0]
    slack.member.edit(sent, "cancel my order")
    slack.redeliver(original, retry=1)
    assert logged(bot) == ["cancel my order"]
    assert bot.db.column("SELECT text FROM texts") == ["cancel my order"]

    slack.member.delete(sent)
    slack.redeliver(original, retry=2)
    assert logged(bot) == []
    assert bot.db.column("SELECT text FROM texts") == []


def test_a_deletion_that_overtakes_its_message_still_counts(bot, slack):
    where = {"type": "message", "channel": slack.member.dm.id, "channel_type": "im"}
    slack.send_event({**where, "subtype": "message_deleted", "deleted_ts": "5.0", "ts": "6.0"})
    slack.send_event({**where, "user": slack.member.id, "text": "a secret", "ts": "5.0"})
    assert logged(bot) == []


@pytest.mark.parametrize("author", [{"bot_id": "B1"}, {"bot_id": "B2", "user": "UOTHERBOT"}])
def test_bots_posts_and_their_link_previews_are_not_logged(bot, slack, author):
    post = {"type": "message", "text": "see <https://example.org>", "ts": "7.0", **author}
    where = {"channel": slack.member.dm.id, "channel_type": "im"}
    slack.send_event(post | where)
    preview = {"type": "message", "subtype": "message_changed", "message": post, "ts": "8.0"}
    assert slack.send_event(preview | where).acked
    assert logged(bot) == []


def test_a_reminder_from_slackbot_is_not_logged(bot, slack):
    reminder = {"type": "app_mention", "channel": slack.general.id, "ts": "7.0"}
    text = f"Reminder: {slack.mention} post the rota."
    assert slack.send_event(reminder | {"user": "USLACKBOT", "text": text}).acked
    assert logged(bot) == []


@pytest.mark.parametrize(
    ("comment", "attachment", "texts"),
    [
        ("", {"is_share": True}, ["freeze my card"]),
        ("refund this", {"is_share": True}, ["refund this"]),
        ("", {"from_url": "https://example.org"}, []),
    ],
)
def test_a_forwarded_message_is_the_question_unless_there_is_a_comment(
    bot, slack, comment, attachment, texts
):
    answers.put(bot.db, "freeze_card", "It is frozen.", bot.maintainer.id)
    member = slack.member
    where = {"type": "message", "channel": member.dm.id, "channel_type": "im", "user": member.id}
    attachments = [attachment | {"text": "*freeze* my card"}]
    slack.send_event(
        where | {"ts": f"{time.time():.6f}", "text": comment, "attachments": attachments}
    )
    bot.work()
    assert logged(bot) == texts
    is_answered = any("It is frozen." in message.text for message in member.messages())
    assert is_answered == (texts == ["freeze my card"])


def test_outsiders_are_not_logged(bot, slack):
    shared = slack.add_channel("partners", shared=True)
    slack.outsider.say(shared, f"{slack.mention} refund me")
    slack.member.say(shared, f"{slack.mention} freeze my card")
    assert logged(bot) == ["freeze my card"]


def test_a_flood_from_one_user_is_cut_off_and_others_are_still_logged(make_bot, slack):
    bot = make_bot(slack={"messages_per_minute": 5})
    for number in range(8):
        slack.member.say(slack.member.dm, f"spam {number}")
    slack.maintainer.say(slack.maintainer.dm, "hello")
    assert logged(bot) == [*(f"spam {number}" for number in range(5)), "hello"]


@pytest.mark.parametrize("slack", [2], indirect=True, ids=["acks within 2 s"])
def test_a_message_that_could_not_be_stored_is_not_acked_so_slack_sends_it_again(
    bot, slack, monkeypatch
):
    def disk_full(*_):
        monkeypatch.undo()
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(messages, "log", disk_full)
    sent = slack.member.say(slack.member.dm, "refund please")
    assert not sent.deliveries[0].acked
    slack.wait_for(lambda: logged(bot) == ["refund please"])
    slack.refusals.clear()


def test_queries_that_arrive_while_a_job_writes_are_all_stored(bot, slack):
    bot.ask("money back please")
    with ThreadPoolExecutor() as pool:
        labelling = pool.submit(bot.run, "label")
        sent = slack.say_all(Post(slack.member, slack.member.dm, f"query {n}") for n in range(20))
        labelling.result()
    assert sent.acked == 20
    assert messages.count(bot.db) == 21
