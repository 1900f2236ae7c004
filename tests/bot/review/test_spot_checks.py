"""Messages drawn at random, answered blind, and kept out of the model that they grade."""

import json
import time
from collections import Counter
from datetime import date
from random import Random

import pytest

from bot.review.batches import Sitting, next_batch
from bot.review.undoing import affected_by, put_back, take_back
from bot.sandbox.simulation import after, choose, save
from storage.db import (
    Database,
    decisions,
    erasing,
    groups,
    history,
    messages,
    model_sources,
    models,
    review_batches,
    spot_checks,
    traffic,
)
from storage.db.groups import GroupText
from storage.db.history import Scope
from storage.db.messages import Message
from tests.bot.spot_checking import EXAMPLES, TRUTH, busy_bot, checked_bot, log, retrain, review
from tests.running import example_rows
from tests.support import write_jsonl


def checks_on(bot, screen):
    batch = review_batches.find(bot.db, int(screen.data["private_metadata"]), bot.maintainer.id)
    return [item for item in batch.items if item.is_spot_check]


def learnt(bot):
    return {e.text for e in models.examples_of(bot.db, bot.workspace.nlu.serving())}


def test_a_check_shows_no_guess_and_counts_only_while_its_answer_stands(make_bot):
    bot = busy_bot(make_bot)
    screen = bot.open("/autolf review 10")
    first, second = checks_on(bot, screen)
    blocks = screen.data["blocks"]
    start, end, *_ = (n for n, block in enumerate(blocks) if block["type"] == "header")
    shown = json.dumps(blocks[start:end], ensure_ascii=False)
    assert not any(
        word in shown for word in ("✓", "primary", "suggests", "guessed", "example", "%")
    )
    for block in (block for block in blocks[start:end] if block["type"] == "actions"):
        labels = [
            e["text"]["text"]
            for e in block["elements"]
            if e["action_id"].startswith("review_choose")
        ]
        assert labels == [*sorted(EXAMPLES), "Fits no intent"]

    screen = bot.open("/autolf review 10")
    assert checks_on(bot, screen) == [first, second]
    done = save(bot.maintainer, choose(bot.maintainer, screen, first.text_id, "vpn"))
    assert "1 left unanswered" in done.text
    assert spot_checks.answered(bot.db) == [(first.text, "vpn")]
    assert not decisions.is_decided(bot.db, "query", second.key)

    done.press("Undo")
    after(bot.maintainer, done)
    assert spot_checks.answered(bot.db) == []
    again = checks_on(bot, bot.open("/autolf review 10"))[0]
    assert (again.text, again.intent, again.suggested) == (first.text, "vpn", None)


def test_checks_never_pass_one_read_in_five_and_make_up_for_a_sample(make_bot):
    bot = busy_bot(make_bot)
    some = bot.db.rows("SELECT id, text FROM texts LIMIT 20")
    groups.open_group(bot.db, (GroupText(t["id"], True, t["text"], "vpn", 0.99) for t in some))
    reads = checks = 0
    for size in (10, 10, 3, 10, 1, 6, 10):
        read = review(bot, size)
        reads, checks = reads + len(read), checks + sum(item.is_spot_check for item in read)
        assert checks <= reads / 5
    assert (reads, checks) == (50, 10)


def test_every_message_of_the_latest_week_is_as_likely_to_be_drawn(tmp_path):
    db, now = Database(tmp_path / "autolf.db"), time.time()
    said = [("often", now)] * 20 + [(f"once {n}", now - n) for n in range(20)]
    said += [("old", now - 8 * 86_400)] * 20
    messages.log_all(db, (Message(str(n), "file", *each) for n, each in enumerate(said)))
    db.write("UPDATE messages SET model = 'm'")
    drawn, random = Counter(), Random(0)
    with db.transaction():
        for _ in range(600):
            spot_checks.draw(db, 1, random)
            drawn.update(text.text for text in spot_checks.unanswered(db))
            db.write("DELETE FROM spot_draws")
    assert drawn.keys() == {text for text, _ in said} - {"old"}
    assert drawn["often"] / 600 == pytest.approx(0.5, abs=0.06)


def test_small_talk_without_an_intent_is_neither_drawn_nor_in_the_traffic_behind_the_figure(
    make_bot,
):
    bot = make_bot(EXAMPLES | {"thank": ["thank you"]}, connect=False)
    truth = dict(list(TRUTH.items())[::5]) | {"thanks!": "thank"}
    log(bot, [*truth, *["hello", "ok", "thanks!"] * 30])
    bot.db.write("DELETE FROM groups")
    read = review(bot, 20, truth | {"hello": None, "ok": None})
    checks = {item.text for item in read if item.is_spot_check}
    assert "thanks!" in checks and checks <= truth.keys()
    [bands] = traffic.confidences(bot.db, date.min).values()
    assert sum(bands.values()) == len(truth) + 30


