import pytest

from bot import jobs
from bot.jobs.runner import run_requested
from bot.sandbox import simulation
from bot.sandbox.simulation import after, choose, is_review, shown_texts
from bot.training.data import read_training
from storage.db import answers, decisions, review_queue, suggestions
from tests.bot.curating import press, submit
from tests.running import EXAMPLES

REFUND, GREETING, FREEZE = "give me a refund now", "hello friend", "please block my card now"


def id_of(bot, text):
    return bot.db.value("SELECT id FROM texts WHERE text = ?", [text])


def trained(bot):
    """The approved part of the training data."""
    training = read_training(bot.workspace)
    return {e.text: e.intent for e in training.data.examples if e not in training.files.examples}


def save(bot, screen, user=None):
    return simulation.save(user or bot.maintainer, screen)


def from_menu(bot, screen, label):
    screen.choose("review_menu", label)
    return after(bot.maintainer, screen)


def test_the_first_screen_says_what_waits_and_leads_to_a_batch_with_reasons(bot):
    bot.ask(REFUND, REFUND.upper(), GREETING, "Freeze my  card")
    overview = bot.open("/autolf review")
    assert "2 messages wait" in overview.text
    overview.press("Review 2 messages")
    screen = after(bot.maintainer, overview)
    assert screen.text.lower().count(REFUND) == 1
    assert "asked 2 times" in screen.text
    assert "The bot guessed the same" in screen.text
    assert any(f"like the example “{example}”" in screen.text for example in EXAMPLES["refund"])
    assert "Freeze my" not in screen.text


def test_one_press_approves_a_right_batch_and_records_who_read_it(bot):
    bot.ask(REFUND, "refund my payment please", GREETING)
    screen = bot.open("/autolf review refund")
    assert len(shown_texts(screen)) == 2
    assert "Saved: 2 approved" in save(bot, screen).text
    assert trained(bot) == {REFUND: "refund", "refund my payment please": "refund"}
    assert {(v.maintainer, v.read) for v in decisions.of_kind(bot.db, "query")} == {
        (bot.maintainer.id, True)
    }
    assert suggestions.count_waiting(bot.db) == 1


STRAYS = ["where is the nearest branch", "what will the weather be", "my printer is jammed"]


def test_hard_cases_come_first_and_an_untouched_save_asks_once(bot):
    bot.ask(REFUND, *STRAYS)
    screen = bot.open("/autolf review 5")
    assert screen.text.index("Hard cases") < screen.text.index(REFUND)
    asked = submit(bot, screen)
    assert "has 3 hard cases" in asked.text
    assert decisions.of_kind(bot.db, "query") == []
    assert len([e for e in asked.elements if e.label.startswith("✓")]) == 1
    assert "Saved: 1 approved, 3 skipped" in submit(bot, asked).text
    [guess] = decisions.of_kind(bot.db, "query")
    assert (guess.text, decisions.untouched(bot.db)) == (REFUND, {guess.id})


def test_a_screen_with_a_correction_is_saved_at_the_first_press(bot):
    bot.ask(*STRAYS)
    screen = choose(bot.maintainer, bot.open("/autolf review 5"), id_of(bot, STRAYS[2]), "refund")
    assert "Saved: 1 approved" in submit(bot, screen).text
    assert decisions.untouched(bot.db) == set()


def test_a_correction_does_not_leak_into_the_next_screen(bot):
    bot.ask(FREEZE, GREETING)
    screen = bot.open("/autolf review freeze_card")
    save(bot, choose(bot.maintainer, screen, id_of(bot, FREEZE), "refund"))
    save(bot, bot.open("/autolf review greet"))
    assert trained(bot) == {FREEZE: "refund", GREETING: "greet"}


def test_saving_goes_straight_on_to_the_next_batch(bot):
    bot.ask(*(f"I want a refund for order {word}" for word in "abcdefghijklm"))
    first = bot.open("/autolf review 50")
    second = save(bot, first)
    assert (len(shown_texts(first)), len(shown_texts(second))) == (10, 3)
    second = choose(bot.maintainer, second, next(iter(shown_texts(second))), "greet")
    assert second.find_all("Undo")
    assert "Nothing waits" in save(bot, second).text


@pytest.mark.parametrize("label", ["Reject: never train on this", "Skip for now"])
def test_a_rejected_or_skipped_message_is_not_trained_on_or_offered_again(bot, label):
    bot.ask(REFUND)
    save(bot, from_menu(bot, bot.open("/autolf review 5"), label))
    bot.ask(REFUND)
    assert trained(bot) == {}
    assert not is_review(bot.open("/autolf review 5"))


