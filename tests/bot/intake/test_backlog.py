"""A large import: a first review comes soon, and the rest follows behind it."""

import os
import threading

import pytest

from bot import jobs
from bot.answering import parse
from bot.jobs.runner import run_now, run_requested
from bot.sandbox.simulation import after
from storage.db import Database, messages, predictions, suggestions
from storage.db.messages import Message
from tests.support import autolf, parse_jsonl

POPULAR = "where is the money that you owe me"
TEXTS = [POPULAR] * 3 + [f"please look at order {number}" for number in range(97)]


@pytest.fixture
def imported(make_bot, monkeypatch):
    monkeypatch.setattr(jobs.Backlog, "FIRST", 11)
    monkeypatch.setattr(parse, "_BATCH", 5)
    monkeypatch.setattr(parse, "_BACKLOG_BATCH", 25)
    bot = make_bot(labeler={"pool": 20})
    monkeypatch.chdir(bot.workspace.folder)
    (bot.workspace.folder / "old.txt").write_text("\n".join(TEXTS))
    assert autolf("import", "old.txt").stdout == "100 messages logged.\n"
    return bot


def test_the_most_asked_and_the_newest_are_reviewed_first_and_the_rest_follow(imported):
    db = imported.db
    assert predictions.count_unparsed(db) == 100
    screen = imported.open("/autolf review")
    assert "Nothing is ready for review yet." in screen.text
    for lane in ("live", "labeler"):
        assert run_requested(imported.workspace, lane)
    assert {text.text for text in suggestions.pool(db, 100)} == {POPULAR, *TEXTS[-10:]}
    assert jobs.Discover.is_requested(db)
    screen.press("Look again")
    screen = after(imported.maintainer, screen)
    assert "11 messages wait" in screen.text and "yet to read 89 messages" in screen.text

    imported.work()
    screen = imported.open("/autolf review")
    assert "98 messages wait" in screen.text and "yet to read" not in screen.text
    assert POPULAR in {text.text for text in suggestions.pool(db, 20)}


def test_a_new_question_does_not_wait_for_the_backlog(imported):
    run_requested(imported.workspace, "live")
    imported.slack.member.say(imported.slack.member.dm, "freeze my card please")
    assert run_now(imported.workspace, jobs.Parse()) == "The bot read 1 new message."
    assert predictions.count_unparsed(imported.db) == 89


def test_no_text_is_passed_over_when_the_labeler_runs_in_the_middle_of_a_backlog(imported):
    workspace = imported.workspace
    run_now(workspace, jobs.Parse())
    parse._parse(workspace, predictions.backlog(imported.db, 40))
    for job in (jobs.Label(), jobs.LabelBacklog()):
        run_now(workspace, job)
    assert "98 messages wait" in autolf("run", "label").stdout.splitlines()[-1]


@pytest.mark.parametrize("command", [("export", "--what", "queries"), ("search", "order")])
def test_commands_that_show_the_nlus_guesses_have_it_catch_up(imported, command):
    rows = parse_jsonl(autolf(*command).stdout)
    assert len(rows) >= 97 and all(row["confidence"] is not None for row in rows)


def test_a_pipe_is_imported_whole(make_bot, monkeypatch, tmp_path):
    monkeypatch.chdir(make_bot(None, connect=False).workspace.folder)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["\n".join(TEXTS)], daemon=True).start()
    assert autolf("import", pipe).stdout == "100 messages logged.\n"


def test_logging_many_at_once_stores_what_logging_each_would(tmp_path):
    sent = [
        Message(f"slack:C1:{n % 7}", "channel", f"Text {n % 5}" * (n % 4), n, "U1", edited_at=n % 3)
        for n in range(30)
    ]
    together, apart = Database(tmp_path / "together.db"), Database(tmp_path / "apart.db")
    assert messages.log_all(together, sent) == sum(messages.log(apart, one) for one in sent) > 7
    for sql in (
        "SELECT origin, text, edited_at FROM messages ORDER BY origin",
        "SELECT key, asked FROM texts ORDER BY key",
    ):
        assert list(map(tuple, together.rows(sql))) == list(map(tuple, apart.rows(sql)))
