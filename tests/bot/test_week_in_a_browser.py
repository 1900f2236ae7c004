"""A maintainer's week on HINT3 Curekart's real traffic, and the demo, as a browser shows them."""

import re
import signal
import subprocess
import sys

import pytest

from bot import jobs
from bot.jobs import runner
from bot.slack import outbox
from storage.db import decisions, groups, job_queue
from storage.db.groups import GroupText
from tests.bot.curating import intents_by_text
from tests.bot.review.test_review_presses import send_curekart
from tests.browser import DESKTOP, PHONE

pytestmark = pytest.mark.browser

EDITED = "where is my parcel, it is late"
SPOT_CHECKS = 2


@pytest.fixture
def me(page):
    from tests.visitor import Visitor

    return Visitor(page)


@pytest.fixture
def look(me, tmp_path):
    """Waits for a screen, checks that it fits a phone, and leaves its pictures in `tmp_path`."""

    def look(text, within=None):
        me.see(text, within)
        number = len(list(tmp_path.glob("*-phone.png")))
        for name, size in (("phone", PHONE), ("desktop", DESKTOP)):
            me.page.set_viewport_size(size)
            me.page.screenshot(path=tmp_path / f"{number:02}-{name}.png")
            overflows = "boxes => boxes.some(box => box.scrollWidth > box.clientWidth)"
            assert not me.page.locator(".scroll").evaluate_all(overflows)

    return look


def finish(bot, job):
    """Run this job alone: the refits that each press asks for would take most of the time."""
    bot.slack.wait_for(lambda: job_queue.is_requested(bot.db, [job]))
    request = job_queue.due(bot.db, [job])
    runner.run_now(bot.workspace, jobs.BY_NAME[job](**request.arguments))
    job_queue.finish(bot.db, request)
    outbox.deliver(bot.workspace, bot.client)


def standing(bot):
    return [decision for decision in decisions.of_kind(bot.db, "query") if not decision.undone]


def read_the_summary(bot, me, look):
    me.go_to("autolf")
    messages = me.page.get_by_role("log")
    look("autolf this week", messages)
    me.press("Review", messages)
    look("Most worth doing first")


def correct_hard_cases(bot, me, look):
    me.press("Review 50 messages")
    look("Hard cases")
    me.press("Save and go on")
    look("Not saved yet")
    assert standing(bot) == []
    first_hard = me.modal.get_by_role("combobox", name=re.compile("Other|intent")).nth(SPOT_CHECKS)
    me.pick(me.modal.get_by_label("More options").nth(SPOT_CHECKS), "Edit the text")
    look("To mark a detail")
    me.modal.get_by_label("Text").fill(EDITED)
    me.press("Use it")
    me.see("Hard cases")
    me.pick(first_hard, "DELAY_IN_PARCEL", typing="delay")
    look("✓ DELAY_IN_PARCEL")
    marked = me.modal.get_by_role("button", name="✓").count()
    me.press("Save and go on")
    look("Saved:")
    assert intents_by_text(bot)[EDITED] == "DELAY_IN_PARCEL"
    assert len(standing(bot)) == marked < 10 - SPOT_CHECKS
    last_choices = me.modal.locator(".actions:has(button:text('Fits no intent'))").last
    other = last_choices.locator("button:not(.primary)").first
    label = other.inner_text()
    other.click()
    me.see(f"✓ {label}", last_choices)
    assert me.modal.locator(".scroll").evaluate("box => box.scrollTop") > 0
    me.press("Undo")
    look(f"Undone: {marked} decision")
    assert EDITED not in intents_by_text(bot)


def approve_a_batch(bot, me, look):
    me.say("/autolf review order_status")
    look("✓ ORDER_STATUS")
    for choices in me.modal.locator(".actions:has(button:text('Fits no intent'))").all():
        if "✓ ORDER_STATUS" not in choices.inner_text():  # a choice may be left from the Undo
            choices.get_by_role("button", name="ORDER_STATUS", exact=True).click()
            me.see("✓ ORDER_STATUS", choices)
    me.press("Save and go on")
    me.see("Saved: 10 approved")
    assert [decision.intent for decision in standing(bot)] == ["ORDER_STATUS"] * 10


