import json
from random import Random

import pytest

from bot import jobs
from bot.curation.correcting import correct
from bot.jobs import runner
from bot.review.saving import decide
from bot.slack import outbox
from bot.training.data import read_training
from storage.db import answers, decisions, models, suggestions
from storage.db.decisions import APPROVE, KEEP, MOVE, REMOVE, Decision
from storage.db.values import key_of
from tests.running import EXAMPLES, example_rows
from tests.support import autolf, write_jsonl

TOPICS = {
    "printer": ["printer", "toner", "paper tray", "scanner", "print queue"],
    "vpn": ["vpn", "remote tunnel", "vpn client", "vpn certificate", "remote access"],
    "payroll": ["payslip", "salary", "tax form", "bonus", "wage statement"],
    "parking": ["parking spot", "garage gate", "parking permit", "car park", "charging bay"],
}
OLD_FORMS = ["my {} is wrong", "help with the {}", "question about my {}"]
NEW_FORMS = ["who handles the {}", "the {} again", "{} trouble", "need to ask about {}", "{} ?!"]


def texts(forms):
    return {name: [f.format(w) for f in forms for w in words] for name, words in TOPICS.items()}


def approve(bot, labelled, read=True):
    wanted = [Decision("query", key_of(t), APPROVE, t, name, read=read) for t, name in labelled]
    return decide(bot.db, wanted, bot.maintainer.id)


def honest():
    return [(text, name) for name, some in texts(NEW_FORMS).items() for text in some]


@pytest.fixture
def bot(make_bot):
    return make_bot(texts(OLD_FORMS))


def test_honest_approvals_are_deployed_and_reported(bot):
    first = bot.workspace.nlu.serving()
    approve(bot, honest())
    bot.maintainer.command("/autolf retrain")
    bot.work()
    report = bot.maintainer.wait_message("Deployed.")
    assert "100 examples added" in report.text
    assert bot.workspace.nlu.serving() != first
    assert "have not changed" in bot.run("retrain")


@pytest.mark.parametrize("poison", ["random", "rotated"])
def test_poisoned_approvals_are_held_back_and_nothing_is_deployed(bot, poison):
    names, rng = list(TOPICS), Random(0)
    relabel = {
        "random": lambda name: rng.choice(names),
        "rotated": lambda name: names[names.index(name) - 1],
    }[poison]
    first = bot.workspace.nlu.serving()
    approve(bot, [(text, relabel(name)) for text, name in honest()])
    assert "held back for a second look" in bot.run("retrain")
    assert bot.workspace.nlu.serving() == first
    assert bot.maintainer.wait_message("approvals look wrong").find("Take a second look")


def test_a_moved_example_is_reported_as_changed(bot):
    rows = example_rows(texts(OLD_FORMS))
    write_jsonl(bot.workspace.train, [rows[0] | {"intent": "vpn"}, *rows[1:]])
    assert "0 examples added, 0 removed, 1 changed." in bot.run("retrain")


def test_a_model_that_was_asked_about_is_deployed_by_one_press_only(make_bot):
    bot = make_bot(EXAMPLES)
    first = bot.workspace.nlu.serving()
    write_jsonl(bot.workspace.train, example_rows()[:10])
    bot.run("retrain")
    assert bot.workspace.nlu.serving() == first
    question = bot.maintainer.wait_message("not deployed")
    question.press("Deploy it")
    bot.work()
    assert bot.workspace.nlu.serving() != first
    question.press("Deploy it")
    bot.maintainer.wait_message("out of date")


def test_an_offered_model_is_not_deployed_once_its_approvals_are_taken_back(make_bot):
    bot = make_bot(EXAMPLES)
    first = bot.workspace.nlu.serving()
    write_jsonl(bot.workspace.train, example_rows()[:10])
    [approval] = approve(bot, [("hello friend", "greet")])
    bot.run("retrain")
    decisions.undo(bot.db, [approval.id], bot.maintainer.id)
    assert "taken back" in bot.run("deploy", model=models.latest(bot.db, "offered").id)
    assert bot.workspace.nlu.serving() == first


def test_rollback_restores_the_model_and_holds_its_approvals_until_released(bot, monkeypatch):
    monkeypatch.chdir(bot.workspace.folder)
    assert "no earlier model" in autolf("rollback").stderr
    first = bot.workspace.nlu.serving()
    approve(bot, honest())
    bot.run("retrain")

    assert "Rolled back." in autolf("rollback").stdout
    status = json.loads(autolf("status", "--json").stdout)
    assert (status["model"], status["held_back"]) == (first, 100)
    assert "have not changed" in bot.run("retrain")

    bot.maintainer.wait_message("are held back").press("Release them")
    assert "100 examples added" in bot.run("retrain")


