"""A sample that stands for messages nobody reads."""

import pytest

from bot.sandbox.simulation import after, answer_screen
from storage.db import decisions, groups
from storage.db.groups import GroupText
from tests.bot.review.test_review import save, trained

SAMPLE, UNREAD = 20, 15


@pytest.fixture
def bot(make_bot):
    bot = make_bot()
    bot.ask(*(f"I want a refund for order number {n}" for n in range(SAMPLE + UNREAD)))
    if planned := groups.current(bot.db):
        groups.discard(bot.db, planned.id)
    texts = bot.db.rows("SELECT id, text FROM texts")
    groups.open_group(
        bot.db,
        (GroupText(t["id"], n < SAMPLE, t["text"], "refund", 0.99) for n, t in enumerate(texts)),
    )
    return bot


def test_a_right_sample_approves_its_group_unread_and_undo_takes_that_back(bot):
    first = bot.open("/autolf review 20")
    assert f"stands for {UNREAD} messages that nobody will read" in first.text
    second = save(bot, first)
    assert len(trained(bot)) == 10
    done = save(bot, second)
    assert f"{UNREAD} approved unread" in done.text
    recorded = decisions.of_kind(bot.db, "query")
    assert [decision.read for decision in recorded] == [True] * SAMPLE + [False] * UNREAD

    done.press("Undo")
    after(bot.maintainer, done)
    assert len(trained(bot)) == 10


def test_a_sample_with_many_misses_approves_nothing_unread(bot):
    answers = dict.fromkeys(bot.db.column("SELECT key FROM texts"), "greet")
    screen = bot.open("/autolf review 20")
    for _ in range(2):
        _, screen = answer_screen(bot.db, bot.maintainer, screen, answers)
    assert "no message was approved unread" in screen.text
    assert len(trained(bot)) == SAMPLE


def test_a_refit_leaves_a_half_read_sample_as_it_is(bot):
    group = groups.current(bot.db)
    save(bot, bot.open("/autolf review 10"))
    bot.work()
    assert (groups.current(bot.db).id, groups.current(bot.db).sample_left) == (group.id, 10)
