"""Changes of intents on their way into a Rasa project and out again. Training is replaced."""

import pytest

from bot import jobs
from bot.intents import changing
from bot.intents.changing import Plan
from bot.jobs import runner
from bot.training.data import read_training
from storage.db import examples, intent_changes, models, training_data
from storage.db.values import key_of
from tests.bot.curating import approve, intents_by_text, submit
from tests.bot.intents import steps
from tests.bot.nlu.rasa.conftest import project, server  # noqa: F401
from tests.bot.nlu.rasa.edits import changed_lines, replace_in
from tests.bot.nlu.rasa.test_jobs import start  # noqa: F401
from tests.bot.spot_checking import retrain
from tests.rasa import commit, git

# ruff: noqa: F811
ME = "UMAINTAINER"
FORGOTTEN = ["I forgot my password", "I lost my password"]
PLANS = [
    Plan("rename", "reset_password", "password"),
    Plan("merge", "printer_help", "reset_password"),
    Plan("delete", "reset_password"),
    Plan("split", "reset_password", "password", {"forgot": [*map(key_of, FORGOTTEN)]}),
]


@pytest.fixture
def bot(start, project):
    replace_in(project / "data/rules.yml", "action: utter_printer", "action: utter_password")
    bot = start()
    commit(project)
    return bot


def in_files(bot):
    return {e.text: e.intent for e in bot.workspace.nlu.read_project().examples}


def test_a_rename_changes_only_the_lines_with_the_name_and_only_with_a_deployment(bot, project):
    preview = steps.preview_rename(bot, "greet", "hello")
    assert "tests/test_stories.yml" in preview.text
    submit(bot, preview)
    approve(bot, {"good day": "hello"})
    assert changed_lines(project) == []
    assert retrain(bot).startswith("Deployed")
    removed = [line for line in changed_lines(project) if line[0] == "-"]
    added = [line for line in changed_lines(project) if line[0] == "+"]
    assert sorted(removed) == ["-greet", *["-intent: greet"] * 4, "-not_intent: greet"]
    renamed = [line.replace("-", "+").replace("greet", "hello") for line in removed]
    assert sorted(added) == sorted([*renamed, "+good day"])
    assert intent_changes.edits(bot.db) == []


@pytest.mark.parametrize("way_back", ["undo", "rollback"])
@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.kind)
def test_a_change_that_was_written_is_taken_out_again(bot, project, plan, way_back):
    before, intents = in_files(bot), examples.intents(bot.db)
    batches = changing.make(bot.db, plan, ME)
    after = intents_by_text(bot)
    assert retrain(bot).startswith("Deployed")
    assert in_files(bot) == intents_by_text(bot) == after != before
    assistant = bot.workspace.nlu.assistant()
    assert assistant.declared_intents == {*after.values(), "restart"}
    assert all(map(assistant.answers, after.values()))
    kept = "".join(p.read_text() for p in bot.workspace.state.glob("rasa/intent-edits/*"))
    assert bool(kept) == (plan.kind in ("merge", "delete"))
    assert "my password expired" not in kept
    commit(project)

    if way_back == "undo":
        changing.undo(bot.db, batches, ME)
        assert intents_by_text(bot) == before
        assert retrain(bot).startswith("Deployed")
        assert examples.intents(bot.db) == intents
    else:
        runner.run_now(bot.workspace, jobs.Rollback(models.latest(bot.db, "serving").id))
    assert in_files(bot) == intents_by_text(bot) == before
    assert git(project, "diff", "HEAD~", "--", "domain.yml", "data/rules.yml", "tests") == ""
    if plan.kind in ("rename", "merge"):
        assert git(project, "diff", "HEAD~") == ""


def test_once_a_proposed_rename_is_merged_the_old_name_is_the_files_to_give(bot, project):
    changing.make(bot.db, PLANS[0], ME)
    training = read_training(bot.workspace)
    training_data.note_proposed(bot.db, training.entries, training.data.examples)
    replace_in(project / "data/nlu.yml", "intent: reset_password", "intent: password")
    training = read_training(bot.workspace)
    training_data.note_written(bot.db, training.entries, training.files.examples)
    replace_in(project / "data/nlu.yml", "intent: greet", "intent: reset_password")
    assert intents_by_text(bot)["hello"] == "reset_password"


def test_an_unsafe_change_lists_the_places_and_offers_no_button(bot, project):
    (project / "actions").mkdir()
    (project / "actions/actions.py").write_text('import os\nif intent == "book_room":\n    pass\n')
    preview = steps.preview_rename(bot, "book_room", "rooms")
    assert "actions/actions.py, line 2: a custom action" in preview.text
    assert "submit" not in preview.data

    preview = steps.preview_merge(bot, "report_fault", "printer_help")
    assert "data/rules.yml, line 25: here the assistant treats report_fault unlike" in preview.text
    assert "submit" not in preview.data


def test_a_change_that_has_become_unsafe_stops_the_retraining(bot, project):
    changing.make(bot.db, PLANS[0], ME)
    (project / "actions.py").write_text("WANTED = 'reset_password'\n")
    commit(project)
    assert "actions.py, line 1" in retrain(bot)
    assert changed_lines(project) == []
