import pytest

from bot import jobs
from bot.jobs import runner
from storage.db import decisions, erasing
from tests.bot.curating import approve, everything_stored, intents_by_text, log, pick, press
from tests.running import EXAMPLES

STRAY = "I want a refund for order z"
# The audit doubts a label only where the others are seen to be right.
PLENTY = {
    intent: [*texts, *(f"{opening} {letter}" for letter in "abcdef")]
    for (intent, texts), opening in zip(
        EXAMPLES.items(), ["hello from team", "I want a refund for order", "lock card"], strict=True
    )
}


def audited(bot):
    bot.work()
    runner.run_now(bot.workspace, jobs.Audit())
    return bot.open("/autolf audit")


@pytest.fixture
def misfiled(make_bot):
    return make_bot({**PLENTY, "greet": [*PLENTY["greet"], STRAY]})


@pytest.mark.parametrize(
    ("label", "intent"), [("Move to refund", "refund"), ("Keep", "greet"), ("Remove", None)]
)
def test_a_suspect_is_decided_once_and_the_decision_can_be_undone(misfiled, label, intent):
    bot = misfiled
    audited(bot)
    listing = press(bot, bot.open("/autolf review"), "Check examples")
    assert "under “Greet”, but reads like “Refund”" in listing.text
    done = press(bot, listing, label)
    assert intents_by_text(bot).get(STRAY) == intent
    listing.press("Keep" if label == "Remove" else "Remove")
    bot.maintainer.wait_modal("out of date")
    assert len(decisions.of_kind(bot.db, "example")) == 1
    done.press("Undo")
    assert STRAY in bot.maintainer.wait_modal("Undone").text
    assert intents_by_text(bot)[STRAY] == "greet"

    press(bot, bot.open("/autolf audit"), label)
    assert "No example looks wrongly labelled" in audited(bot).text


def test_a_suspect_moves_to_any_intent_and_goes_with_its_erased_message(make_bot):
    bot = make_bot(PLENTY)
    log(bot, [STRAY])
    approve(bot, {STRAY: "greet"})
    pick(audited(bot), "Move elsewhere…", "freeze_card")
    bot.maintainer.wait_modal("is now under “Freeze card”")
    assert intents_by_text(bot)[STRAY] == "freeze_card"
    erasing.delete_message(bot.db, "test:0")
    assert STRAY not in everything_stored(bot)


def test_overlapping_intents_are_shown_with_an_example_of_each(make_bot):
    twin = ["I want a refund", "refund my payment", "give my money back", "can I get reimbursed"]
    bot = make_bot({**EXAMPLES, "money_back": twin})
    pairs = press(bot, audited(bot), "Look")
    assert "“Money back” and “Refund”" in pairs.text
    press(bot, pairs, "Move to refund")
    assert sum(intent == "money_back" for intent in intents_by_text(bot).values()) == 3


def test_the_audit_says_as_of_when_and_checks_again_after_an_approval(make_bot):
    bot = make_bot(PLENTY)
    assert "have not been checked yet" in bot.open("/autolf audit").text
    clean = audited(bot)
    assert "last checked on" in clean.text and "No example looks wrongly labelled" in clean.text
    assert not jobs.Audit.is_requested(bot.db)

    log(bot, [STRAY])
    approve(bot, {STRAY: "greet"})
    checking = bot.open("/autolf audit")
    assert "checking them now" in checking.text and "No example" not in checking.text
    bot.work()
    found = press(bot, checking, "Refresh")
    assert STRAY in found.text and "checking them now" not in found.text
    assert "checking them now" in press(bot, found, "Check now").text
