"""An intent's page: its figures, and changing its title and examples."""

import time
from random import Random

import pytest

from bot import jobs
from bot.intents import changing
from bot.intents.changing import Plan
from bot.jobs import runner
from bot.labeler import rules
from bot.sandbox.simulation import after
from bot.training.data import read_training
from labeling.examples import Entity, Example
from labeling.intents.lfs.words import WordRule
from storage.db import answers, decisions, messages, spot_checks, training_data
from storage.db.messages import Message
from tests.bot.curating import approve, intents_by_text, pick, press, submit

ME = "UMAINTAINER"


def choose(bot, page, what, nth=0):
    page.choose(page.find_all("example")[nth], what)
    return after(bot.maintainer, page)


def test_examples_are_added_edited_moved_and_removed_and_each_press_is_undone(bot):
    before = intents_by_text(bot)
    latest = "how do I get reimbursed"
    rest = {text: intent for text, intent in before.items() if text != latest}

    def check(page, expected):
        assert intents_by_text(bot) == expected
        page = press(bot, page, "Undo")
        assert intents_by_text(bot) == before
        return page

    form = press(bot, bot.open("/autolf intent refund"), "Add examples")
    form.fill("Examples", "pay me back\nHELLO there")
    form.submit()
    assert "example of greet already" in str(form.errors)
    form.fill("Examples", "pay me back\n\n<!here> & refund")
    added = dict.fromkeys(["pay me back", "<!here> & refund"], "refund")
    page = check(submit(bot, form), before | added)

    form = choose(bot, page, "Edit")
    form.fill("Text", "how am I reimbursed")
    page = check(submit(bot, form), rest | {"how am I reimbursed": "refund"})

    form = choose(bot, page, "Move")
    pick(form, "Move it to", "greet")
    page = check(submit(bot, form), rest | {latest: "greet"})
    page = check(choose(bot, page, "Remove"), rest)

    choose(bot, page, "Remove")
    form = press(bot, bot.open("/autolf intent greet"), "Add examples")
    form.fill("Examples", latest)
    submit(bot, form)
    assert intents_by_text(bot) == rest | {latest: "greet"}


def test_an_edit_keeps_its_annotations(make_bot, tmp_path):
    (tmp_path / "nlu.yml").write_text(
        "nlu:\n- intent: book\n  examples: |\n    - book [Oak](room)\n"
    )
    bot = make_bot(tmp_path / "nlu.yml")
    form = choose(bot, bot.open("/autolf intent book"), "Edit")
    form.fill("Text", "please book Oak")
    submit(bot, form)
    [example] = read_training(bot.workspace).data.examples
    assert example == Example("please book Oak", "book", (Entity(12, 15, "room", "Oak"),))


def test_the_title_is_edited_and_finds_the_intent(bot):
    form = press(bot, bot.open("/autolf intent freeze"), "Edit the title")
    form.fill("Title", "Lost cards")
    submit(bot, form)
    assert answers.titles(bot.db)["freeze_card"] == "Lost cards"
    assert "freeze my card" in bot.open("/autolf intent lost cards").text
    assert "No intent fits “zebra”" in bot.open("/autolf intent zebra").text


def test_the_figures_come_from_the_traffic_and_follow_a_rename(bot):
    truths = {"refund my order now": "refund", "hello there, bot": "refund", "refund my tax": None}
    texts = [*truths] * 10
    messages.log_all(
        bot.db, (Message(f"t:{n}", "dm", text, time.time(), "U1") for n, text in enumerate(texts))
    )
    runner.run_now(bot.workspace, jobs.Parse())
    spot_checks.draw(bot.db, 3, Random(0))
    for drawn in spot_checks.unanswered(bot.db):
        answer = spot_checks.about_labelled_text(drawn.key, drawn.text, truths[drawn.text])
        spot_checks.note_answer(bot.db, drawn.text_id, decisions.record(bot.db, [answer], ME)[0].id)
    drawn = [check.text for check in spot_checks.checks(bot.db, None)]
    right, wrong = drawn.count("refund my order now"), drawn.count("hello there, bot")
    changing.make(bot.db, Plan("rename", "refund", "repay"), ME)

    page = bot.open("/autolf intent repay")
    assert "█ 20```" in page.text
    assert f"gets {right} of its {right + wrong} spot checks right" in page.text
    assert f"It took {wrong} of them for “Greet”." in page.text
    assert "with no intent for this one" in page.text
    assert "about “Repay” for this one" in press(bot, page, "Open").text
    changing.make(bot.db, Plan("delete", "repay"), ME)
    assert {check.intent for check in spot_checks.checks(bot.db, None)} == {None}


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_show_alike_on_the_page_and_undo_to_the_start(make_bot, seed):
    bot, random = make_bot(connect=False), Random(seed)
    approve(bot, {"howdy": "greet", "pay me back": "refund"})
    states, made = [], []
    for step in range(8):
        states.append(now := intents_by_text(bot))
        old, *others = random.sample(sorted(set(now.values())), len(set(now.values())))
        keys = [*training_data.of_intent(bot.db, old)]
        plans = [Plan("rename", old, f"name{step}")]
        plans += [Plan("merge", old, others[0]), Plan("delete", old)] if others else []
        plans += [Plan("split", old, None, {f"part{step}": keys[::2]})] * 2 * (len(keys) > 1)
        plan = random.choice(plans)
        expected = plan.applied_to([Example(*pair) for pair in now.items()])
        made.append(changing.make(bot.db, plan, ME))
        assert intents_by_text(bot) == {example.text: example.intent for example in expected}
        listed = [
            e
            for name in answers.titles(bot.db)
            for e in training_data.of_intent(bot.db, name).values()
        ]
        assert {(e.text, e.intent) for e in listed} == {(e.text, e.intent) for e in expected}
        assert set(answers.titles(bot.db)) == {example.intent for example in expected}
    for batches, state in zip(reversed(made), reversed(states), strict=True):
        changing.undo(bot.db, batches, ME)
        assert intents_by_text(bot) == state
        assert set(answers.titles(bot.db)) == set(state.values())


def test_the_screens_that_name_an_intent_lead_to_its_page(bot):
    bot.ask("please pay my money back")
    rules.write(bot.db, WordRule.of("refund", "chargeback"), ME)
    approve(bot, {"refund it": "refund"})
    for command in ("review", "review 5", "history", "rules refund", "answers", "report"):
        screen = bot.open(f"/autolf {command}")
        [link] = [each for each in screen.elements if each.action_id.startswith("intent_page")]
        screen.press(link) if link.type == "button" else screen.choose(link, "refund")
        assert "6 examples" in after(bot.maintainer, screen).text, command