def test_what_the_new_model_understands_stops_waiting(make_bot):
    bot = make_bot(texts(OLD_FORMS), threshold=0.8)
    bot.ask("my badge is not opening the door")
    assert suggestions.count_waiting(bot.db) == 1
    badge = [f"my badge {end} the door" for end in ("fails at", "won't open", "does not open")]
    badge += ["badge not opening the door", "my badge is not opening doors", "door ignores badge"]
    write_jsonl(bot.workspace.train, example_rows(texts(OLD_FORMS) | {"badge": badge}))
    bot.run("retrain")
    prediction = bot.db.row("SELECT * FROM predictions ORDER BY id DESC")
    assert (prediction["intent"], prediction["model"]) == ("badge", bot.workspace.nlu.serving())


def test_approvals_follow_a_renamed_intent_and_wait_when_it_is_gone(bot):
    def intent_of_approval():
        data = read_training(bot.workspace).data
        return {e.text: e.intent for e in data.examples}.get("who handles the toner")

    approve(bot, [("who handles the toner", "printer")])
    renamed = {name.replace("printer", "printing"): t for name, t in texts(OLD_FORMS).items()}
    write_jsonl(bot.workspace.train, example_rows(renamed))
    assert intent_of_approval() == "printing"

    del renamed["printing"]
    write_jsonl(bot.workspace.train, example_rows(renamed))
    assert intent_of_approval() is None
    assert "no example left of printer" in bot.run("retrain")


def test_a_copy_of_an_approval_that_comes_and_goes_in_the_files_leaves_it_as_it_was(bot):
    [approval] = approve(bot, [("who handles the toner", "printer")], read=False)
    before, rows = read_training(bot.workspace).data, example_rows(texts(OLD_FORMS))
    write_jsonl(bot.workspace.train, [*rows, {"text": approval.text, "intent": "vpn"}])
    assert read_training(bot.workspace).data.examples[-1].intent == "vpn"
    write_jsonl(bot.workspace.train, rows)
    assert read_training(bot.workspace).data == before
    assert decisions.approvals(bot.db) == [approval]


@pytest.fixture
def answering(make_bot):
    bot = make_bot(texts(OLD_FORMS), threshold=0.3)
    for intent in TOPICS:
        answers.put(bot.db, intent, f"About {intent}.", bot.maintainer.id)
    return bot


def reply_to(bot, text):
    """Only the job that replies runs, so the labeler is as the last refit left it."""
    member = bot.slack.member
    member.say(member.dm, text)
    runner.run_now(bot.workspace, jobs.Parse())
    outbox.deliver(bot.workspace, bot.client)
    return bot.slack.calls[-1].arguments["text"]


@pytest.mark.parametrize("slip", ["approval", "move", "removal"])
def test_after_a_rollback_members_get_the_earlier_reply(answering, slip):
    bot, text = answering, "help with my printer" if slip == "approval" else "help with the printer"
    bot.run("label")
    assert reply_to(bot, text) == "About printer."
    if slip == "approval":
        approve(bot, [(text, "payroll")])
        correct(bot.db, key_of(text), "payroll", KEEP, "payroll", bot.maintainer.id)
    else:
        action, intent = (MOVE, "payroll") if slip == "move" else (REMOVE, None)
        correct(bot.db, key_of(text), "printer", action, intent, bot.maintainer.id)
    assert bot.run("retrain").startswith("Deployed.")
    assert slip == "removal" or reply_to(bot, text) == "About payroll."

    bot.maintainer.command("/autolf rollback")
    bot.maintainer.wait_message("holds back 1 decision").press("Roll back")
    bot.work()
    assert reply_to(bot, text) == "About printer."
    assert "have not changed" in bot.run("retrain")


def test_a_rollback_does_not_wait_for_a_retraining_whose_model_is_then_left(bot, monkeypatch):
    monkeypatch.chdir(bot.workspace.folder)
    first = bot.workspace.nlu.serving()
    approve(bot, honest()[::2])
    bot.run("retrain")
    approve(bot, honest()[1::2])
    train = bot.workspace.nlu.train

    def roll_back_meanwhile(examples):
        assert "Rolled back." in autolf("rollback").stdout
        assert bot.workspace.nlu.serving() == first
        return train(examples)

    monkeypatch.setattr(bot.workspace.nlu, "train", roll_back_meanwhile)
    assert "rolled back meanwhile" in bot.run("retrain")
    assert (bot.workspace.nlu.serving(), decisions.count_held(bot.db)) == (first, 50)


def test_a_broken_training_file_does_not_stop_a_rollback(bot, monkeypatch):
    monkeypatch.chdir(bot.workspace.folder)
    first = bot.workspace.nlu.serving()
    approve(bot, honest())
    bot.run("retrain")
    bot.workspace.train.write_text('{"text": "half sav')
    assert "Rolled back." in autolf("rollback").stdout
    assert bot.workspace.nlu.serving() == first
