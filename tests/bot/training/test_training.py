from random import Random

from bot.curation.correcting import correct
from bot.training.data import read_training
from storage.db import answers, decisions, examples, training_data
from storage.db.decisions import APPROVE, MOVE, REMOVE, Decision
from storage.db.values import key_of
from tests.running import EXAMPLES, example_rows
from tests.support import write_jsonl

TEXT = "cancel the payment"
APPROVED = {"hey you": "greet", "money back now": "refund", "a space for my car": "parking"}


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


def test_a_line_that_people_put_under_a_third_intent_is_theirs(make_bot):
    bot = make_bot(connect=False)
    move(bot, "refund", "freeze_card")
    assert hold(bot, "greet") == ["greet"]
    assert hold(bot, "refund") == ["freeze_card"]
    assert hold(bot) == []


def edited(rows, chance):
    """As a branch, an editor or a half-finished save might leave them."""
    intents = sorted({row["intent"] for row in rows}) or ["greet"]
    one, other = chance.choice(intents), chance.choice([*intents, f"new{chance.randrange(3)}"])
    return chance.choice(
        [
            rows[: chance.randint(0, len(rows))],
            [row | {"intent": other} if row["intent"] == one else row for row in rows],
            [row | {"intent": other} if chance.random() < 0.3 else row for row in rows],
            [*rows, {"text": chance.choice(list(APPROVED)), "intent": other}],
            [*rows, {"text": "where do I park", "intent": "parking"}],
        ]
    )


def test_whatever_the_files_said_meanwhile_goes_when_they_change_back(make_bot):
    bot, chance = make_bot(connect=False), Random(0)
    db = bot.db
    examples.add_intent(db, "parking", "U1")
    approvals = [
        Decision("query", key_of(text), APPROVE, text, intent, read=intent != "greet")
        for text, intent in APPROVED.items()
    ]
    decisions.record(db, approvals, "U1")
    correct(db, key_of("hi"), "greet", MOVE, "refund", "U1")
    correct(db, key_of("freeze my card"), "freeze_card", REMOVE, None, "U1")
    for intent in examples.intents(db):
        answers.put(db, intent, f"About {intent}.", "U1")

    def state(rows):
        write_jsonl(bot.workspace.train, rows)
        data = read_training(bot.workspace).data
        for example in data.examples:
            assert example in training_data.with_key(db, key_of(example.text))
        recorded = db.rows("SELECT * FROM recorded_decisions")
        return data, recorded, answers.by_intent(db), examples.intents(db)

    before = state(example_rows())
    for _ in range(60):
        rows = example_rows()
        for _ in range(chance.randint(1, 4)):
            rows = edited(rows, chance) or example_rows()[:1]
            state(rows)
        assert state(example_rows()) == before


def test_a_rename_is_followed_across_a_half_saved_file_and_a_second_rename(make_bot):
    bot = make_bot(connect=False)
    approval = Decision("query", key_of(TEXT), APPROVE, TEXT, "freeze_card")
    decisions.record(bot.db, [approval], "U1")
    answers.put(bot.db, "freeze_card", "Call us.", "U1")
    for name in ("lock_card", "block_card"):
        write_jsonl(bot.workspace.train, example_rows()[:3])
        read_training(bot.workspace)
        renamed = {old.replace("freeze_card", name): texts for old, texts in EXAMPLES.items()}
        write_jsonl(bot.workspace.train, example_rows(renamed))
        assert read_training(bot.workspace).data.examples[-1].intent == name
        assert answers.by_intent(bot.db) == {name: "Call us."}
