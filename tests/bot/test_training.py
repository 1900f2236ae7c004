from bot.training import read_training
from storage.db import decisions
from storage.db.decisions import MOVE, Decision
from storage.db.values import key_of
from tests.running import example_rows
from tests.support import write_jsonl

TEXT = "cancel the payment"


def hold(bot, *intents):
    rows = [{"text": TEXT, "intent": intent} for intent in intents]
    write_jsonl(bot.workspace.train, [*example_rows(), *rows])
    return [e.intent for e in read_training(bot.workspace).data.examples if e.text == TEXT]


def move(bot, before, after):
    decision = Decision("example", key_of(TEXT), MOVE, TEXT, after, suggested=before)
    return decisions.record(bot.db, [decision], bot.maintainer.id)[0]


def test_a_move_settles_a_text_that_stands_under_both_intents(make_bot):
    bot = make_bot(connect=False)
    move(bot, "refund", "freeze_card")
    assert hold(bot, "refund", "freeze_card") == ["freeze_card"]


def test_undoing_a_move_does_not_bring_back_a_line_that_is_gone(make_bot):
    bot = make_bot(connect=False)
    moved = move(bot, "refund", "freeze_card")
    hold(bot, "freeze_card")
    decisions.undo(bot.db, [moved.id], bot.maintainer.id)
    assert hold(bot, "freeze_card") == ["refund"]
    assert hold(bot) == []
