"""The jobs around a Rasa project. Training is replaced, as the week on a real server covers it."""

from itertools import count

import pytest

from bot.curation.correcting import correct
from bot.nlu.rasa.scratch import ScratchCopy
from bot.nlu.rasa.server import RasaServer
from bot.nlu.rasa.settings import TOKEN_VARIABLE, RasaSettings
from bot.review.saving import decide
from bot.training.data import read_training
from labeling.examples import Example
from storage.db import decisions, examples, models, predictions
from storage.db.decisions import APPROVE, MOVE, REMOVE, Decision
from storage.db.values import key_of
from storage.rasa import writer
from tests.bot.nlu.rasa.edits import PARKING, ROOM, TONER, changed_lines, faults, replace_in
from tests.bot.nlu.rasa.stand_in import model_file
from tests.rasa import TOKEN, commit, git
from tests.support import autolf


@pytest.fixture
def start(make_bot, project, server, monkeypatch):
    ids = (f"model-{number}" for number in count(1))
    monkeypatch.setattr(ScratchCopy, "train", lambda s: model_file(s.copy / "m", next(ids)).path)
    monkeypatch.setattr(ScratchCopy, "serve", lambda _: RasaServer(server.url, TOKEN))
    monkeypatch.setattr("bot.nlu.rasa.checks.passed_stories", lambda *_: frozenset())
    monkeypatch.setattr("bot.nlu.rasa.checks.smoke_test", lambda *_: None)
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    model_file(project / "models/theirs.tar.gz", "old")

    def start(deploy="swap", in_memory=False):
        if not in_memory:
            (project / "endpoints.yml").write_text("tracker_store: {type: redis}\n")
        rasa = {"server": server.url, "deploy": deploy, "deploy_minutes": 0.001}
        bot = make_bot(project, rasa=rasa)
        monkeypatch.chdir(bot.workspace.folder)
        return bot

    return start


def approve(bot, *some):
    wanted = [Decision("query", key_of(e.text), APPROVE, e.text, e.intent) for e in some]
    return decide(bot.db, wanted, bot.maintainer.id)


def intents_of(bot, text):
    return [e.intent for e in bot.workspace.nlu.read_project().examples if e.text == text]


def press(bot, message, button):
    bot.maintainer.wait_message(message).press(button)
    bot.work()


def test_messages_wait_while_the_server_is_busy_and_are_parsed_once(start, server):
    bot = start()
    server.blocked_until = float("inf")
    sent = bot.slack.member.say(bot.slack.member.dm, "hello?")
    assert sent.acked
    assert "answered 504" in autolf("run", "label").stderr
    assert predictions.count_unparsed(bot.db) == 1
    server.blocked_until = 0
    bot.run("parse")
    assert bot.db.column("SELECT intent FROM queries") == ["greet"]


def test_a_payload_from_slack_is_never_logged(start):
    bot = start()
    bot.ask('/book_room{"size": 4}')
    assert bot.db.column("SELECT text FROM texts") == []


def test_undoing_an_approval_removes_its_line_in_the_second_week(start, project, server):
    bot = start()
    [room] = approve(bot, ROOM)
    assert bot.run("retrain").startswith("Deployed.")
    decisions.undo(bot.db, [room.id], bot.maintainer.id)
    approve(bot, TONER)
    assert "1 example added, 1 removed" in bot.run("retrain")
    assert changed_lines(project) == [f"+{TONER.text}"]


def test_swaps_that_wipe_conversations_wait_for_a_yes_both_ways(start, server):
    bot = start(in_memory=True)
    approve(bot, ROOM)
    bot.run("retrain")
    assert server.swaps == []
    press(bot, "erases the server's conversations", "Deploy it")
    assert autolf("rollback", input="n\n").exit_code == 1
    assert server.model_id != "old"
    assert "Rolled back." in autolf("rollback", input="y\n").stdout
    assert server.model_id == "old"


