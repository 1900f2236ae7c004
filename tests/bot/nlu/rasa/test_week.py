"""A whole week on a real Rasa server, with the sandbox for Slack."""

import os
import re
import shutil
import subprocess
from random import Random

import pytest

from bot.nlu.rasa.models import read_archive
from bot.nlu.rasa.settings import TOKEN_VARIABLE
from bot.sandbox.simulation import answer_screen, is_review
from storage.db import messages
from storage.db.values import key_of
from storage.rasa import writer
from storage.rasa.reader import read_rasa
from tests.bot.nlu.rasa.edits import changed_lines
from tests.bot.review.test_screens_keep_work import fill_in, from_menu
from tests.rasa import TOKEN, commit, copy_office, git, move_domain_into_data, run_rasa
from tests.support import autolf

pytestmark = pytest.mark.rasa

SQLITE = "tracker_store: {type: SQL, dialect: sqlite, db: tracker.db}\n"


@pytest.fixture
def bot_for(make_bot, rasa_command, monkeypatch):
    def make(project, rasa, **settings):
        monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
        settings |= {"command": str(rasa_command), "server": rasa.url, "deploy": "swap"}
        settings |= {"tracker_store": "sqlite:///tracker.db"}
        bot = make_bot(project, threshold=0.7, rasa=settings)
        monkeypatch.chdir(bot.workspace.folder)
        return bot

    return make


def review(bot, intents, new_intent=None):
    """Read all that waits, answering from `intents`. Returns the text of the screens."""
    answers = {key_of(text): intent for text, intent in intents.items()}
    screen, shown = bot.open("/autolf review 100"), ""
    if new_intent:
        text = next(text for text, intent in intents.items() if intent == new_intent)
        screen = fill_in(bot, from_menu(bot, screen, text, "New intent…"), new_intent)
    while is_review(screen):
        shown += screen.text
        _, screen = answer_screen(bot.db, bot.maintainer, screen, answers)
    return shown


def test_a_week_on_a_real_server_with_the_domain_split_under_data(office_model, bot_for, tmp_path):
    in_slack = dict.fromkeys(
        ["the toner ran out", "we are out of toner", "toner is low"], "printer_help"
    )
    elsewhere = dict.fromkeys(["the toner is empty", "please replace the toner"], "printer_help")
    parking = dict.fromkeys(
        ["where can I park", "is the car park open", "parking permit"], "parking"
    )
    never_seen, fell_back = "the toner has run out", ["I did not understand that."]
    project = copy_office(tmp_path / "office", office_model)
    move_domain_into_data(project)
    (project / "endpoints.yml").write_text(SQLITE)

    with run_rasa(project) as rasa:
        first = rasa.model_id()
        bot = bot_for(project, rasa, gate_folds=1)
        autolf_has = bot.maintainer.wait_message

        bot.ask(*in_slack, *parking)
        for text in elsewhere:
            assert rasa.say(text) == fell_back
        bot.run("ingest")
        assert messages.count(bot.db) == 8
        assert rasa.say(never_seen) == fell_back

        review(bot, in_slack | elsewhere | parking, new_intent="parking")
        bot.workspace.nlu.add_answer("parking", "Park behind the building.")
        bot.maintainer.command("/autolf retrain")
        bot.work()

        report = autolf_has("Deployed.")
        assert "8 examples added" in report.text
        assert "Your Rasa server has loaded it." in report.text
        assert rasa.model_id() != first
        added = {f"+{text}" for text in in_slack | elsewhere | parking}
        assert set(changed_lines(project, "data/desk/nlu.yml")) == added | {
            "+intent: parking",
            "+examples: |",
        }
        assert "+parking" in changed_lines(project, "data/desk/domain.yml")
        assert git(project, "diff", "config.yml") == ""
        [deployed] = (project / "models").glob("autolf-*.tar.gz")
        assert {"greet", "report_fault", "parking"} <= read_archive(deployed).intents
        assert rasa.say(never_seen) == ["Switch the printer off and on."]
        assert rasa.say("where can I park") == ["Park behind the building."]
        assert rasa.say("hello") == ["Hello, this is the office desk."]

        report.press("Roll back")
        bot.work()
        assert "8 decisions" in autolf_has("Rolled back.").text
        assert rasa.model_id() == first
        assert rasa.say(never_seen) == fell_back
        assert not added & set(changed_lines(project))


def helpdesk_without_its_servers(shared, folder):
    """With no Duckling or custom action to call, fewer epochs, and a fifth of its examples gone."""
    project = shutil.copytree(shared / "data/rasa-projects/helpdesk-assistant", folder)
    subprocess.run(["chmod", "-R", "u+w", project], check=True)
    for file, pattern, replacement in [
        ("config.yml", r"  - name: Duckling.*?- email\n", ""),
        ("config.yml", r"epochs: 1\d0", "epochs: 50"),
        ("domain.yml", r"- (validate_\w+|action_ask_email)\n", ""),
    ]:
        text = (project / file).read_text()
        (project / file).write_text(re.sub(pattern, replacement, text, flags=re.DOTALL))
    (project / "endpoints.yml").write_text(SQLITE)
    (project / ".gitignore").write_text("models/\n.rasa/\n*.db\n")
    examples = [example for example in read_rasa(project).examples if example.intent != "inform"]
    traffic = Random(0).sample(examples, len(examples) // 5)
    writer.change(project, remove=traffic)
    return project, {example.text: example.intent for example in traffic}


@pytest.mark.skipif("RASA_LONG_WEEK" not in os.environ, reason="slow: set RASA_LONG_WEEK=1")
@pytest.mark.timeout(7200)
def test_a_week_of_helpdesk_assistant_with_diet(shared, rasa_command, bot_for, tmp_path):
    project, traffic = helpdesk_without_its_servers(shared, tmp_path / "helpdesk")
    subprocess.run([rasa_command, "train"], cwd=project, check=True, capture_output=True)
    git(project, "init")
    commit(project)
    free_text = ["my laptop shows a blue screen since Monday", "Blue screen on my laptop"]

    def fill_in_the_form(sender):
        assert rasa.say("I need to open an incident", sender) == ["What is your email address?"]
        rasa.say('/inform{"email": "ann@example.org"}', sender)
        for text in ["high", *free_text]:
            replies = rasa.say(text, sender)
        assert all(text in replies[0] for text in free_text)

    def fallbacks():
        predictions = bot.workspace.nlu.parse(list(traffic))
        return {text for text, p in zip(traffic, predictions, strict=True) if p.fallback}

    with run_rasa(project) as rasa:
        first = rasa.model_id()
        bot = bot_for(project, rasa, gate_folds=1)
        fill_in_the_form("ann")
        for number, text in enumerate(traffic):
            rasa.say(text, f"user-{number}")
        print(bot.run("ingest"))
        logged = dict(map(tuple, bot.db.rows("SELECT text, context FROM messages")))
        assert not logged.keys() & set(free_text)
        assert logged["high"] == "What is the priority of this issue?"
        fell_back = fallbacks()

        review(bot, traffic | {"high": "inform"})
        print(report := bot.run("retrain"))
        print(f"Of {len(traffic)}, {len(fell_back)} fell back before and {len(fallbacks())} after.")
        assert report.startswith("Deployed.")
        assert rasa.model_id() != first
        assert {line[0] for line in changed_lines(project, "data/nlu.yml")} == {"+"}
        assert len(fallbacks()) < len(fell_back)
        fill_in_the_form("bob")

        assert "Rolled back." in autolf("rollback").stdout
        assert rasa.model_id() == first
        assert git(project, "status", "--short") == ""
