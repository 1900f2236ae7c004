import time

import pytest

from bot import jobs
from bot.jobs.runner import run_now
from bot.nlu.rasa.upstream import BRANCH
from bot.training.data import read_training
from storage.db import models
from storage.rasa import writer
from tests.bot.nlu.rasa.edits import PARKING, ROOM, TONER, changed_lines, replace_in
from tests.bot.nlu.rasa.test_jobs import approve, intents_of, start  # noqa: F401
from tests.bot.nlu.rasa.test_pull_request import forge, remote  # noqa: F401
from tests.bot.privacy.test_forgetting import purge
from tests.bot.privacy.traces import traces_under
from tests.rasa import commit, git

# ruff: noqa: F811


def learn(bot, *more):
    bot.slack.member.say(bot.slack.member.dm, ROOM.text)
    approve(bot, ROOM, *more)
    return run_now(bot.workspace, jobs.Retrain())


def learnt(bot, model):
    return {example.text for example in models.examples_of(bot.db, model)}


def test_the_line_goes_and_a_model_without_it_serves_that_has_learnt_nothing_new(
    start, project, server, monkeypatch
):
    bot = start()
    learn(bot)
    approve(bot, TONER)
    run_now(bot.workspace, jobs.Retrain())
    earlier, old = models.latest(bot.db, "retired"), models.latest(bot.db, "serving")
    before = learnt(bot, old.id)
    bot.db.write("DELETE FROM requests")
    approve(bot, PARKING)
    replace_in(project / "data/nlu.yml", "- hi\n", "- hi\n      - howdy\n")

    assert "took 1 line" in purge(bot)
    assert sorted(changed_lines(project)) == sorted(["+howdy", f"+{TONER.text}"])
    assert (
        traces_under(project, ROOM.text) == traces_under(bot.workspace.folder, ROOM.text) == set()
    )
    commit(project)
    assert jobs.Unlearn.is_requested(bot.db)
    assert "A new model is live" in run_now(bot.workspace, jobs.Unlearn())
    assert learnt(bot, server.model_id) == before - {ROOM.text}
    assert not (bot.workspace.folder / old.path).exists()
    assert models.latest(bot.db, "retired").id == earlier.id

    later = time.time() + 7 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    run_now(bot.workspace, jobs.Expire())
    assert not (bot.workspace.folder / earlier.path).exists()
    assert models.latest(bot.db, "retired").id == "old"


def test_changed_answers_reach_the_server_only_through_the_gate(start, project, server):
    bot = start()
    learn(bot)
    serving = server.model_id
    purge(bot)
    replace_in(project / "domain.yml", "office desk", "front desk")
    commit(project)
    run_now(bot.workspace, jobs.Unlearn())
    assert server.model_id == serving and jobs.Retrain.is_requested(bot.db)


def test_a_stashed_line_goes_when_it_comes_back_and_peoples_lines_stay(start, project):
    bot = start()
    learn(bot)
    git(project, "stash")
    bot.slack.member.say(bot.slack.member.dm, TONER.text)
    approve(bot, TONER)
    writer.change(project, [TONER])
    assert f"{TONER.intent}: {TONER.text}" in purge(bot)
    assert intents_of(bot, TONER.text) == [TONER.intent]
    git(project, "checkout", ".")
    git(project, "stash", "pop")
    bot.db.write("DELETE FROM requests")
    assert ROOM.text not in [e.text for e in read_training(bot.workspace).data.examples]
    assert jobs.Forget.is_requested(bot.db)
    run_now(bot.workspace, jobs.Forget())
    assert changed_lines(project) == []


@pytest.mark.usefixtures("own_git_config")
@pytest.mark.parametrize("is_merged", [False, True])
def test_the_pull_request_and_its_checkout_lose_the_line(
    start, make_bot, project, server, forge, remote, monkeypatch, is_merged
):
    bot = make_bot(project, rasa={"server": server.url, "deploy": "pull-request", **forge[1]})
    monkeypatch.chdir(bot.workspace.folder)
    learn(bot, TONER)
    if is_merged:
        git(remote, "branch", "-f", "main", BRANCH)
    approve(bot, PARKING)
    assert "pull request" in purge(bot)
    proposed = changed_lines(remote, "main", BRANCH)
    assert proposed == [f"-{ROOM.text}" if is_merged else f"+{TONER.text}"]
    assert traces_under(bot.workspace.folder, ROOM.text) == set()