def test_a_line_that_people_add_before_the_press_survives_it(start, project):
    bot = start(in_memory=True)
    approve(bot, ROOM)
    bot.run("retrain")
    approve(bot, TONER)
    replace_in(project / "data/nlu.yml", "- hi\n", "- hi\n      - howdy\n")
    commit(project)
    press(bot, "not deployed", "Deploy it")
    assert changed_lines(project) == [f"+{ROOM.text}"]


def test_a_model_older_than_peoples_edits_to_the_answers_is_not_deployed(start, project, server):
    bot = start(in_memory=True)
    approve(bot, ROOM)
    bot.run("retrain")
    replace_in(project / "domain.yml", "office desk", "front desk")
    commit(project)
    press(bot, "not deployed", "Deploy it")
    bot.maintainer.wait_message("changed after its training")
    assert server.swaps == []


def test_a_model_that_people_deployed_meanwhile_is_not_replaced(start, project, server):
    bot = start(in_memory=True)
    approve(bot, ROOM)
    bot.run("retrain")
    server.model_id = model_file(project / "models/hotfix.tar.gz", "hotfix").id
    press(bot, "not deployed", "Deploy it")
    bot.maintainer.wait_message("no longer waits to be deployed")
    assert server.swaps == []


def test_a_failed_swap_changes_no_file_and_can_be_tried_again(start, project, server):
    bot = start()
    approve(bot, ROOM)
    server.on_swap = lambda path: 400
    assert bot.run("retrain").startswith("Not deployed.")
    assert (len(server.swaps), changed_lines(project)) == (1, [])
    server.on_swap = server.load
    press(bot, "the old model stays live", "Try again")
    assert changed_lines(project) == [f"+{ROOM.text}"]


def test_a_rollback_over_uncommitted_edits_cleans_the_files_later(start, project, server):
    bot = start()
    approve(bot, ROOM)
    bot.run("retrain")
    replace_in(project / "domain.yml", "office desk", "front desk")
    assert "files are left alone" in autolf("rollback").stdout
    assert server.model_id == "old"
    git(project, "commit", "--message=Reword", "domain.yml")
    assert "Nothing to retrain on" in bot.run("retrain")
    assert changed_lines(project) == []


def test_an_offered_model_can_be_taken_back_and_its_approvals_released(start, project, server):
    bot = start("offer")
    approve(bot, ROOM)
    assert bot.run("retrain").startswith("Not deployed.")
    assert changed_lines(project) == [f"+{ROOM.text}"]
    press(bot, "left to you", "Roll back")
    assert (changed_lines(project), models.latest(bot.db, "offered")) == ([], None)
    press(bot, "held back. No model", "Release them")
    bot.run("retrain")
    assert changed_lines(project) == [f"+{ROOM.text}"]
    assert server.swaps == []


def test_a_new_intent_is_offered_an_answer_and_then_trained(start, project):
    bot = start()
    examples.add_intent(bot.db, "parking", bot.maintainer.id)
    approve(bot, PARKING)
    assert "Nothing to retrain on" in bot.run("retrain")
    press(bot, "no answer to parking", "Answer parking")
    form = bot.maintainer.wait_modal()
    form.fill("value", "Behind the building.")
    form.submit()
    assert bot.run("retrain").startswith("Deployed.")
    assert {f"+{PARKING.text}", "+action: utter_parking"} < set(changed_lines(project))


def test_moves_and_removals_reach_the_files_and_can_be_undone(start, project):
    bot = start("offer")
    before = set(bot.workspace.nlu.read_project().examples)
    moved = correct(bot.db, key_of("book Oak today"), "book_room", MOVE, "greet", "U1")
    removed = correct(bot.db, key_of("hello"), "greet", REMOVE, None, "U1")
    bot.run("retrain")
    line = "book [Oak](room) today"
    assert sorted(changed_lines(project)) == [f"+{line}", f"-{line}", "-hello"]
    decisions.undo(bot.db, [moved.id, removed.id], "U1")
    bot.run("retrain")
    assert set(bot.workspace.nlu.read_project().examples) == before


