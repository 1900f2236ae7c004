"""A sample that stands for messages nobody reads."""

from dataclasses import replace
from itertools import product

import pytest

from bot.review import saving
from bot.review.batches import Sitting, next_batch
from bot.sandbox.simulation import after, answer_screen
from storage.db import decisions, groups
from storage.db.groups import GroupText
from tests.bot.review.test_review import save, trained
from tests.bot.spot_checking import log, review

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


ROOMS = ("Oak", "Elm", "Cedar", "Atrium", "Basement", "Library", "Studio", "Loft")
BOOKING = (
    "book {} for a meeting",
    "please reserve {}",
    "is {} free today",
    "I need {} tomorrow morning",
    "can we have our workshop in {}",
    "hold {} for the interview",
)
PRINTING = ("printer", "laser printer", "scanner", "copier"), ("jammed", "offline", "out of toner")


@pytest.fixture
def rooms(make_bot, tmp_path):
    """Two intents, one with entities, and a group that the real plan has made."""
    booking = [
        form.format(f"[{room}](room)") for form, room in zip(BOOKING * 2, ROOMS * 2, strict=False)
    ]
    printing = [f"the {thing} is {state}" for thing, state in product(*PRINTING)]
    lines = ["nlu:"]
    for intent, texts in {"book": booking, "printer": printing}.items():
        lines += [f"- intent: {intent}", "  examples: |", *(f"    - {text}" for text in texts)]
    (tmp_path / "nlu.yml").write_text("\n".join(lines))
    bot = make_bot(tmp_path / "nlu.yml", connect=False)
    truth = {form.format(room): "book" for form in BOOKING for room in (*ROOMS, "Garden")}
    truth |= {
        f"{opening} {thing} {state}": "printer"
        for opening, thing, state in product(("our", "help, upstairs", "why is my"), *PRINTING)
    }
    log(bot, truth)
    review(bot, 20, truth)
    bot.work()
    return bot


def read_sample(bot, change):
    who = bot.maintainer.id
    while groups.current(bot.db):
        batch = next_batch(bot.workspace, who, Sitting(10))
        saving.save(bot.workspace, who, replace(batch, items=[*map(change, batch.items)]))
    return [decision for decision in decisions.approvals(bot.db) if not decision.read]


def test_a_small_bot_gets_a_group_whose_entities_are_annotated(rooms):
    booked = [each for each in read_sample(rooms, lambda item: item) if each.intent == "book"]
    assert len(booked) >= 5
    for each in booked:
        (room,) = each.entities
        assert (room.entity, each.text[room.start : room.end] in ROOMS) == ("room", True)


def test_a_corrected_annotation_in_the_sample_is_a_miss(rooms):
    unread = read_sample(rooms, lambda item: replace(item, entities=(), is_checked=True))
    assert not any(each.intent == "book" for each in unread)