def read_a_sample(bot, me, look):
    """None is opened on this traffic, so the surest messages are made a group."""
    surest = bot.db.rows(
        """SELECT t.id, t.text, s.intent, s.confidence FROM open_texts t
        JOIN suggestions s ON s.text_id = t.id WHERE s.intent IS NOT NULL
        ORDER BY s.confidence DESC LIMIT 40"""
    )
    texts = [GroupText(row[0], n % 2 == 0, *row[1:]) for n, row in enumerate(surest)]
    if planned := groups.current(bot.db):
        groups.discard(bot.db, planned.id)
    groups.open_group(bot.db, texts)
    me.say("/autolf review 20")
    look("stands for 20 messages")
    me.press("Save and go on")
    me.see("(10 left)")
    me.press("Save")
    look("20 approved unread")
    assert sum(not decision.read for decision in standing(bot)) == 20


def name_an_intent(bot, me, look):
    me.say("/autolf intents")
    look("asked something like this")
    me.press("Name it")
    look("Untick what does not belong")
    offered = me.modal.get_by_role("checkbox").count()
    me.modal.get_by_role("checkbox").first.uncheck()
    me.modal.get_by_label("Name a new intent").fill("new topic")
    me.press("Approve ticked")
    look("added to new_topic")
    assert list(intents_by_text(bot).values()).count("new_topic") == offered - 1


def move_a_suspect(bot, me, look):
    me.say("/autolf audit")
    look("may have the wrong intent")
    me.press("Move to")
    me.see("is now under")
    [move] = decisions.of_kind(bot.db, "example")
    assert intents_by_text(bot)[move.text] == move.intent != move.suggested


def take_one_back(bot, me, look):
    before = len(standing(bot))
    me.say("/autolf history")
    look("10 approved · Order status")
    me.press("Open", me.modal.locator(".section", has_text="10 approved · Order status"))
    look("Take back all 10")
    me.modal.get_by_role("button", name="Take back", exact=True).first.click()
    me.confirm("Take back")
    me.see("1 decision taken back")
    assert len(standing(bot)) == before - 1


def write_a_rule(bot, me, look):
    me.say("/autolf rules")
    look("and was right on")
    me.press("Write a rule")
    me.modal.get_by_role("textbox", name="Rule").wait_for()
    me.pick(me.modal.get_by_role("combobox"), "CANCEL_ORDER", typing="cancel")
    me.modal.get_by_role("textbox", name="Rule").fill("cancel order")
    me.press("Preview")
    finish(bot, "preview")
    look("Not saved yet")
    me.press("Save the rule")
    me.see("Written by a maintainer")


def ask_why(bot, me, look):
    me.say("/autolf why please cancel my order")
    me.see("One moment")
    finish(bot, "why")
    look("It would suggest “Cancel order”")


def retrain(bot, me, look):
    me.say("/autolf retrain")
    finish(bot, "retrain")
    look("What members will notice", me.page.get_by_role("log"))
    me.page.get_by_role("tab", name="Home").click()
    look("How often the bot is right", me.page.locator("#home"))


def test_a_maintainer_walks_a_week(make_bot, shared, me, look, monkeypatch):
    # How many hard cases the first screen has depends on the labeler.
    monkeypatch.setattr("bot.review.saving._HARD_CASES_WORTH_ASKING", 1)
    bot, _ = send_curekart(make_bot, shared)
    for job in ("discover", "audit", "summary"):
        bot.run(job)
    me.page.goto(bot.slack.url)
    for step in (
        read_the_summary,
        correct_hard_cases,
        approve_a_batch,
        read_a_sample,
        name_an_intent,
        move_a_suspect,
        take_one_back,
        write_a_rule,
        ask_why,
        retrain,
    ):
        step(bot, me, look)


@pytest.fixture
def demo_url(tmp_path):
    command = [sys.executable, "-m", "bot", "demo"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_the_demo_reviews_files_a_bug_and_answers(demo_url, me):
    me.page.goto(demo_url)
    me.say("/autolf review 2")
    me.press("Save")
    me.see("Saved:")

    me.go_to("autolf")
    me.say("I forgot my password")
    me.see("Automatic answer · Reset password", me.page.get_by_role("log"))

    me.say("/autolf bugs")
    me.press("Open", me.modal.locator(".section", has_text="expense export"))
    me.press("File in")
    me.see("Filed:")
    me.page.goto(me.modal.get_by_role("link").get_attribute("href"))
    me.see("expense export", me.page.locator("h1"))