def test_a_stash_changes_no_approval_and_its_lines_count_again_when_they_are_back(start, project):
    bot = start("offer")
    bot.ask(ROOM.text)
    wanted = Decision("query", key_of(ROOM.text), APPROVE, ROOM.text, ROOM.intent, read=False)
    decide(bot.db, [wanted], "U1")
    correct(bot.db, key_of("hello"), "greet", REMOVE, None, "U1")
    bot.run("retrain")
    recorded, data = (
        bot.db.rows("SELECT * FROM recorded_decisions"),
        read_training(bot.workspace).data,
    )
    git(project, "stash")
    bot.run("label")
    assert ROOM.text not in [e.text for e in read_training(bot.workspace).data.examples]
    bot.run("retrain")
    assert changed_lines(project) == []
    git(project, "stash", "pop")
    assert read_training(bot.workspace).data == data
    assert bot.db.rows("SELECT * FROM recorded_decisions") == recorded
    assert "took 1 line" in autolf("purge", "--user", bot.slack.member.id).output
    assert intents_of(bot, ROOM.text) == []


def test_lines_that_people_delete_stay_out_until_a_maintainer_asks_for_them(start, project):
    bot = start()
    approve(bot, ROOM)
    bot.run("retrain")
    git(project, "checkout", ".")
    assert "0 examples added, 1 removed" in bot.run("retrain")
    assert changed_lines(project) == []
    press(bot, "lack 1 approved line", "Write them again")
    bot.run("retrain")
    assert changed_lines(project) == [f"+{ROOM.text}"]


def test_a_line_that_is_taken_back_while_it_is_stashed_goes_when_it_returns(start, project):
    bot = start("offer")
    [room] = approve(bot, ROOM)
    bot.run("retrain")
    git(project, "stash")
    decisions.undo(bot.db, [room.id], "U1")
    bot.run("retrain")
    git(project, "stash", "pop")
    bot.run("retrain")
    assert changed_lines(project) == []


def test_a_stash_that_brings_a_held_line_back_does_not_defeat_the_rollback(start, project):
    bot = start()
    approve(bot, ROOM)
    bot.run("retrain")
    commit(project)
    autolf("rollback")
    git(project, "stash")
    assert "have not changed" in bot.run("retrain")
    assert changed_lines(project) == [f"-{ROOM.text}"]


def test_a_rollback_unmakes_the_moves_and_removals_of_that_week_alone(start, project):
    bot = start()
    approve(bot, ROOM)
    bot.run("retrain")
    week_one = set(bot.workspace.nlu.read_project().examples)
    correct(bot.db, key_of(ROOM.text), ROOM.intent, MOVE, "greet", "U1")
    correct(bot.db, key_of("hello"), "greet", REMOVE, None, "U1")
    bot.run("retrain")
    week_two = set(bot.workspace.nlu.read_project().examples)
    assert "2 decisions are held back" in autolf("rollback").stdout
    assert set(bot.workspace.nlu.read_project().examples) == week_one != week_two
    assert "have not changed" in bot.run("retrain")
    decisions.release_held(bot.db)
    bot.run("retrain")
    assert set(bot.workspace.nlu.read_project().examples) == week_two


def test_a_line_stays_until_the_intent_that_it_moves_to_has_an_answer(start, project):
    bot = start()
    examples.add_intent(bot.db, "parking", "U1")
    correct(bot.db, key_of("hi"), "greet", MOVE, "parking", "U1")
    approve(bot, ROOM)
    assert bot.run("retrain").startswith("Deployed.")
    assert changed_lines(project) == [f"+{ROOM.text}"]
    bot.workspace.nlu.add_answer("parking", "Behind the building.")
    bot.run("retrain")
    assert intents_of(bot, "hi") == ["parking"]


