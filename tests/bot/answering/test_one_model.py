"""The serving model decides what members are told, and the labeler of the review does not."""

import pytest

from bot.labeler import fitting
from bot.review.saving import decide
from bot.training import deploy
from bot.training.data import read_training
from bot.workspace import Workspace
from labeling.intents import Labeler
from storage.db import answers, decisions, messages, model_sources, models, spot_checks
from storage.db.decisions import APPROVE, NO_INTENT, REJECT, Decision
from storage.db.values import key_of
from tests.bot.curating import log
from tests.support import autolf, parse_jsonl

CLEAR, FOREIGN = "please refund my payment", "which planet has the most moons"
THINGS = ("order", "ticket", "fee", "bill", "rent", "deposit", "taxi", "lunch", "hotel", "parcel")
POOL = [f"{ask} {thing}" for thing in THINGS for ask in ("refund my", "money back for the")]


@pytest.fixture
def bot(make_bot, monkeypatch):
    bot = make_bot(connect=False, threshold=0.7)
    monkeypatch.chdir(bot.workspace.folder)
    return bot


def ask(bot, *texts):
    (queries := bot.workspace.folder.parent / "asked.txt").write_text("\n".join(texts))
    result = autolf("ask", queries)
    assert result.exit_code == 0, result.output
    return parse_jsonl(result.stdout)


def say(bot, texts, action, intent=None, suggested=None):
    log(bot, texts)
    made = [Decision("query", key_of(t), action, t, intent, suggested=suggested) for t in texts]
    decide(bot.db, made, "UMAINTAINER")


def serve_a_new_model(bot):
    """Whatever the gate would say."""
    examples = read_training(bot.workspace).data.examples
    model = bot.workspace.nlu.train(examples)
    new = [decision.id for decision in decisions.approvals(bot.db)]
    deploy.offer(bot.workspace, model, examples, "", new_decisions=new)
    deploy.record_serving(bot.workspace, model.id)
    return model


def test_ask_logs_nothing_and_supposes_answers_until_one_is_written(bot):
    clear, foreign = ask(bot, CLEAR, FOREIGN)
    assert clear | {"confidence": None} == {
        "text": CLEAR,
        "intent": "refund",
        "confidence": None,
        "reply": "answer",
        "choices": [],
        "answered": "refund",
    }
    assert foreign["reply"] == "none" and foreign["confidence"] < 0.5
    answers.put(bot.db, "freeze_card", "In the app.", "UMAINTAINER")
    assert ask(bot, CLEAR)[0]["reply"] == "none"
    assert messages.count(bot.db) == 0


@pytest.mark.parametrize("action", [NO_INTENT, REJECT])
def test_a_decision_on_a_text_holds_at_once_until_it_is_taken_back(bot, action):
    say(bot, [CLEAR], action, suggested="refund")
    assert ask(bot, CLEAR.upper())[0]["reply"] == "none"
    decisions.undo(bot.db, [decisions.last_id(bot.db)], "UMAINTAINER")
    assert ask(bot, CLEAR)[0]["answered"] == "refund"


def test_a_refit_changes_no_reply_and_a_rollback_restores_it_without_one(bot, monkeypatch):
    asked = "money back for the lunch today"
    before = ask(bot, asked)
    say(bot, POOL, APPROVE, "freeze_card")
    bot.run("label")
    assert fitting.current(bot.workspace).label([asked])[0].intent == "freeze_card"
    assert ask(bot, asked) == before and before[0]["intent"] == "refund"

    serve_a_new_model(bot)
    assert ask(bot, asked)[0]["intent"] == "freeze_card"
    for fit in ("fit", "refit"):
        monkeypatch.setattr(Labeler, fit, lambda *_, **__: 1 / 0)
    assert autolf("rollback").exit_code == 0
    assert ask(bot, asked) == before


def test_a_model_holds_no_text_and_is_mended_from_the_pool_that_it_had(bot):
    log(bot, POOL)
    bot.run("parse")
    model, before = serve_a_new_model(bot), ask(bot, CLEAR)
    stored = model.path.read_bytes()
    assert not [word for word in ("money", "lunch", "reimbursed") if word.encode() in stored]

    say(bot, [f"{text} please" for text in POOL], NO_INTENT)
    model.path.unlink()
    assert ask(bot, CLEAR)[0]["confidence"] == pytest.approx(before[0]["confidence"], abs=1e-4)


def test_erasing_a_pooled_text_reaches_every_model_that_learnt_from_it(bot):
    log(bot, POOL)
    bot.run("parse")
    first = bot.workspace.folder / models.latest(bot.db, "serving").path
    earlier, serving = serve_a_new_model(bot), serve_a_new_model(bot)
    sizes = first.stat().st_size, serving.path.stat().st_size
    bot.db.write("UPDATE messages SET logged_at = 0")
    bot.run("expire")
    assert not earlier.path.exists()
    assert first.stat().st_size == sizes[0] == serving.path.stat().st_size < sizes[1]
    assert autolf("rollback").exit_code == 0
    assert ask(bot, CLEAR)[0]["answered"] == "refund"


def test_a_grown_pool_is_worth_a_retraining_but_for_the_texts_kept_out(bot, monkeypatch):
    nlu = Workspace(bot.workspace.folder).nlu
    backlog = [f"{text} {when}" for text in POOL for when in ("now", "today", "soon")]
    assert not nlu.has_more_to_learn()
    log(bot, backlog)
    bot.run("parse")
    assert nlu.has_more_to_learn()
    monkeypatch.setattr(spot_checks, "kept_out", lambda _: {key_of(backlog[0])})
    model = serve_a_new_model(bot)
    pool = model_sources.unerased_texts(bot.db, model_sources.find(bot.db, model.id).pool)
    assert set(pool.values()) == set(backlog[1:])
    assert not nlu.has_more_to_learn()
