"""A good week and a careless one on the demo's traffic, and the report after each."""

import re
from collections import defaultdict
from random import Random

import pytest

from bot.insight.documents import as_html
from bot.insight.report import read_report
from bot.sandbox.demo import SAMPLE
from storage.db import models, review_batches
from storage.db.values import key_of
from storage.formats.rows import read_rows
from storage.rasa.datasets import read_examples
from tests.bot.spot_checking import log
from tests.bot.test_week_in_a_browser import look, me  # noqa: F401
from tests.browser import PHONE

pytestmark = pytest.mark.browser

READS, PATIENCE = 80, 20


def few_examples():
    """So few that the bot is often wrong."""
    found = defaultdict(list)
    for example in read_examples(SAMPLE / "nlu.yml").examples:
        found[example.intent].append(example.text)
    return {intent: texts[:1] for intent, texts in found.items()}


def items_of(bot, batch_id):
    batch = review_batches.find(bot.db, batch_id, bot.maintainer.id)
    return batch.items if batch else []


def review(bot, me, look, truth):  # noqa: F811
    """Without `truth`, every screen is saved untouched."""
    me.say(f"/autolf review {READS}")
    look("Save keeps each")
    while batch_id := bot.db.value("SELECT id FROM review_batches"):
        items = items_of(bot, batch_id)
        me.see(items[-1].text)
        for place, item in enumerate(items if truth else []):
            if item.is_hard or item.is_spot_check or item.intent != truth[item.key]:
                before = bot.maintainer.modal
                choose(me, me.modal.locator(".actions").nth(place), truth[item.key])
                bot.maintainer.wait_change(before, PATIENCE)
        while items_of(bot, batch_id):  # twice, if the bot asks about the hard cases
            before = bot.maintainer.modal
            me.press("Save")
            bot.maintainer.wait_change(before, PATIENCE)
            me.see("Not saved yet" if items_of(bot, batch_id) else "Saved:")


def choose(me, choices, intent):  # noqa: F811
    label = intent or "Fits no intent"
    button = choices.get_by_role("button", name=re.compile(f"^(✓ )?{label}$"))
    if button.count():
        button.click()
    else:
        me.pick(choices.get_by_role("combobox").first, intent, typing=intent)
    me.see(f"✓ {label}", choices)


def check_the_report(bot, me, look, labelled):  # noqa: F811
    me.say("/autolf retrain")
    bot.slack.wait_for(lambda: bot.db.value("SELECT 1 FROM requests WHERE job = 'retrain'"))
    bot.work()
    me.say("/autolf report")
    look("The bot understands about")
    said = re.search(r"about (\d+)%.*between (\d+)% and (\d+)%", me.modal.inner_text())
    _, low, high = (int(number) / 100 for number in said.groups())

    learnt = {e.text for e in models.examples_of(bot.db, bot.workspace.nlu.serving())}
    unseen = {text: intent for text, intent in labelled.items() if intent and text not in learnt}
    guesses = bot.workspace.nlu.parse(list(unseen))
    right = [guess.intent == intent for guess, intent in zip(guesses, unseen.values(), strict=True)]
    assert low <= sum(right) / len(right) <= high
    assert high - low < 0.5
    return said[0]


def test_the_report_agrees_with_the_truth_after_either_week(make_bot, me, look):  # noqa: F811
    examples = few_examples()
    rows = list(read_rows(SAMPLE / "queries.jsonl"))
    labelled = {row["text"]: row["intent"] if row["intent"] in examples else None for row in rows}
    texts = Random(0).sample(list(labelled), len(labelled))
    bot = make_bot(examples)
    first = bot.workspace.nlu.serving()
    me.page.goto(bot.slack.url)

    log(bot, texts[::2])
    review(bot, me, look, {key_of(text): intent for text, intent in labelled.items()})
    check_the_report(bot, me, look, labelled)
    assert bot.workspace.nlu.serving() != first
    checked = bot.db.value("SELECT count(*) FROM spot_answers")

    log(bot, texts[1::2])
    review(bot, me, look, None)
    figure = check_the_report(bot, me, look, labelled)
    assert bot.db.value("SELECT count(*) FROM spot_answers") == checked

    me.go_to("autolf")
    me.page.get_by_role("tab", name="Home").click()
    look(figure, me.page.locator("#home"))

    me.page.goto("about:blank")
    me.page.set_viewport_size(PHONE)
    me.page.set_content(as_html(read_report(bot.workspace), with_text=True))
    assert me.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
