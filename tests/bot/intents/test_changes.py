"""Renaming, merging, splitting and deleting intents of the embedded NLU."""

import pytest

from bot import jobs
from bot.intents import changing
from bot.intents.changing import Plan
from bot.jobs import runner
from bot.labeler import rules
from bot.labeler.fitting import gather
from bot.review.new_intents import adding
from bot.slack import outbox
from bot.training.retrain import LAST_VERDICT
from labeling.errors import InputError
from labeling.examples import Example
from labeling.intents.lfs.words import WordRule
from storage.db import answers, decisions, examples, history, intent_changes, models
from storage.db.history import Scope
from storage.db.values import key_of
from tests.bot.curating import approve, intents_by_text, log, press, submit
from tests.bot.intents import steps
from tests.bot.spot_checking import retrain
from tests.running import EXAMPLES

ME = "UMAINTAINER"
CARD, REFUND = EXAMPLES["freeze_card"], EXAMPLES["refund"]


def state(bot):
    """All that a change may touch."""
    db, pinned = bot.db, gather(bot.workspace).rules.pinned
    approved = {d.text: d.intent for d in decisions.approvals(db) if d.stands}
    return intents_by_text(bot), answers.titles(db), answers.by_intent(db), pinned, approved


@pytest.fixture
def bot(make_bot):
    bot = make_bot(threshold=0.1)
    answers.put(bot.db, "refund", "Refunds take a week.", ME)
    answers.put(bot.db, "freeze_card", "Freeze it in the app.", ME)
    answers.set_title(bot.db, "refund", "Getting money back")
    rules.write(bot.db, WordRule.of("refund", "chargeback"), ME)
    approve(bot, {"give me my cash back": "refund"})
    log(bot, ["refund me please", "refund me please", "lock my card now", "hello you"])
    runner.run_now(bot.workspace, jobs.Parse())
    return bot


def told(bot, text):
    bot.slack.member.say(bot.slack.member.dm, text)
    runner.run_now(bot.workspace, jobs.Parse())
    outbox.deliver(bot.workspace, bot.client)
    return bot.slack.member.look_at(bot.slack.member.messages()[-1]).text


def test_a_rename_carries_everything_along_and_is_undone(bot):
    before = state(bot)
    preview = steps.preview_rename(bot, "refund", "money back")
    assert "latest 4 messages, 0 (0%) would get another intent. 2 would only" in preview.text
    assert state(bot) == before

    page = submit(bot, preview)
    assert "Renamed refund to money_back." in page.text
    for carried in ("Getting money back", "Refunds take a week.", "6 examples", "chargeback"):
        assert carried in page.text
    assert "refund" not in examples.intents(bot.db)
    assert set(intents_by_text(bot).values()) == {"greet", "freeze_card", "money_back"}
    assert [rule.intent for rule in gather(bot.workspace).rules.pinned] == ["money_back"]
    assert len(history.standing(bot.db, Scope(intent="money_back"))) == 1
    # The serving model still says `refund`.
    assert "Refunds take a week." in told(bot, "I would like a refund of my money")

    assert "Undone: Renamed refund to money_back." in press(bot, page, "Undo").text
    assert state(bot) == before


def test_a_merge_asks_which_answer_stays(bot):
    before = state(bot)
    for choice, answer in {
        "That of refund": "Refunds take a week.",
        "That of freeze_card": "Freeze it in the app.",
        "Both, one after the other": "Freeze it in the app.\n\nRefunds take a week.",
    }.items():
        preview = steps.preview_merge(bot, "refund", "freeze_card")
        assert "2 (50%) would get another intent" in preview.text
        preview.submit()
        assert "answer" in preview.errors
        preview.choose("answer", choice)
        assert "11 examples" in submit(bot, preview).text
        assert answers.by_intent(bot.db) == {"freeze_card": answer}
        assert "until the next retraining" in steps.undo_latest(bot).text
        assert state(bot) == before


