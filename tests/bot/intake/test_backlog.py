"""A large import: a first review comes soon, and the rest follows behind it."""

import os
import threading
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest

from bot import jobs
from bot.answering import parse
from bot.intake import backlog
from bot.jobs.runner import run_now, run_requested
from bot.sandbox.simulation import after
from storage.db import Database, erasing, messages, predictions, suggestions
from storage.db.messages import Message
from storage.formats.output import write_rows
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


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl", "log.xlsx", "log.parquet"])
def test_the_senders_in_any_kind_of_table_can_be_erased(make_bot, monkeypatch, name):
    bot = make_bot(None, connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    rows = [
        {"Query": "mine", "User ID": "ann", "x": 1},
        {"Query": "yours", "User ID": "bo", "x": 2},
    ]
    write_rows(rows, Path(name), list(rows[0]))
    autolf("import", name)
    assert erasing.purge_user(bot.db, "ann").messages == 1
    assert bot.db.column("SELECT text FROM queries") == ["yours"]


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


@pytest.mark.parametrize(
    "written", ["2026-10-{}", "2026-10-{} 09:00", "2026-10-{}T11:00:00+02:00", None]
)
def test_a_files_dates_are_kept_and_its_newest_come_last_whatever_its_order(
    make_bot, monkeypatch, written
):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    monkeypatch.setattr(backlog, "_BATCH", 2)
    days = range(15, 10, -1)
    times = [datetime(2026, 10, day, tzinfo=UTC).timestamp() for day in days]
    cells = [written.format(day) for day in days] if written else [int(1000 * t) for t in times]
    lines = [f"{cell},day {day}" for cell, day in zip(cells, days, strict=True)]
    Path("old.csv").write_text("\n".join(["Created At,Message", *lines]))
    assert "cannot read" not in autolf("import", "old.csv").stderr
    logged = bot.db.rows("SELECT text, date(sent_at, 'unixepoch') FROM messages ORDER BY id")
    assert [*map(tuple, logged)] == [(f"day {day}", f"2026-10-{day}") for day in days[::-1]]
    assert autolf("import", "old.csv").stdout.startswith("0 messages logged")


@pytest.mark.parametrize("written", ["03/04/2026", "46115.5", "09:00"])
def test_a_date_that_cannot_be_read_is_named_and_costs_no_message(make_bot, monkeypatch, written):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    Path("old.csv").write_text(f"Date,text\n,no date\n{written},odd date\n2999-01-01,future")
    result = autolf("import", "old.csv")
    assert f"Line 3 has '{written}' under 'Date'" in result.stderr
    assert bot.db.column("SELECT abs(sent_at - logged_at) < 60 FROM messages") == [1, 1, 1]


@pytest.mark.parametrize("seed", range(4))
def test_dated_exports_that_overlap_log_each_message_once(make_bot, monkeypatch, seed):
    bot, random = make_bot(connect=False), Random(seed)
    monkeypatch.chdir(bot.workspace.folder)
    monkeypatch.setattr(backlog, "_BATCH", 7)
    # Some rows of a day are alike, and must each count.
    rows = [
        {"date": f"2026-10-{day:02}", "text": text, "user": random.choice(["", "U"])}
        for day in range(1, 10)
        for text in "aaabbc"
    ]
    said = []
    for export in (rows[:24], rows[12:42], rows, rows):
        write_rows(export[:: -1 if seed % 2 else 1], Path("old.csv"), list(rows[0]))
        said.append(autolf("import", "old.csv").stdout.split(";")[0].rstrip(".\n"))
    assert said == [f"{new} messages logged" for new in (24, 18, 12, 0)]
    logged = bot.db.rows("SELECT date(sent_at, 'unixepoch'), text, ifnull(user, '') FROM messages")
    assert sorted(map(tuple, logged)) == sorted(tuple(row.values()) for row in rows)


FAY, GUS = "help,fay,2026-12-02 09:00", "help,gus,2026-12-03 15:00"
NEWER = "where is it,gus,2026-12-04 08:00"


@pytest.mark.parametrize(
    ("first", "second", "total"),
    [
        ([FAY], [GUS], 2),
        (["help,fay,2026-12-02"], ["help,gus,2026-12-02"], 2),
        (["from Tokyo,bob,2999-01-05 07:30"], [NEWER, "from Tokyo,bob,2999-01-05 07:30"], 2),
        ([FAY, "no date,fay,"], [NEWER, FAY, "no date,fay,"], 3),
        (["help,fay,12/02/2026", "help,gus,12/03/2026"], [FAY, GUS, NEWER], 3),
        (["help,,2026-12-02 09:00"], [NEWER, FAY], 2),
    ],
    ids=["same words", "same day", "future", "blank date", "dates mended", "senders added"],
)
def test_a_second_file_adds_just_the_messages_that_the_first_lacked(
    make_bot, monkeypatch, first, second, total
):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    for lines in (first, second):
        Path("old.csv").write_text("\n".join(["text,user,date", *lines]))
        assert autolf("import", "old.csv").exit_code == 0
    assert messages.count(bot.db) == total
    assert bot.db.value("SELECT count(user) FROM messages") == total


def test_an_erased_message_does_not_come_back_in_an_export_without_senders(make_bot, monkeypatch):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    Path("old.csv").write_text(f"text,user,date\n{FAY}")
    autolf("import", "old.csv")
    assert autolf("purge", "--user", "fay").exit_code == 0
    Path("new.csv").write_text("text,date\nwhere is it,2026-12-04 08:00\nhelp,2026-12-02 09:00")
    autolf("import", "new.csv")
    assert bot.db.column("SELECT text FROM queries") == ["where is it"]
