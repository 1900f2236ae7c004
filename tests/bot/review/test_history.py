from dataclasses import replace
from datetime import date, timedelta

from bot.curation.correcting import correct
from bot.review.batches import Sitting, next_batch
from bot.review.saving import save
from storage.db import decisions, examples, groups, models, suggestions
from storage.db.groups import GroupText
from storage.db.values import key_of
from tests.bot.curating import approve, intents_by_text, log, pick, press, submit

REFUND, GREETING, FREEZE = "give me a refund now", "hello friend", "please block my card now"


def standing(bot):
    return {v.text for v in decisions.of_kind(bot.db, "query") if not v.undone}


def test_a_press_opens_to_its_decisions_and_one_is_taken_back_after_training(bot):
    bot.ask(REFUND, GREETING)
    submit(bot, bot.open("/autolf review 5"))
    bot.run("retrain")
    listing = press(bot, bot.open("/autolf history"), "Open")
    assert "Approved as “Refund” · read" in listing.text
    assert "<@UMAINTAINER> · " in listing.text

    result = press(bot, listing, "Take back", nth=1)
    assert "1 decision taken back" in result.text
    assert "*taken back* by <@UMAINTAINER>" in result.text
    assert REFUND not in intents_by_text(bot)
    assert GREETING in intents_by_text(bot)
    assert suggestions.count_waiting(bot.db) == 1
    bot.run("retrain")
    newest = models.history(bot.db)[-1]
    assert REFUND not in {example.text for example in models.examples_of(bot.db, newest.id)}


def test_decisions_are_found_and_taken_back_by_person_intent_and_period(bot, slack):
    approve(bot, {"a": "refund", "b": "greet", "c": "greet"}, slack.member.id)
    approve(bot, {"d": "refund", "e": "refund", "f": "greet", "g": "greet"})

    def find(**choices):
        form = press(bot, bot.open("/autolf history"), "Find by person, period or intent")
        for field, choice in choices.items():
            pick(form, field, choice) if field == "intent" else form.choose(field, str(choice))
        return submit(bot, form)

    press(bot, find(person=slack.member.id), "Take back all 3")
    assert standing(bot) == {*"defg"}
    press(bot, find(intent="refund"), "Take back all 2")
    assert standing(bot) == {*"fg"}
    yesterday, tomorrow = (date.today() + timedelta(days) for days in (-2, 2))
    assert "None found" in find(last_day=yesterday).text
    press(bot, find(first_day=yesterday, last_day=tomorrow), "Take back all 2")
    assert standing(bot) == set()


def test_a_button_takes_back_only_what_it_counted(bot):
    approve(bot, {"a": "refund", "b": "refund"})
    form = press(bot, bot.open("/autolf history"), "Find by person, period or intent")
    pick(form, "intent", "refund")
    listing = submit(bot, form)
    approve(bot, {"c": "refund"})
    result = press(bot, listing, "Take back all 2")
    assert "out of date" in result.text
    assert "Take back all 3" in result.text
    assert standing(bot) == {*"abc"}


def read_a_group(bot, name):
    """Twenty read, on two screens, approve five unread."""
    texts = [f"refund order {name}{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
    ids = [bot.db.value("SELECT id FROM texts WHERE text = ?", [text]) for text in texts]
    members = [GroupText(ids[n], n < 20, text, "refund", 0.99) for n, text in enumerate(texts)]
    groups.open_group(bot.db, members)
    screens = (next_batch(bot.workspace, "UMAINTAINER", Sitting(10)) for _ in range(2))
    pressed = (replace(s, items=[replace(i, is_checked=True) for i in s.items]) for s in screens)
    first, _ = [save(bot.workspace, "UMAINTAINER", screen) for screen in pressed]
    return first.recorded[0].batch, set(texts[20:])


def read_two_groups(bot):
    log(bot, [f"refund order {g}{letter}" for g in "xy" for letter in "abcdefghijklmnopqrstuvwxy"])
    bot.run("parse")
    bot.db.write("DELETE FROM groups")
    return read_a_group(bot, "x"), read_a_group(bot, "y")


def test_unread_approvals_go_with_a_reading_of_their_own_sample(bot):
    (_, mine), (_, others) = read_two_groups(bot)
    assert mine | others <= standing(bot)

    history = bot.open("/autolf history")
    assert "10 approved, 5 approved unread" in history.text
    listing = press(bot, history, "Open", nth=3)
    assert "5 unread approvals" in listing.find_all("Take back")[0].data["confirm"]["text"]["text"]
    assert "6 decisions taken back" in press(bot, listing, "Take back").text
    assert not mine & standing(bot)
    assert others <= standing(bot)


def test_taking_back_leaves_no_correction_or_empty_intent_behind(bot):
    examples.add_intent(bot.db, "tpyo", "UMAINTAINER")
    approve(bot, {FREEZE: "tpyo"})
    correct(bot.db, key_of(FREEZE), "tpyo", decisions.REMOVE, None, "UMAINTAINER")
    press(bot, press(bot, bot.open("/autolf history"), "Open", nth=1), "Take back")
    assert "tpyo" not in examples.intents(bot.db)
    approve(bot, {FREEZE: "freeze_card"})
    assert intents_by_text(bot)[FREEZE] == "freeze_card"


def test_history_is_paged_and_releases_what_a_rollback_held(bot):
    recorded = [approve(bot, {f"text {n}": "greet"})[0] for n in range(11)]
    decisions.set_state(bot.db, [recorded[0].id], held=True)
    last_page = press(bot, bot.open("/autolf history"), "Next ›")
    assert "11–11 of 11" in last_page.text
    assert "text 0" in press(bot, last_page, "Look at them").text
    assert "text 0" not in intents_by_text(bot)
    assert "1 decision released" in press(bot, bot.open("/autolf history"), "Release them").text
    assert "text 0" in intents_by_text(bot)


def test_looking_up_the_decisions_on_a_text_never_reads_them_all(make_bot):
    db = make_bot(None, connect=False).db
    plan = [row["detail"] for row in db.rows("EXPLAIN QUERY PLAN SELECT * FROM open_texts")]
    of_decisions = [step for step in plan if step.split()[1] == "d"]
    assert of_decisions
    assert all("(subject=?)" in step or "(text_key=?)" in step for step in of_decisions)