def test_an_intent_without_an_answer_takes_over_that_of_the_merged_one(bot):
    preview = steps.preview_merge(bot, "refund", "greet")
    assert "takes over this one: “Refunds take a week.”" in preview.text
    submit(bot, preview)
    assert answers.by_intent(bot.db)["greet"] == "Refunds take a week."


def test_a_split_is_proposed_by_subject_and_strays_can_be_moved(bot):
    changing.make(bot.db, Plan("merge", "refund", "freeze_card"), ME)
    before = state(bot)
    form = steps.propose_split(bot, "freeze_card")
    assert not form.find_all("Part 3")
    assert "6 examples, and would get 2 recent messages" in form.text
    form.fill("Part 1", "repay")
    form.fill("Part 2", "greet")
    form = press(bot, form, "To part 1")
    assert form.value("Part 1") == "repay"
    form.submit()
    assert "There is an intent greet already" in str(form.errors)
    form.fill("Part 2", "lock")
    preview = steps.show_changes(bot, form)
    assert "repay keeps 7 examples" in preview.text
    assert "lock gets 4 examples" in preview.text
    page = submit(bot, preview)
    now = intents_by_text(bot)
    assert {now[text] for text in REFUND} == {"repay"}
    assert sorted(now[text] for text in CARD) == ["lock"] * 4 + ["repay"]
    assert answers.by_intent(bot.db) == dict.fromkeys(["lock", "repay"], "Freeze it in the app.")

    approve(bot, {"lock it up": "lock"})
    press(bot, page, "Undo")
    assert intents_by_text(bot) == before[0] | {"lock it up": "freeze_card"}
    assert state(bot)[1:4] == before[1:4]


def test_a_deleted_intent_is_not_answered_and_comes_back_whole(bot):
    before = state(bot)
    assert "Refunds take a week." in told(bot, "I would like a refund")
    preview = steps.preview_delete(bot, "refund")
    assert "loses 6 examples" in preview.text
    assert "3 (60%) would get another intent" in preview.text
    assert "2 intents" in submit(bot, preview).text
    assert "refund" not in intents_by_text(bot).values()
    assert "Refunds take a week." not in told(bot, "I would like a refund of my money")
    steps.undo_latest(bot)
    assert state(bot) == before


def test_a_rollback_holds_the_changes_and_nothing_older(bot):
    retrain(bot)
    before = state(bot)
    part = {"reimburse": [key_of(text) for text in REFUND[3:]]}
    changing.make(bot.db, Plan("split", "refund", "repay", part), ME)
    changing.make(bot.db, Plan("delete", "freeze_card"), ME)
    changing.make(bot.db, Plan("merge", "repay", "greet"), ME)
    after = state(bot)
    retrain(bot)
    assert LAST_VERDICT.get(bot.db) == "deployed"
    serving = models.latest(bot.db, "serving").id
    assert {e.text: e.intent for e in models.examples_of(bot.db, serving)} == after[0]

    runner.run_now(bot.workspace, jobs.Rollback(serving))
    held = state(bot)
    assert (held[0], *held[3:]) == (before[0], *before[3:])
    assert held[2].items() >= before[2].items()
    assert "greet" not in held[2]
    decisions.release_held(bot.db)
    assert state(bot) == after


def test_the_history_takes_a_change_back_and_puts_it_back(bot):
    before = state(bot)
    steps.rename(bot, "refund", "repay")
    after = state(bot)
    listing = press(bot, bot.open("/autolf history"), "Open")
    assert "Renamed refund to repay" in listing.text
    listing = press(bot, listing, "Take back")
    assert state(bot) == before
    press(bot, listing, "Undo")
    assert state(bot) == after