def test_a_move_follows_a_renamed_intent(start, project):
    bot = start("offer")
    correct(bot.db, key_of("hi"), "greet", MOVE, "printer_help", "U1")
    for file in [*project.glob("data/*.yml"), project / "domain.yml"]:
        file.write_text(file.read_text().replace("printer_help", "printing"))
    commit(project)
    bot.run("retrain")
    assert intents_of(bot, "hi") == ["printing"]


def test_a_new_intent_comes_back_when_its_approvals_are_released(start):
    bot = start()
    examples.add_intent(bot.db, "parking", "U1")
    approve(bot, PARKING)
    bot.workspace.nlu.add_answer("parking", "Behind the building.")
    bot.run("retrain")
    autolf("rollback")
    assert intents_of(bot, PARKING.text) == []
    decisions.release_held(bot.db)
    bot.run("retrain")
    assert intents_of(bot, PARKING.text) == ["parking"]


def test_a_model_that_was_left_by_a_restart_is_never_rolled_back_to(start, server):
    bot = start()
    approve(bot, ROOM)
    bot.run("retrain")
    server.model_id = "old"
    approve(bot, TONER)
    assert bot.run("retrain").startswith("Deployed.")
    autolf("rollback")
    assert server.model_id == "old"


def test_a_line_that_is_merged_after_its_undoing_is_removed(start, project):
    bot = start("offer")
    [room] = approve(bot, ROOM)
    # Like an open pull request, uncommitted edits keep the line from the files for now.
    replace_in(project / "domain.yml", "office desk", "front desk")
    bot.run("retrain")
    decisions.undo(bot.db, [room.id], "U1")
    writer.change(project, [ROOM])
    commit(project)
    bot.run("retrain")
    assert changed_lines(project) == [f"-{ROOM.text}"]


def test_a_withdrawn_line_that_people_moved_by_hand_stays(start, project):
    bot = start("offer")
    [room] = approve(bot, ROOM)
    bot.run("retrain")
    decisions.undo(bot.db, [room.id], "U1")
    writer.change(project, [Example(ROOM.text, "greet")], [ROOM])
    commit(project)
    bot.run("retrain")
    assert intents_of(bot, ROOM.text) == ["greet"]


def test_a_masked_text_is_reviewed_again_only_once_its_withdrawn_line_is_gone(start):
    bot = start("offer")
    bot.ask("hello from a@corp.io")
    masked = Decision(
        "query", key_of("hello from a@corp.io"), APPROVE, "mail me at name@example.com", "greet"
    )
    [approval] = decide(bot.db, [masked], "U1")
    bot.run("retrain")
    decisions.undo(bot.db, [approval.id], "U1")
    assert bot.db.column("SELECT text FROM open_texts") == []
    bot.run("retrain")
    assert bot.db.column("SELECT text FROM open_texts") == ["hello from a@corp.io"]


def test_an_approval_that_the_files_cannot_take_is_explained_in_private(start, project):
    bot = start()
    approve(bot, ROOM, type(ROOM)("/greet", "greet"))
    assert "/greet" not in bot.run("retrain")
    bot.maintainer.wait_message("“/greet” (greet): it names its intent", bot.maintainer.dm)
    assert changed_lines(project) == [f"+{ROOM.text}"]
    assert decisions.count_approved(bot.db) == 1


def test_each_fault_of_a_set_up_comes_with_its_remedy(project, server, tmp_path):
    settings = RasaSettings(
        command="no-such-rasa", server=server.url, tracker_store="sqlite:///gone.db", deploy="swap"
    )
    found = dict(faults(settings, project, tmp_path / "state"))
    assert (found["Rasa project"], found["Deployment"]) == (None, None)
    assert "make rasa" in found["rasa command"]
    assert TOKEN_VARIABLE in found["Rasa server"]
    assert "gone.db" in found["Tracker store"]
