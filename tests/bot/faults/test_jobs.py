"""One bad message or post holds up no other."""

import os

import pytest

from bot.nlu.embedded import EmbeddedNLU
from bot.slack import notices
from bot.slack import outbox as slack_outbox
from labeling.intents import Labeler
from storage.db import outbox, predictions, vectors
from tests.bot.curating import log

pytestmark = pytest.mark.faults

TEXTS = ["give me a refund now", "the poisoned one", "hello friend", "please block my card now"]


def told(bot):
    return [message.text for message in bot.maintainer.messages()]


@pytest.mark.parametrize(("owner", "name"), [(EmbeddedNLU, "parse"), (Labeler, "label")])
def test_a_message_that_breaks_a_job_is_set_aside_and_reported_once(
    make_bot, monkeypatch, owner, name
):
    def choking(self, texts, *more):
        if TEXTS[1] in texts:
            raise ValueError(TEXTS[1])
        return original(self, texts, *more)

    bot, original = make_bot(connect=False), getattr(owner, name)
    monkeypatch.setattr(owner, name, choking)
    log(bot, TEXTS)
    bot.run("parse")
    bot.run("label")
    assert bot.db.value("SELECT count(*) FROM suggestions") == 3
    assert predictions.count_set_aside(bot.db) == 1
    [report] = told(bot)
    assert "set aside" in report and "poisoned" not in report


def test_a_full_disk_is_blamed_on_no_message(make_bot, monkeypatch):
    def keep(db, encoder, new):
        if TEXTS[1] in db.column("SELECT text FROM texts WHERE key = ?", [next(iter(new))]):
            db.rows("PRAGMA max_page_count = 1")
            db.write("INSERT INTO facts VALUES ('filler', zeroblob(1e6))")

    bot = make_bot(connect=False)
    log(bot, TEXTS[1:2])
    monkeypatch.setattr(vectors, "keep", keep)
    with pytest.raises(OSError, match="disk is full; make room"):
        bot.run("parse")
    assert predictions.count_set_aside(bot.db) == 0


def test_a_post_survives_429_and_500_and_a_broken_one_before_it(make_bot, slack):
    bot = make_bot(None, connect=False)
    outbox.put(bot.db, "chat_postMessage", text="lacks its channel")
    notices.tell(bot.workspace, "the news")
    slack.faults.rate_limit("chat.postMessage", retry_after=0)
    slack.faults.crash("chat.postMessage")
    for expected in ([], ["the news"], ["the news"]):
        slack_outbox.deliver(bot.workspace, bot.client)
        assert told(bot) == expected
        bot.db.write("UPDATE outbox SET not_before = 0")


def test_a_file_that_a_kill_left_half_written_is_deleted_after_a_day(make_bot):
    bot = make_bot(None, connect=False)
    left, under_way = (bot.workspace.state / f".model.{name}.tmp" for name in "ab")
    left.touch()
    under_way.touch()
    os.utime(left, (0, 0))
    bot.run("expire")
    assert (left.exists(), under_way.exists()) == (False, True)