def test_changes_that_build_on_each_other_are_undone_from_the_last(bot):
    before = state(bot)
    first = changing.make(bot.db, Plan("rename", "refund", "repay"), ME)
    second = changing.make(bot.db, Plan("merge", "repay", "greet"), ME)
    with pytest.raises(InputError, match="later change first: Merged repay into greet"):
        changing.undo(bot.db, first, ME)
    with pytest.raises(InputError, match="refund is a former name of greet"):
        examples.add_intent(bot.db, "refund", ME)
    changing.undo(bot.db, second, ME)
    changing.undo(bot.db, first, ME)
    assert state(bot) == before


def test_no_intent_takes_over_the_name_and_so_the_answer_of_a_deleted_one(bot):
    changing.make(bot.db, Plan("delete", "freeze_card"), ME)
    form = steps.start(bot, "refund", "Rename")
    form.fill("Name", "freeze card")
    form.submit()
    assert "freeze_card was deleted" in str(form.errors)
    with pytest.raises(InputError, match="was deleted"), adding(bot.db, ["freeze_card"], ME):
        pass


def test_the_name_of_an_undone_rename_is_free_unless_something_was_saved_under_it(bot):
    savings = {
        "unused": lambda name: None,
        "answered": lambda name: answers.put(bot.db, name, "Two days.", ME),
        "titled": lambda name: answers.set_title(bot.db, name, "Repayment"),
        "approved": lambda name: approve(bot, {"pay me back": name}),
        "ruled": lambda name: rules.write(bot.db, WordRule.of(name, "payback"), ME),
        "trained": lambda name: retrain(bot),
    }
    for name, save in savings.items():
        batches = changing.make(bot.db, Plan("rename", "refund", name), ME)
        save(name)
        changing.undo(bot.db, batches, ME)
        assert changing.free_name(bot.db, name, "refund", is_renaming=True) == name
        if name == "unused":
            assert changing.free_name(bot.db, name, "greet", is_renaming=True) == name
            continue
        with pytest.raises(InputError, match="is a former name of refund"):
            changing.free_name(bot.db, name, "greet", is_renaming=True)
        with pytest.raises(InputError, match="is a former name"), adding(bot.db, [name], ME):
            pass


def test_an_intent_keeps_its_answer_under_the_name_of_a_part_that_it_once_had(bot):
    batches = changing.make(
        bot.db, Plan("split", "refund", None, {"repay": [key_of(REFUND[0])]}), ME
    )
    answers.put(bot.db, "repay", "Only for the part.", ME)
    answers.set_title(bot.db, "repay", "The part")
    changing.undo(bot.db, batches, ME)
    steps.rename(bot, "refund", "repay")
    assert answers.by_intent(bot.db)["repay"] == "Refunds take a week."
    assert answers.titles(bot.db)["repay"] == "Getting money back"


def test_an_intent_with_no_line_in_the_files_is_renamed_there_and_back(bot):
    examples.add_intent(bot.db, "parking", ME)
    approve(bot, {"where can I park": "parking"})
    before = state(bot)
    steps.rename(bot, "parking", "car_park")
    assert intents_by_text(bot)["where can I park"] == "car_park"
    steps.rename(bot, "car_park", "parking")
    assert state(bot) == before


def test_a_preview_that_is_out_of_date_is_shown_anew(bot):
    preview = steps.preview_delete(bot, "refund")
    approve(bot, {"pay me back": "refund"})
    assert "loses 7 examples" in steps.show_changes(bot, preview).text
    assert "refund" in examples.intents(bot.db)


def test_a_test_file_follows_the_changes_or_leaves_out_what_it_cannot_tell(bot):
    tests = [Example(f"{name}?", name) for name in EXAMPLES]
    changing.make(bot.db, Plan("rename", "refund", "repay"), ME)
    changing.make(bot.db, Plan("delete", "greet"), ME)
    changing.make(bot.db, Plan("split", "freeze_card", None, {"stolen": [key_of(CARD[2])]}), ME)
    assert intent_changes.still_telling(bot.db, tests) == [Example("refund?", "repay")]
    assert len(intent_changes.still_telling(bot.db, [*tests, Example("thief", "stolen")])) == 3
