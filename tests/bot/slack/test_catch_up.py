import time

import pytest

from bot.features import routes
from bot.slack import catch_up
from bot.slack.catch_up import CatchUp
from bot.slack.client import identify
from bot.workspace import Workspace
from storage.db import chat, messages
from storage.db.messages import Message, slack_origin


@pytest.fixture
def support(slack):
    return slack.add_channel("support", id="CSUPPORT")


@pytest.fixture
def bot(make_bot, slack, support, monkeypatch):
    """It has run once, and hears no events."""
    monkeypatch.setattr(catch_up, "_CLOCK_SKEW_SECONDS", 0)
    bot = make_bot(None, connect=False, slack={"channels": ["CSUPPORT"]})
    with slack.outage():
        bot.old = slack.member.say(support, "from before the bot")
        start(bot)
        yield bot


def start(bot):
    reader = CatchUp(Workspace(bot.workspace.folder), bot.client, identify(bot.client), routes())
    reader.tick()
    return reader


def logged(bot):
    return bot.db.column("SELECT text FROM queries ORDER BY id")


def test_every_page_and_thread_is_read_in_order_and_nothing_from_before(bot, slack, support):
    slack.faults.page_size = 2
    posts = [slack.member.say(support, f"question {number}") for number in range(5)]
    for number in range(3):
        slack.member.say(support, f"reply {number}", thread_ts=posts[1].ts)
    slack.member.say(support, "a reply in an old thread", thread_ts=bot.old.ts)
    slack.member.edit(bot.old, "from before the bot, edited")
    slack.member.say(slack.general, "in a channel that is not logged")
    start(bot)
    start(bot)
    assert logged(bot) == [
        *(f"question {number}" for number in range(5)),
        *(f"reply {number}" for number in range(3)),
        "a reply in an old thread",
    ]


def test_missed_edits_and_tombstones_are_followed(bot, slack, support):
    edited, deleted = (slack.member.say(support, text) for text in ("my oder", "my secret"))
    slack.member.say(support, "a reply", thread_ts=deleted.ts)
    start(bot)
    slack.member.edit(edited, "my order")
    slack.member.delete(deleted)
    start(bot)
    assert logged(bot) == ["my order", "a reply"]


def test_what_was_deleted_meanwhile_is_erased_and_nothing_else(bot, slack, support):
    slack.faults.page_size = 2
    chat.watch(bot.db, support.id, slack.maintainer.id, since=0)
    parent, gone = (slack.member.say(support, text) for text in ("question", "my secret"))
    replies = [slack.member.say(support, text, thread_ts=parent.ts) for text in ("oops", "reply")]
    asked = [slack.member.say(slack.member.dm, text) for text in ("private secret", "private")]
    start(bot)
    for sent, text in zip(asked, ("private secret", "private"), strict=True):
        where = slack.member.id, slack.member.dm.id, sent.ts
        origin = slack_origin(slack.member.dm.id, sent.ts)
        messages.log(bot.db, Message(origin, "dm", text, float(sent.ts), *where))
    for sent in (gone, replies[0], asked[0]):
        slack.member.delete(sent)
    start(bot)
    assert logged(bot) == ["question", "reply", "private"]
    assert bot.db.column("SELECT text FROM chat WHERE text NOT NULL") == ["question", "reply"]


def test_what_a_retention_policy_removed_is_no_deletion(bot, slack, support, monkeypatch):
    sent = [slack.member.say(support, text) for text in ("too old", "kept", "deleted")]
    start(bot)
    for message in (bot.old, sent[0], sent[2]):
        slack.member.delete(message)
    later = time.time() + 30 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    start(bot)
    assert logged(bot) == ["too old", "kept"]


def test_a_429_and_a_500_are_waited_out(bot, slack, support):
    parent = slack.member.say(support, "question")
    slack.member.say(support, "reply", thread_ts=parent.ts)
    slack.faults.rate_limit("conversations.history", retry_after=0)
    slack.faults.crash("conversations.replies")
    start(bot)
    assert logged(bot) == ["question", "reply"]


def test_a_reading_that_fails_is_made_again_from_the_same_place(bot, slack, support, monkeypatch):
    monkeypatch.setattr(catch_up, "_RETRY_SECONDS", 0)
    slack.member.say(support, "question")
    slack.faults.fail("conversations.history", "fatal_error")
    reader = start(bot)
    assert logged(bot) == []
    reader.tick()
    assert logged(bot) == ["question"]
    calls = len(slack.calls)
    reader.tick()
    assert len(slack.calls) == calls


def test_a_channel_without_the_bot_holds_up_no_other(bot, slack, support, caplog):
    slack.add_channel("sales", id="CSALES", has_bot=False)
    set_channels(bot, '"CSALES", "CSUPPORT"')
    slack.member.say(support, "question")
    start(bot)
    assert logged(bot) == ["question"]
    assert "/invite" in caplog.text
    slack.refusals.clear()


def test_the_time_in_which_a_channel_was_not_listed_is_never_read(bot, slack, support):
    set_channels(bot, "")
    start(bot)
    slack.member.say(support, "off the record")
    set_channels(bot, '"CSUPPORT"')
    start(bot)
    assert logged(bot) == []


def test_what_would_have_expired_is_not_read(bot, slack, support, monkeypatch):
    slack.member.say(support, "long ago")
    later = time.time() + 91 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    start(bot)
    assert logged(bot) == []


def set_channels(bot, listed):
    path = bot.workspace.folder / "autolf.toml"
    lines = path.read_text().splitlines()
    lines = [f"channels = [{listed}]" if x.startswith("channels =") else x for x in lines]
    path.write_text("\n".join(lines))
