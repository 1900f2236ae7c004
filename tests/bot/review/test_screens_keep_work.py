"""A screen tells the truth, and keeps what a person did."""

import pytest

from bot import jobs
from bot.jobs import runner
from bot.sandbox.simulation import after, choose, is_review, shown_texts
from storage.db import answers, decisions, erasing, examples, functions, replies, suggestions
from tests.bot.answering.test_answering import VAGUE, answering
from tests.bot.curating import everything_stored, intents_by_text, log, pick, press, submit
from tests.bot.curation.test_suspects import PLENTY, STRAY, audited
from tests.bot.curation.test_topics import BIKES, KNOWN, MORE_BIKES, discovered
from tests.bot.review.test_review import FREEZE, GREETING, REFUND, ROOMS, id_of, save, trained

BIKE, RACK = "where do I park my bike", "is there a bike rack"


def twice(bot, screen, act):
    """Returns the screen after the second press, which must be the one after the first."""
    act()
    first = after(bot.maintainer, screen)
    stored = everything_stored(bot)
    act()
    second = after(bot.maintainer, first)
    assert second.text == first.text
    assert everything_stored(bot) == stored
    return second


def press_twice(bot, screen, label):
    return twice(bot, screen, lambda: screen.press(screen.find_all(label)[0]))


def from_menu(bot, screen, text, label):
    text_id = id_of(bot, text)
    [menu] = [m for m in screen.find_all("review_menu") if f",{text_id}," in m.options[0]["value"]]
    screen.choose(menu, label)
    return after(bot.maintainer, screen)


def fill_in(bot, form, text, field="value"):
    form.fill(field, text)
    return submit(bot, form)


def test_a_second_save_and_a_second_undo_show_the_first_ones_result(bot):
    bot.ask(*(f"I want a refund for order {word}" for word in "abcdefghijklm"))
    screen = bot.open("/autolf review 50")
    saved = twice(bot, screen, screen.submit)
    assert "Saved: 10 approved" in saved.text
    assert len(trained(bot)) == 10
    assert "Undone: 10 decisions" in press_twice(bot, saved, "Undo").text
    assert trained(bot) == {}


def test_a_double_press_does_not_answer_the_question_about_hard_cases(bot):
    bot.ask("where is the nearest branch", "what will the weather be", "my printer is jammed")
    screen = bot.open("/autolf review 5")
    assert "Not saved yet" in twice(bot, screen, screen.submit).text


def test_a_result_is_not_shown_again_after_an_erasure(bot, slack):
    sent, _ = bot.ask(GREETING, REFUND)
    screen = bot.open("/autolf review refund")
    save(bot, screen)
    screen = bot.open("/autolf review 5")
    chosen = choose(bot.maintainer, screen, id_of(bot, GREETING), None)
    slack.member.delete(sent)
    screen.press("Fits no intent")
    assert GREETING not in after(bot.maintainer, chosen).text


def test_a_second_move_in_the_audit_keeps_its_undo(make_bot):
    bot = make_bot({**PLENTY, "greet": [*PLENTY["greet"], STRAY]})
    moved = press_twice(bot, audited(bot), "Move to refund")
    assert "is now under “Refund”" in moved.text
    assert "Undone" in press_twice(bot, moved, "Undo").text
    assert intents_by_text(bot)[STRAY] == "greet"


def test_a_second_press_under_did_you_mean_is_not_called_out_of_date(bot, slack):
    answering(bot)
    slack.member.say(slack.general, f"{slack.mention} {VAGUE}")
    bot.work()
    offer = slack.member.wait_message("Did you mean", slack.general)
    for _ in range(2):
        offer.press("Refund")
        offer.press("Refund")
        bot.work()
    # Presses are answered in order, so a refusal of those would be there before this one's.
    offer.press("Freeze card")
    slack.member.wait_message("out of date", slack.general)
    assert len(slack.member.ephemerals(slack.general)) == 1
    assert list(replies.hints(bot.db).values()) == ["refund"]


def test_a_second_take_back_or_topic_save_shows_the_first_ones_result(bot):
    log(bot, [*BIKES, *KNOWN])
    form = press(bot, discovered(bot), "Name it")
    form.fill("value", "bikes")
    assert "8 examples added" in twice(bot, form, form.submit).text
    listing = press(bot, bot.open("/autolf history"), "Open")
    assert "8 decisions taken back" in press_twice(bot, listing, "Take back all 8").text