def test_the_edited_text_is_what_is_approved_and_it_is_masked_again(bot):
    bot.ask(REFUND)
    form = from_menu(bot, bot.open("/autolf review 5"), "Edit the text")
    form.fill("value", "refund to\nreal.person@corp.io")
    screen = save(bot, form)
    assert "Masked" in screen.text
    save(bot, screen)
    [text] = trained(bot)
    assert text in screen.text
    assert text.startswith("refund to ")
    assert "real.person" not in text


def test_a_text_that_the_training_data_has_is_not_added_and_the_reason_is_given(bot):
    bot.ask(REFUND)
    form = from_menu(bot, bot.open("/autolf review 5"), "Edit the text")
    form.fill("value", "Freeze my card")
    assert "already, under freeze_card" in save(bot, save(bot, form)).text
    assert trained(bot) == {}


def test_a_new_intent_can_be_named_in_the_middle_of_a_review(bot):
    bot.ask("where is the nearest branch")
    form = from_menu(bot, bot.open("/autolf review 5"), "New intent…")
    form.fill("value", "a/b/c")
    form.submit()
    assert "letters" in str(bot.maintainer.modal.errors)
    form = bot.maintainer.modal
    form.fill("value", "find branch")
    save(bot, save(bot, form))
    assert trained(bot) == {"where is the nearest branch": "find_branch"}


def test_undo_takes_the_batch_back_once(bot):
    bot.ask(REFUND)
    saved = save(bot, bot.open("/autolf review 5"))
    saved.press("Undo")
    overview = after(bot.maintainer, saved)
    assert "1 message waits" in overview.text
    assert trained(bot) == {}
    save(bot, press(bot, overview, "Review 1 message"))
    saved.press("Undo")
    bot.maintainer.wait_modal("out of date")
    assert trained(bot) == {REFUND: "refund"}


def test_two_maintainers_get_different_messages(make_bot, slack):
    second = slack.add_user("Second maintainer", id="USECOND")
    bot = make_bot(slack={"maintainers": [slack.maintainer.id, second.id]})
    bot.ask(*(f"I want a refund for order {word}" for word in "abcdefghijklm"))
    mine, theirs = bot.open("/autolf review 50"), bot.open("/autolf review 50", second)
    assert len(shown_texts(mine).keys() | shown_texts(theirs).keys()) == 13
    assert not shown_texts(mine).keys() & shown_texts(theirs).keys()


def test_a_screen_whose_claim_ran_out_changes_nothing_and_says_so(bot):
    bot.ask(REFUND)
    screen = bot.open("/autolf review 5")
    bot.db.write("DELETE FROM review_batches")
    assert "out of date" in save(bot, screen).text
    assert decisions.of_kind(bot.db, "query") == []


def test_a_message_deleted_while_it_is_on_a_screen_is_not_approved(bot, slack):
    sent, _ = bot.ask(REFUND, GREETING)
    screen = bot.open("/autolf review 5")
    slack.member.delete(sent)
    save(bot, screen)
    assert trained(bot) == {GREETING: "greet"}


def test_the_last_of_150_long_named_intents_is_reachable_for_a_very_long_query(make_bot):
    names = [f"{'x' * 197}{number:03}" for number in range(150)]
    bot = make_bot({name: [f"question number {n}"] for n, name in enumerate(names)})
    query = ("refund 😀 " * 600)[:5000].strip()
    bot.ask(query)
    screen = bot.open("/autolf review 5")
    assert len(screen.search(screen.find_all("Other…")[-1], "")) == 100
    save(bot, choose(bot.maintainer, screen, id_of(bot, query), names[-1]))
    assert trained(bot) == {query: names[-1]}


def test_an_expired_trigger_is_explained_privately(bot, slack):
    slack.faults.fail("views.open", "expired_trigger_id", times=1)
    bot.maintainer.command("/autolf review", slack.general)
    bot.maintainer.wait_message("try again", slack.general)
    assert slack.member.messages(slack.general) == []


def test_with_no_maintainers_configured_nobody_can_review(make_bot, slack):
    make_bot(slack={"maintainers": []}).ask(REFUND)
    slack.maintainer.command("/autolf review")
    slack.maintainer.wait_message("Only autolf's maintainers")
    assert slack.maintainer.modal is None


def test_the_summary_has_a_review_button_and_is_not_sent_for_nothing(bot):
    bot.run("summary")
    assert bot.maintainer.messages(bot.maintainer.dm) == []
    bot.ask(REFUND)
    bot.run("summary")
    bot.maintainer.wait_message("1 message waits").press("Review")
    bot.maintainer.wait_modal("Review 1 message")


