"""What the gate does for a maintainer: the report, second looks, questions, overruling and CI."""

import json
import time
from random import Random

import pytest

from bot.answering import deciding
from bot.labeler import rules
from bot.training.retrain import LAST_VERDICT
from labeling.intents import WordRule
from storage.db import differences, erasing, messages, models, suspects
from storage.db.messages import Message
from tests.bot.training.test_retraining import OLD_FORMS, TOPICS, approve, honest, texts
from tests.running import example_rows
from tests.support import autolf, write_jsonl

BADGE = [
    f"{opening}my badge {verb} the door"
    for opening in ("", "hi, ", "today ", "again ", "why ")
    for verb in ("fails at", "won't open", "does not unlock", "is refused at")
]
TRUTH = dict(honest()) | dict.fromkeys(BADGE, "badge")


@pytest.fixture
def bot(make_bot, monkeypatch):
    bot = make_bot(texts(OLD_FORMS), threshold=0.7)
    monkeypatch.chdir(bot.workspace.folder)
    logged = (Message(f"test:{text}", "file", text, time.time(), "UASKER") for text in TRUTH)
    messages.log_all(bot.db, logged)
    bot.run("parse")
    return bot


def retrain(bot):
    """Returns the verdict, and whether another model serves now."""
    before = bot.workspace.nlu.serving()
    bot.run("retrain")
    return LAST_VERDICT.get(bot.db), bot.workspace.nlu.serving() != before


def write_examples(bot, by_intent):
    write_jsonl(bot.workspace.train, example_rows(by_intent))


def add_badge(bot):
    write_examples(bot, texts(OLD_FORMS) | {"badge": BADGE[:6]})


def approve_at_random(bot):
    random = Random(0)
    approve(bot, [(text, random.choice(list(TOPICS))) for text, _ in honest()[::2]])


def test_the_report_names_people_and_keeps_messages_behind_a_button(bot):
    bot.open("/autolf review").close()
    add_badge(bot)
    approve(bot, honest()[::5])
    assert retrain(bot) == ("deployed", True)
    report = bot.maintainer.wait_message("Deployed.")
    assert f"Approved by {bot.maintainer.name}." in report.text
    assert "1 new intent: “Badge”" in report.text
    assert "Next step: There is nothing to do." in report.text
    assert bot.maintainer.id not in report.text
    assert not [text for text in TRUTH if text in json.dumps(report.data)]

    report.press("See the messages that change")
    shown = bot.maintainer.wait_modal().text
    assert shown.count("The new model takes it for") == 3
    assert [text for text in BADGE[6:] if text in shown]


def test_a_stray_approval_waits_for_a_second_look_while_the_rest_go_live(bot):
    stray = "who handles the toner"
    approve(bot, [(stray, "payroll"), *honest()[1::5]])
    assert retrain(bot) == ("deployed", True)
    assert stray not in [e.text for e in models.examples_of(bot.db, bot.workspace.nlu.serving())]
    bot.run("audit")
    assert retrain(bot) == ("unchanged", False)

    bot.maintainer.wait_message("1 approval looks wrong").press("Take a second look")
    screen = bot.maintainer.wait_modal()
    assert screen.text.count(stray) == 1
    screen.press(screen.find_all("Keep")[0])
    bot.maintainer.wait_change(screen)
    assert retrain(bot) == ("deployed", True)
    assert stray in [e.text for e in models.examples_of(bot.db, bot.workspace.nlu.serving())]


def test_members_get_no_answer_from_an_approval_that_is_held_back(bot):
    stray = "who handles the toner"

    def reply():
        return deciding.decide(bot.workspace, [(stray, *bot.workspace.nlu.parse([stray]))])[0]

    approve(bot, [(stray, "payroll"), *honest()[1::5]])
    assert reply().guess.intent == "payroll"
    retrain(bot)
    assert (reply().ground, reply().said.intent) == ("model", "printer")

    bot.maintainer.wait_message("1 approval looks wrong").press("Take a second look")
    screen = bot.maintainer.wait_modal()
    screen.press(screen.find_all("Keep")[0])
    bot.maintainer.wait_change(screen)
    assert reply().guess.intent == "payroll"


def test_one_intents_messages_approved_as_another_never_reach_members(bot):
    approve(bot, [(text, name.replace("printer", "vpn")) for text, name in honest()[::2]])
    retrain(bot)
    assert len(suspects.held_back(bot.db)) == 13
    unread = [text for text, name in honest()[1::2] if name == "printer"]
    assert {said.intent for said in bot.workspace.nlu.parse(unread)} == {"printer"}