def test_an_example_is_asked_once_counts_as_often_as_it_is_drawn_and_trains_nothing(make_bot):
    example = EXAMPLES["vpn"][0]
    bot = busy_bot(make_bot, [*TRUTH, *[example] * len(TRUTH)])
    read = review(bot, 80, TRUTH | {example: "payroll"})
    assert [item.text for item in read].count(example) == 1
    answered = spot_checks.answered(bot.db)
    assert 0.3 < answered.count((example, "payroll")) / len(answered) < 0.7
    assert example not in {decision.text for decision in decisions.approvals(bot.db)}
    [answer] = [d for d in decisions.of_kind(bot.db, "check") if d.text == example]
    assert "spot-checked" in bot.open("/autolf history").text

    batch = take_back(bot.db, affected_by(bot.db, [answer.id]), bot.maintainer.id)
    assert example not in dict(spot_checks.answered(bot.db))
    put_back(bot.db, batch, bot.maintainer.id)
    assert spot_checks.answered(bot.db) == answered

    erasing.purge_user(bot.db, "UASKER")
    for table in ("decisions", "spot_draws", "spot_answers"):
        assert bot.db.value(f"SELECT count(*) FROM {table}") == 0


def test_checks_train_the_model_after_next_and_grade_only_those_that_never_saw_them(make_bot):
    bot = checked_bot(make_bot)
    first, checked = bot.workspace.nlu.serving(), dict(spot_checks.answered(bot.db))
    retrain(bot)
    bot.work()
    second = bot.workspace.nlu.serving()
    assert second != first
    assert learnt(bot) & TRUTH.keys() and not learnt(bot) & checked.keys()
    sources = model_sources.find(bot.db, second)
    seen = {d.text for d in decisions.of_kind(bot.db, "query") if d.id in sources.decisions}
    seen |= set(model_sources.unerased_texts(bot.db, sources.pool).values())
    assert seen and not seen & checked.keys()
    assert all(check.grades and check.is_parsed for check in spot_checks.checks(bot.db, second))
    assert "Nothing to retrain on" in bot.run("retrain")

    bot.db.write("UPDATE spot_draws SET kept_out_at = kept_out_at - 7 * 86400")
    retrain(bot)
    bot.work()
    third = bot.workspace.nlu.serving()
    assert learnt(bot) >= {text for text, intent in checked.items() if intent}
    approvals = [a for a in decisions.approvals(bot.db) if a.text in checked]
    assert {(a.maintainer, a.read) for a in approvals} == {(bot.maintainer.id, True)}
    assert not any(check.grades for check in spot_checks.checks(bot.db, third))
    assert spot_checks.answered(bot.db) == []

    bot.run("rollback", model=third)
    assert bot.workspace.nlu.serving() == second
    assert {c.text for c in spot_checks.checks(bot.db, second) if c.grades} == checked.keys()


def test_a_renamed_intent_is_renamed_in_the_answers_and_the_guesses(make_bot):
    bot = checked_bot(make_bot)
    model = bot.workspace.nlu.serving()
    before = [(c.intent, c.guess, c.that_models_guess) for c in spot_checks.checks(bot.db, model)]
    renamed = {f"new_{name}": some for name, some in EXAMPLES.items()}
    write_jsonl(bot.workspace.train, example_rows(renamed))
    bot.run("label")
    assert [
        (c.intent, c.guess, c.that_models_guess) for c in spot_checks.checks(bot.db, model)
    ] == [tuple(name and f"new_{name}" for name in names) for names in before]


def test_a_check_goes_with_its_message_even_where_the_approval_stays(make_bot):
    bot = checked_bot(make_bot)
    log(bot, TRUTH, user="UOTHER", days_ago=30)
    assert spot_checks.answered(bot.db)
    erasing.purge_user(bot.db, "UASKER")
    assert history.standing(bot.db, Scope())
    assert spot_checks.answered(bot.db) == []


def test_two_maintainers_get_different_checks(make_bot):
    bot = busy_bot(make_bot)
    batches = [next_batch(bot.workspace, who, Sitting(10)) for who in ("UONE", "UTWO")]
    checks = [{item.text for item in batch.items if item.is_spot_check} for batch in batches]
    assert all(checks) and not checks[0] & checks[1]


def test_checks_thin_out_once_there_are_enough_and_resume_after_a_retraining(make_bot, monkeypatch):
    monkeypatch.setattr("bot.review.spot_checking._ENOUGH", 4)
    bot = busy_bot(make_bot, [text for text, intent in TRUTH.items() if intent])

    def checks_among(reads):
        return sum(item.is_spot_check for item in review(bot, reads))

    assert (checks_among(20), checks_among(30)) == (4, 1)
    spot_checks.begin_retraining(bot.db)
    assert checks_among(10) == 3  # two, and one that was owed