def test_an_intent_is_shown_and_found_by_its_title_and_picked_by_its_name(bot):
    answers.set_title(bot.db, "refund", "Money & returns")
    bot.ask("give me a refund now")
    assert "Money & returns\n1 message" in bot.open("/autolf review").text
    screen = bot.open("/autolf review money &amp; returns")
    assert "autolf suggests “Money & returns”" in screen.text and screen.find("✓ refund")
    [found] = screen.search("Other…", "money")
    assert (found["text"]["text"], found["description"]["text"]) == ("refund", "Money & returns")


def test_status_and_help_answer(bot):
    bot.ask(REFUND)
    bot.maintainer.command("/autolf status")
    bot.maintainer.wait_message("1 message waits for review")
    bot.maintainer.command("/autolf nonsense")
    bot.maintainer.wait_message("/autolf retrain")


ROOMS = """version: "3.1"
nlu:
- intent: book_room
  examples: |
    - book [Oak](room) for today
    - reserve [Elm](room) please
    - I need the [Oak](room) room
- intent: greet
  examples: |
    - hello there
    - good morning
"""


def test_annotations_are_proposed_and_can_be_changed_before_they_are_approved(make_bot, tmp_path):
    (tmp_path / "nlu.yml").write_text(ROOMS)
    bot = make_bot(tmp_path / "nlu.yml")
    bot.ask("please book Elm tomorrow")
    screen = bot.open("/autolf review 5")
    assert "“Elm” as room" in screen.text
    save(bot, screen)

    bot.ask("reserve the Birch room")
    screen = bot.open("/autolf review 5")
    assert "No room is marked" in screen.text
    form = from_menu(bot, screen, "Edit the text")
    form.fill("value", "reserve the [Birch](room) room")
    save(bot, save(bot, form))
    approved = read_training(bot.workspace).data.examples[-2:]
    assert [(e.text, e.entities[0].value) for e in approved] == [
        ("please book Elm tomorrow", "Elm"),
        ("reserve the Birch room", "Birch"),
    ]


def test_annotations_typed_by_hand_outlast_a_change_of_intent(make_bot, tmp_path):
    (tmp_path / "nlu.yml").write_text(ROOMS)
    bot, text = make_bot(tmp_path / "nlu.yml"), "good morning to Birch"
    bot.ask(text)
    screen = choose(bot.maintainer, bot.open("/autolf review 5"), id_of(bot, text), "greet")
    form = from_menu(bot, screen, "Edit the text")
    form.fill("value", "good morning to [Birch](room)")
    save(bot, choose(bot.maintainer, save(bot, form), id_of(bot, text), "book_room"))
    [decision] = decisions.of_kind(bot.db, "query")
    assert (decision.intent, [e.value for e in decision.entities]) == ("book_room", ["Birch"])


def test_fits_no_intent_offers_the_projects_own_out_of_scope_intent(make_bot):
    bot = make_bot({**EXAMPLES, "out_of_scope": ["tell me a joke", "who won the match"]})
    bot.ask(REFUND)
    screen = choose(bot.maintainer, bot.open("/autolf review 5"), id_of(bot, REFUND), None)
    screen.press("Add to out_of_scope")
    save(bot, after(bot.maintainer, screen))
    assert trained(bot) == {REFUND: "out_of_scope"}


def test_a_saved_screen_of_one_intent_changes_what_else_waits_under_it(bot):
    bot.ask(*(f"can I get a refund for order {number}" for number in range(21)))
    suggestions.plan_readings(bot.db, [])
    screen = bot.open("/autolf review refund")
    for text_id in shown_texts(screen):
        screen = choose(bot.maintainer, screen, text_id, "greet")
    save(bot, screen)
    assert run_requested(bot.workspace, "labeler")
    assert jobs.Label.is_requested(bot.db)
    assert review_queue.waiting_under(bot.db, "greet", 10)


def test_a_saved_screen_changes_the_next_suggestion_at_once_and_undo_changes_it_back(bot):
    bot.ask("the scanner does not scan", "the scanner does not scan at all")

    def suggested():
        [text_id] = left
        return review_queue.suggestions(bot.db, [text_id])[text_id].likeliest

    screen = bot.open("/autolf review 1")
    [shown], left = shown_texts(screen), review_queue.planned(bot.db, 10)
    before = suggested()
    other = next(intent for intent in EXAMPLES if intent != before[0][0])
    saved = save(bot, choose(bot.maintainer, screen, shown, other))
    while run_requested(bot.workspace, "labeler"):
        pass
    assert jobs.Label.is_requested(bot.db)
    assert suggested()[0][0] == other

    saved.press("Undo")
    after(bot.maintainer, saved)
    bot.work()
    assert suggested()[0][0] == before[0][0]
