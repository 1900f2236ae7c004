"""`autolf report` and `/autolf report`."""

import json
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from bot.insight.chart import share_of_week
from bot.sandbox.simulation import after, shown_texts
from storage.db import review_queue, spot_checks
from tests.bot.spot_checking import TRUTH, busy_bot, checked_bot, log, retrain, review
from tests.bot.training.test_retraining import OLD_FORMS, TOPICS, texts
from tests.support import autolf

MARKUP = "<script>alert(1)</script> & "


def report(*options):
    result = autolf("report", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout) if "--json" in options else result.stdout


def true_accuracy(bot):
    labelled = {text: intent for text, intent in TRUTH.items() if intent}
    guesses = bot.workspace.nlu.parse(list(labelled))
    return sum(p.intent == i for p, i in zip(guesses, labelled.values(), strict=True)) / len(
        labelled
    )


def test_without_checks_there_is_no_figure_and_it_says_how_many_would_do(make_bot, monkeypatch):
    monkeypatch.chdir(make_bot(None, connect=False).workspace.folder)
    found = report("--json")
    assert (found["checked"], found["confusions"]) == (0, [])
    assert found["accuracy"] is found["accuracy_low"] is found["accuracy_high"] is None
    text = report()
    assert f"About {found['checks_needed']} more spot checks" in text
    assert "None wait now, so the rest must come from new messages" in text
    assert "such a range" not in text and "No spot check has found" not in text
    report("-o", "report.html")
    assert "too early to say" in Path("report.html").read_text()


def test_the_figure_follows_the_serving_model_through_a_deployment_and_back(make_bot, monkeypatch):
    bot = checked_bot(make_bot)
    monkeypatch.chdir(bot.workspace.folder)
    before = report("--json")
    assert before["checked"] == 14
    assert before["accuracy_low"] <= true_accuracy(bot) <= before["accuracy_high"]
    placed = [p.intent for p in bot.workspace.nlu.parse(list(TRUTH)) if not p.fallback]
    assert {each["intent"]: each["messages"] for each in before["intents"]} == Counter(placed)

    retrain(bot)
    assert "has yet to try" in bot.open("/autolf report").text
    now = report("--json")
    assert (now["model"], now["checked"]) == (bot.workspace.nlu.serving(), 14)
    assert now["model"] != before["model"]
    assert now["accuracy_low"] <= true_accuracy(bot) <= now["accuracy_high"]
    assert now["weeks"][-1]["deployed"] == [before["model"], now["model"]]
    assert now["weeks"][-1]["accuracy"] == before["accuracy"]

    bot.run("rollback", model=now["model"])
    assert report("--json")["accuracy"] == before["accuracy"]
    text = report()
    assert "new model, rolled back" in text and "the answers of both models" in text


def test_a_model_deployed_just_now_is_plotted_after_the_weeks_messages():
    monday, noon = date(2024, 1, 1), datetime(2024, 1, 1, 12, tzinfo=UTC)
    assert share_of_week(monday, noon.timestamp(), noon) == 1
    assert share_of_week(monday, noon.timestamp(), noon + timedelta(weeks=3)) == 1 / 14


def test_a_review_whose_approvals_look_wrong_gives_no_figure(make_bot, monkeypatch):
    bot = make_bot(texts(OLD_FORMS))
    monkeypatch.chdir(bot.workspace.folder)
    log(bot, TRUTH)
    bot.db.write("DELETE FROM groups")
    random = Random(0)
    review(bot, 70, {text: random.choice(list(TOPICS)) for text in TRUTH})
    assert report("--json")["accuracy_high"] < true_accuracy(bot)

    bot.run("retrain")
    found = report("--json")
    assert found["checked"] == 14
    assert found["accuracy"] is found["accuracy_high"] is found["weeks"][-1]["accuracy"] is None
    assert "may have the wrong intent" in found["next"][0]
    assert not any("Teach the bot" in step for step in found["next"])
    assert "14 spot checks from the same reviews may be wrong" in bot.open("/autolf report").text


def test_each_week_has_the_figure_of_its_own_messages(make_bot, monkeypatch):
    bot = busy_bot(make_bot, [])
    monkeypatch.chdir(bot.workspace.folder)
    earlier = {f"{text} please": "parking" for text in TRUTH}
    for truth, days_ago in ((earlier, 14), (TRUTH, 0)):
        log(bot, truth, days_ago=days_ago)
        bot.db.write("DELETE FROM groups")
        review(bot, 70, earlier | TRUTH)
    first, empty, last = report("--json")["weeks"]
    assert (first["checked"], empty["messages"], last["checked"]) == (14, 0, 14)
    assert first["accuracy"] < 0.5 < last["accuracy"]


@pytest.fixture
def confused(make_bot, monkeypatch):
    """The maintainer says that all about the VPN is about the printer."""
    truth = {MARKUP + text: name and name.replace("vpn", "printer") for text, name in TRUTH.items()}
    bot = busy_bot(make_bot, truth)
    review(bot, 70, truth)
    log(bot, ["is the vpn down", "vpn or printer", "where is my salary"])
    monkeypatch.chdir(bot.workspace.folder)
    return bot


def test_a_confusion_has_its_examples_and_a_press_reviews_its_two_intents(confused):
    answered = dict(spot_checks.answered(confused.db))
    top = report("--json")["confusions"][0]
    assert (top["intent"], top["mistaken_for"]) == ("printer", "vpn")
    assert {answered[text] for text in top["examples"]} == {"printer"}

    screen = confused.open("/autolf report")
    assert top["examples"][0] in screen.text
    screen.press(next(e for e in screen.elements if e.action_id == "review_confusion"))
    shown = review_queue.suggestions(
        confused.db, [*shown_texts(after(confused.maintainer, screen))]
    )
    assert "vpn or printer" in {suggestion.text for suggestion in shown.values()}
    assert {suggestion.intent for suggestion in shown.values()} <= {"printer", "vpn"}

    report("-o", "plain.html")
    report("-o", "quoting.html", "--with-text")
    plain, quoting = Path("plain.html").read_text(), Path("quoting.html").read_text()
    assert "“Printer” was taken for “Vpn”" in plain and "data:image/png" in plain
    assert "alert" not in plain and "http" not in plain.partition("base64")[0]
    assert "&lt;script&gt;alert(1)" in quoting and "<script" not in quoting


def test_the_file_must_be_html(tmp_path):
    result = autolf("report", "-o", tmp_path / "autolf.db")
    assert result.exit_code == 1 and "must end in .html" in result.stderr