def corrected_twice(bot):
    bot.ask(REFUND, GREETING, FREEZE)
    screen = bot.open("/autolf review 5")
    screen = choose(bot.maintainer, screen, id_of(bot, REFUND), "greet")
    return choose(bot.maintainer, screen, id_of(bot, GREETING), "refund")


CORRECTED = {REFUND: "greet", GREETING: "refund", FREEZE: "freeze_card"}


@pytest.mark.parametrize("label", ["Edit the text", "New intent…"])
def test_closing_a_form_returns_to_the_review_as_it_was(bot, label):
    screen = corrected_twice(bot)
    for _ in range(2):
        from_menu(bot, screen, FREEZE, label).close()
        assert screen.is_current
    save(bot, screen)
    assert trained(bot) == CORRECTED


def test_a_form_leaves_the_undo_of_the_last_save_in_place(bot):
    bot.ask(*(f"I want a refund for order {word}" for word in "abcdefghijk"))
    second = save(bot, bot.open("/autolf review 50"))
    second.choose("review_menu", "Edit the text")
    edited = fill_in(bot, after(bot.maintainer, second), "refund it")
    assert len(bot.maintainer.modals) == 1
    assert "Undone: 10 decisions" in press(bot, edited, "Undo").text
    assert "refund it\n" in bot.open("/autolf review 50").text


@pytest.mark.parametrize("leaving", ["close", "close all from a form", "another command"])
def test_a_review_that_was_left_opens_with_its_corrections(bot, leaving):
    screen = corrected_twice(bot)
    if leaving == "close":
        screen.close()
    elif leaving == "another command":
        bot.maintainer.command("/autolf review freeze_card")
        after(bot.maintainer, screen)
    else:
        from_menu(bot, screen, FREEZE, "Edit the text").close(everything=True)
    assert trained(bot) == {}
    overview = bot.open("/autolf review")
    assert "unsaved choices on 2 messages" in overview.text
    screen = press(bot, overview, "Review 3 messages")
    assert "as you left them" in screen.text
    assert "unsaved" not in save(bot, screen).text
    assert trained(bot) == CORRECTED


def test_a_closed_review_frees_its_messages_and_keeps_its_choices_to_itself(make_bot, slack):
    second = slack.add_user("Second maintainer", id="USECOND")
    bot = make_bot(slack={"maintainers": [slack.maintainer.id, second.id]})
    corrected_twice(bot).close()
    save(bot, bot.open("/autolf review 5", second), second)
    assert trained(bot) == {REFUND: "refund", GREETING: "greet", FREEZE: "freeze_card"}


@pytest.mark.parametrize("erasure", ["deleted", "expired"])
def test_an_unsaved_edit_goes_with_its_message(bot, slack, erasure):
    [sent] = bot.ask(REFUND)
    form = from_menu(bot, bot.open("/autolf review 5"), REFUND, "Edit the text")
    fill_in(bot, form, "refund the zanzibar order").close()
    assert "zanzibar" in everything_stored(bot)
    if erasure == "deleted":
        slack.member.delete(sent)
    else:
        erasing.expire(bot.db, float("inf"), 10)
    assert "zanzibar" not in everything_stored(bot)


def test_a_new_intent_is_not_stored_before_save(bot):
    bot.ask(BIKE)
    form = from_menu(bot, bot.open("/autolf review 5"), BIKE, "New intent…")
    screen = fill_in(bot, form, "bike_prking")
    assert "✓ bike_prking" in screen.text
    assert "bike_prking" not in examples.intents(bot.db)
    screen.close()
    assert "bike_prking" not in everything_stored(bot)


def test_a_new_intent_can_be_picked_for_other_messages_of_its_screen(bot):
    bot.ask(BIKE, RACK)
    form = from_menu(bot, bot.open("/autolf review 5"), BIKE, "New intent…")
    screen = choose(bot.maintainer, fill_in(bot, form, "bikes"), id_of(bot, RACK), "bikes")
    saved = save(bot, screen)
    assert trained(bot) == {BIKE: "bikes", RACK: "bikes"}
    press(bot, saved, "Undo")
    assert "bikes" not in examples.intents(bot.db)


def test_a_new_intent_joins_one_that_was_added_meanwhile_in_another_case(bot):
    bot.ask(BIKE)
    form = from_menu(bot, bot.open("/autolf review 5"), BIKE, "New intent…")
    screen = fill_in(bot, form, "Bikes")
    examples.add_intent(bot.db, "bikes", "UOTHER")
    save(bot, screen)
    assert trained(bot) == {BIKE: "bikes"}


