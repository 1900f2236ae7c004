"""Choices outlast a change of the training files and an Undo, and an Undo restores all."""

import pytest

from bot.sandbox.simulation import choose
from storage.db import decisions, examples, history, suggestions
from storage.db.decisions import NO_INTENT, Decision
from storage.db.history import Scope
from storage.db.values import key_of
from tests.bot.curating import approve, intents_by_text, log, press, submit
from tests.bot.curation.test_topics import BIKES, KNOWN, discovered
from tests.bot.review.test_history import read_two_groups, standing
from tests.bot.review.test_review import FREEZE, GREETING, REFUND, id_of, save, trained
from tests.bot.review.test_screens_keep_work import BIKE, fill_in, from_menu
from tests.running import EXAMPLES


def write(path, intents):
    blocks = (
        f"- intent: {intent}\n  examples: |\n" + "".join(f"    - {text}\n" for text in texts)
        for intent, texts in intents.items()
    )
    path.write_text("nlu:\n" + "".join(blocks))
    return path


def in_force(bot):
    found = (d for d in decisions.of_kind(bot.db, "query") if not d.undone)
    return sorted((d.text, d.action, d.intent, d.maintainer, d.at, d.read, d.held) for d in found)


@pytest.mark.parametrize("text", [REFUND, f"{REFUND}, says ann@corp.org"])
def test_a_text_that_only_a_branch_had_returns_with_its_choice(make_bot, tmp_path, text):
    bot = make_bot(path := write(tmp_path / "nlu.yml", EXAMPLES))
    bot.ask(text)
    screen = choose(bot.maintainer, bot.open("/autolf review 5"), id_of(bot, text), "greet")
    [shown] = bot.db.column("SELECT item ->> 'text' FROM review_items")
    write(path, {**EXAMPLES, "refund": [*EXAMPLES["refund"], shown]})
    bot.run("label")
    assert "in the training data already" in save(bot, screen).text
    assert suggestions.count_waiting(bot.db) == 0

    write(path, EXAMPLES)
    bot.run("label")
    assert suggestions.count_waiting(bot.db) == 1
    save(bot, bot.open("/autolf review 5"))
    assert trained(bot) == {shown: "greet"}
    assert len(in_force(bot)) == 1


def test_a_correction_waits_for_an_intent_that_the_files_lack(make_bot, tmp_path):
    bot = make_bot(path := write(tmp_path / "nlu.yml", EXAMPLES))
    bot.ask(REFUND)
    screen = choose(bot.maintainer, bot.open("/autolf review 1"), id_of(bot, REFUND), "greet")
    write(path, {intent: texts for intent, texts in EXAMPLES.items() if intent != "greet"})
    bot.run("label")
    assert "have no intent greet now" in save(bot, screen).text
    assert "have no intent greet now" in save(bot, bot.open("/autolf review 1")).text
    write(path, EXAMPLES)
    bot.run("label")
    save(bot, bot.open("/autolf review 1"))
    assert trained(bot) == {REFUND: "greet"}


def test_undo_after_save_brings_back_corrections_edits_and_new_intents(bot):
    bot.ask(REFUND, GREETING, FREEZE, BIKE)
    screen = choose(bot.maintainer, bot.open("/autolf review 5"), id_of(bot, REFUND), "greet")
    screen = fill_in(bot, from_menu(bot, screen, GREETING, "Edit the text"), "hello pal")
    saved = save(bot, fill_in(bot, from_menu(bot, screen, BIKE, "New intent…"), "bikes"))
    before = trained(bot)
    assert "unsaved choices on 3 messages" in press(bot, saved, "Undo").text
    assert trained(bot) == {}
    screen = choose(bot.maintainer, bot.open("/autolf review 5"), id_of(bot, REFUND), "refund")
    save(bot, screen)
    assert trained(bot) == before | {REFUND: "refund"}


def test_undoing_a_take_back_restores_the_decisions_as_they_were(bot, slack):
    examples.add_intent(bot.db, "bikes", slack.member.id)
    held, _ = approve(bot, {"a": "greet", "b": "bikes"}, slack.member.id)
    decisions.set_state(bot.db, [held.id], held=True)
    before, listing = in_force(bot), press(bot, bot.open("/autolf history"), "Open")
    for _ in range(2):
        listing = press(bot, press(bot, listing, "Take back all 2"), "Undo")
        assert "2 decisions stand again" in listing.text
        assert "taken back" not in listing.text
        assert in_force(bot) == before
        assert intents_by_text(bot)["b"] == "bikes"

    taken_back = press(bot, listing, "Take back all 2")
    approve(bot, {"b": "refund"})
    assert "1 message was decided anew" in press(bot, taken_back, "Undo").text
    assert intents_by_text(bot)["b"] == "refund"


def test_restored_unread_approvals_still_rest_on_their_own_sample(bot):
    (_, mine), (theirs, others) = read_two_groups(bot)
    before, listing = in_force(bot), press(bot, bot.open("/autolf history"), "Open", nth=3)
    listing = press(bot, press(bot, listing, "Take back all 15"), "Undo")
    assert in_force(bot) == before
    assert len(history.unread_standing_on(bot.db, history.standing(bot.db, Scope(theirs)))) == 5
    press(bot, listing, "Take back")
    assert not mine & standing(bot)
    assert others <= standing(bot)


def test_undoing_a_release_holds_just_those_decisions_again(bot):
    held, _ = approve(bot, {"a": "greet", "b": "greet"})
    decisions.set_state(bot.db, [held.id], held=True)
    before = in_force(bot)
    released = press(bot, bot.open("/autolf history"), "Release them")
    assert "a" in intents_by_text(bot)
    assert "leaves out 1 decision again" in press(bot, released, "Undo").text
    assert in_force(bot) == before


def test_undoing_a_named_topic_restores_what_it_superseded(bot, slack):
    log(bot, [*BIKES, *KNOWN])
    answers = [Decision("query", key_of(text), NO_INTENT, text) for text in BIKES[:3]]
    decisions.record(bot.db, answers, slack.member.id)
    before = in_force(bot)

    def name_it():
        form = press(bot, discovered(bot), "Name it")
        form.fill("value", "bikes")
        return submit(bot, form)

    press(bot, name_it(), "Undo")
    assert in_force(bot) == before
    name_it()
    named, listing = in_force(bot), press(bot, bot.open("/autolf history"), "Open")
    for _ in range(2):
        taken_back = press(bot, listing, "Take back all 8")
        assert in_force(bot) == before
        listing = press(bot, taken_back, "Undo")
        assert in_force(bot) == named