@pytest.fixture
def questions(bot):
    add_badge(bot)
    approve_at_random(bot)
    assert retrain(bot) == ("asked", False)
    bot.maintainer.wait_message("approvals look wrong").press("Check 12 messages")
    return bot.maintainer.wait_modal()


def answer_all(bot, screen, choice):
    asked = differences.questions(bot.db, models.latest(bot.db, "offered").id)
    for question in asked:
        own = [e for e in screen.elements if json.loads(e.data["value"])[1] == question.id]
        labelled = [e for e in own if e.label == choice(question)]
        screen.press(labelled[0] if labelled else own[-1])
        bot.maintainer.wait_change(screen)
        screen = bot.maintainer.wait_modal()
    screen.submit()
    bot.maintainer.wait_change(screen)
    bot.work()


def test_a_few_answers_deploy_a_doubted_model_with_no_new_training(bot, questions):
    assert "✓" not in questions.text
    assert not [element for element in questions.elements if element.data.get("style")]
    questions.submit()
    bot.maintainer.wait_change(questions)
    screen = bot.maintainer.wait_modal()
    assert "12 messages have no answer" in screen.text
    offered = models.latest(bot.db, "offered").id
    answer_all(bot, screen, lambda question: TRUTH[question.text])
    assert bot.workspace.nlu.serving() == offered


def test_answers_against_it_keep_the_old_model_until_a_maintainer_overrules(bot, questions):
    first = bot.workspace.nlu.serving()
    answer_all(bot, questions, lambda question: question.before)
    assert bot.workspace.nlu.serving() == first
    bot.maintainer.modal.close()
    bot.maintainer.wait_message("did not do better").press("Deploy it anyway")
    bot.work()
    assert bot.workspace.nlu.serving() != first


def test_retraining_again_does_not_slip_past_the_gate_and_erasing_takes_the_questions(
    bot, questions
):
    assert retrain(bot) == ("asked", False)
    erasing.purge_user(bot.db, "UASKER")
    assert bot.db.value("SELECT count(*) FROM differences") == 0


def test_a_file_cut_short_is_caught_by_the_gate_and_by_ci_and_can_be_overruled(bot):
    assert autolf("check").exit_code == 0
    write_jsonl(bot.workspace.train, example_rows(texts(OLD_FORMS))[:40])
    history = models.history(bot.db)
    checked = autolf("check")
    assert (checked.exit_code, models.history(bot.db)) == (1, history)
    assert "Fault: The training data has no example left of parking." in checked.stdout

    assert retrain(bot) == ("asked", False)
    bot.maintainer.wait_message("Restore the training files")
    assert autolf("deploy").stdout.startswith("Deployed.")


def test_check_blames_the_files_for_nothing_else_that_a_retraining_would_learn(bot):
    for text in (text for text, intent in honest() if intent == "vpn"):
        rules.write(bot.db, WordRule.of("parking", text), bot.maintainer.id)
    assert autolf("check").exit_code == 0
    assert retrain(bot) == ("asked", False)


def test_the_projects_test_file_refuses_a_model_and_the_command_still_deploys_it(
    make_bot, tmp_path, monkeypatch
):
    tests = write_jsonl(tmp_path / "test.jsonl", example_rows({"vpn": BADGE[6:]}))
    bot = make_bot(texts(OLD_FORMS) | {"vpn": ["vpn is down", *BADGE[:2]]}, test=str(tests))
    monkeypatch.chdir(bot.workspace.folder)
    write_examples(bot, texts(OLD_FORMS) | {"badge": BADGE[:6]})
    assert retrain(bot) == ("refused", False)
    refusal = bot.maintainer.wait_message("of 14 test examples right")
    assert refusal.find("Deploy it anyway")
    assert autolf("deploy").stdout.startswith("Deployed.")


def test_a_renamed_intent_is_no_disagreement(bot):
    write_examples(bot, {name.replace("vpn", "remote"): t for name, t in texts(OLD_FORMS).items()})
    assert retrain(bot) == ("deployed", True)
    assert "new intent" not in bot.maintainer.wait_message("Deployed.").text


def test_check_holds_the_data_to_a_least_accuracy(bot, tmp_path):
    rows = [{"text": text, "intent": intent} for text, intent in TRUTH.items()]
    tests = write_jsonl(tmp_path / "test.jsonl", rows)
    assert autolf("check", "--test", tests, "--min-accuracy", 0.7).exit_code == 0
    failed = autolf("check", "--test", tests, "--min-accuracy", 0.9)
    assert failed.exit_code == 1
    assert "is below 90.0%" in failed.stdout
    assert "lacks the tested intents badge" in failed.stdout
    assert "four fifths" in autolf("check", "--min-accuracy", 0.5).stdout
    bot.workspace.train.write_text('{"text": "half sav')
    assert autolf("check").exit_code == 1