@pytest.mark.parametrize("others", [[], [GREETING]])
def test_undo_brings_back_what_was_skipped(bot, others):
    bot.ask(REFUND, *others)
    saved = save(bot, from_menu(bot, bot.open("/autolf review 5"), REFUND, "Skip for now"))
    assert "1 skipped message brought back" in press(bot, saved, "Undo").text
    assert len(shown_texts(bot.open("/autolf review 5"))) == 1 + len(others)


def test_skipped_messages_do_not_count_as_waiting_and_can_be_reached(bot):
    bot.ask(REFUND, GREETING)
    screen = from_menu(bot, bot.open("/autolf review 5"), REFUND, "Skip for now")
    overview = save(bot, from_menu(bot, screen, GREETING, "Skip for now"))
    bot.work()
    assert "Nothing waits" in overview.text
    assert "2 skipped messages" in overview.text
    assert suggestions.count_waiting(bot.db) == 0
    done = save(bot, from_menu(bot, press(bot, overview, "Review now"), GREETING, "Skip for now"))
    assert not is_review(done)
    assert "1 skipped message comes back" in done.text
    assert trained(bot) == {REFUND: "refund"}


def test_a_broken_annotation_or_an_unknown_entity_is_refused_with_the_entities(make_bot, tmp_path):
    (tmp_path / "nlu.yml").write_text(ROOMS)
    bot = make_bot(tmp_path / "nlu.yml")
    bot.ask("book Birch")
    form = from_menu(bot, bot.open("/autolf review 5"), "book Birch", "Edit the text")
    for line in [
        "book [Birch](room please?",
        "book [Birch(room)",
        "book Birch](room)",
        "book [Birch]()",
        'book [Birch]{"entity": "room"',
        "book [Birch]{room}",
        "book [Birch](rooom)",
        'book [Birch]{"entity": "tree"}',
    ]:
        form.fill("value", line)
        form.submit()
        assert "The entities are room." in str(form.errors), line
    save(bot, fill_in(bot, form, "book [Birch](room) [urgent] (today)"))
    [decision] = decisions.of_kind(bot.db, "query")
    assert decision.text == "book Birch [urgent] (today)"


def test_a_dismissed_topic_comes_back_with_undo_and_later_from_its_list(bot):
    log(bot, [*BIKES, *KNOWN])
    dismissed = press_twice(bot, discovered(bot), "Dismiss")
    assert "found no new topics" in dismissed.text
    press(bot, press_twice(bot, dismissed, "Undo"), "Dismiss")
    log(bot, MORE_BIKES)
    listing = discovered(bot)
    assert "found no new topics" in listing.text
    assert press(bot, press(bot, listing, "Look"), "Bring it back").find_all("Name it")
    assert discovered(bot).find_all("Name it")


def test_removing_or_replacing_an_answer_can_be_undone(bot):
    answers.put(bot.db, "refund", "Ask finance.", bot.maintainer.id)
    form = press(bot, bot.open("/autolf answers"), "Edit")
    removed = press_twice(bot, form, "Remove answer")
    assert answers.by_intent(bot.db) == {}
    listing = press_twice(bot, removed, "Undo")
    assert answers.by_intent(bot.db) == {"refund": "Ask finance."}

    press(bot, fill_in(bot, press(bot, listing, "Edit"), "See the wiki.", "Answer"), "Undo")
    assert answers.by_intent(bot.db) == {"refund": "Ask finance."}
    saved = fill_in(bot, press(bot, bot.maintainer.modal, "Edit"), "See the wiki.", "Answer")
    answers.put(bot.db, "refund", "Call us.", "UOTHER")
    assert "out of date" in press(bot, saved, "Undo").text
    assert answers.by_intent(bot.db) == {"refund": "Call us."}


def test_deleting_a_rule_can_be_undone(bot):
    form = press(bot, bot.open("/autolf rules"), "Write a rule")
    pick(form, "intent", "refund")
    form.fill("source", "chargeback")
    submit(bot, form)
    bot.work()
    listing = submit(bot, bot.maintainer.wait_modal("Save"))
    [written] = functions.chosen(bot.db)
    deleted = press_twice(bot, listing, "Delete")
    runner.run_now(bot.workspace, jobs.Generate())
    assert functions.chosen(bot.db) == []
    press(bot, deleted, "Undo")
    assert functions.chosen(bot.db) == [written]


def test_the_home_tab_is_fresh_after_work_from_its_buttons(bot):
    bot.ask(REFUND, GREETING)
    bot.maintainer.open_home()
    bot.maintainer.wait_home("2 messages wait").press("Review 2 messages")
    save(bot, bot.maintainer.wait_modal()).close()
    bot.maintainer.wait_home("Nothing waits")
