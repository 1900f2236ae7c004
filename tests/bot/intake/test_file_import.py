"""A file's senders and dates, and what a second file adds."""

from collections import Counter
from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from random import Random

import pytest

from bot.intake import backlog
from storage.db import erasing, messages
from storage.formats.output import write_rows
from tests.support import autolf

FAY, GUS = "help,fay,2020-12-02 09:00", "help,gus,2020-12-03 15:00"
NEWER = "where is it,gus,2020-12-04 08:00"


@pytest.fixture
def db(make_bot, monkeypatch):
    bot = make_bot(None, connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    return bot.db


def import_lines(lines, header="text,user,date"):
    Path("old.csv").write_text("\n".join([header, *lines]))
    result = autolf("import", "old.csv")
    assert result.exit_code == 0
    return result


def stored(db):
    """As a file's lines. A message that counts as asked today has no date."""
    return db.column(
        """SELECT text || ',' || ifnull(user, '') || ',' || iif(
            abs(sent_at - logged_at) < 60, '', strftime('%Y-%m-%d %H:%M', sent_at, 'unixepoch'))
        FROM messages WHERE text IS NOT NULL ORDER BY id"""
    )


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl", "log.xlsx", "log.parquet"])
def test_the_senders_in_any_kind_of_table_can_be_erased(db, name):
    rows = [
        {"Query": "mine", "User": "Ann Lee", "User ID": 101.0, "x": 1},
        {"Query": "yours", "User": "Ann Lee", "User ID": 102.0, "x": 2},
    ]
    write_rows(rows, Path(name), list(rows[0]))
    autolf("import", name)
    assert erasing.purge_user(db, "101").messages == 1
    assert db.column("SELECT text FROM queries") == ["yours"]


@pytest.mark.parametrize(
    "written",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT11:00:00+02:00",
        "%d/%m/%Y 9:00",
        "%m/%d/%Y 9:00 AM",
        "%d.%m.%Y 9:00",
        None,
    ],
)
def test_a_files_dates_are_kept_and_its_newest_come_last_whatever_its_order(
    db, monkeypatch, written
):
    monkeypatch.setattr(backlog, "_BATCH", 2)
    times = [datetime(2020, 10, day, 9, tzinfo=UTC) for day in range(13, 6, -1)]
    cells = [at.strftime(written) if written else int(1000 * at.timestamp()) for at in times]
    lines = [f"{cell},day {at.day}" for cell, at in zip(cells, times, strict=True)]
    assert "today" not in import_lines(lines, "Created Date,Message").stderr
    assert stored(db) == [f"day {at.day},,{at:%Y-%m-%d %H:%M}" for at in times[::-1]]
    assert import_lines(lines, "Created Date,Message").stdout.startswith("0 messages logged")


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["03/04/2020", "04/04/2020", "04/23/2020"], ["03-04", "04-04", "04-23"]),
        (["03.04.2020"], ["04-03"]),
        (["03.04.2020", "03.23.2020"], ["03-04", "03-23"]),
        (["03/04/2020", "04/04/2020"], ["", "04-04"]),
        (["03/04/2020", "23/04/2020", "04/24/2020"], ["", "04-23", "04-24"]),
    ],
)
def test_a_file_shows_which_number_is_the_month_or_is_not_guessed_at(db, cells, days):
    result = import_lines(f"row {number},,{cell}" for number, cell in enumerate(cells))
    assert [line[-11:-6] if ":" in line else "" for line in sorted(stored(db))] == days
    assert ("does not show which number is the month" in result.stderr) == ("" in days)


@pytest.mark.parametrize("name", ["log.csv", "log.xlsx"])
@pytest.mark.parametrize("prefix", ["", "Created "])
def test_a_column_of_days_and_one_of_times_are_read_together(db, name, prefix):
    day = "2 Dec 2020" if name == "log.csv" else datetime(2020, 12, 2)
    rows = [{f"{prefix}Date": day, f"{prefix}Time": time(9), "Text": "help", "User": "fay"}]
    write_rows(rows, Path(name), list(rows[0]))
    autolf("import", name)
    assert stored(db) == [FAY]


@pytest.mark.parametrize("written", ["46115.5", "09:00", "1999-01-01", "2999-01-01"])
def test_a_date_that_cannot_be_read_is_named_and_costs_no_message(db, written):
    said = import_lines([",no date", f"{written},odd", "in 5 days,odd too"], "Date,text").stderr
    assert f"Line 3 has '{written}' under 'Date'" in said and "2 such messages count" in said
    assert stored(db) == ["no date,,", "odd,,", "odd too,,"]


@pytest.mark.parametrize(
    ("header", "asked_for"),
    [
        ("text,Requester,Opened", ["date", "user"]),
        ("text,user,Opened", ["date"]),
        ("text,user,date", []),
    ],
)
def test_columns_that_were_not_recognised_can_be_renamed_and_imported_again(db, header, asked_for):
    said = import_lines([FAY, GUS], header).stderr
    assert [name for name in ("date", "user") if f"name it '{name}'" in said] == asked_for
    said = import_lines([FAY, GUS]).stdout.splitlines()
    completed = ["2 earlier messages got a date or a sender."] if asked_for else []
    assert said == ["0 messages logged; 2 were not new.", *completed]
    assert stored(db) == [FAY, GUS]


@pytest.mark.parametrize("seed", range(8))
def test_exports_that_overlap_log_each_message_once_under_its_sender(db, monkeypatch, seed):
    random = Random(seed)
    monkeypatch.setattr(backlog, "_BATCH", 7)
    forms = ["%Y-%m-%d %H:%M:%S.%f", "%Y-%m-%d %H:%M", "%d %b %Y %I:%M:%S %p"]
    start = datetime(2020, 10, 1)
    times = sorted(start + timedelta(minutes=random.uniform(0, 9)) for _ in range(60))
    # Many are alike in text and minute, and must each count.
    log = [(random.choice("aab"), random.choice(["", "U", "V", "W"]), at) for at in times]
    said = []
    for first, last in ((0, 4), (2, 7), (0, 9), (0, 9)):
        form = random.choice(forms)
        lines = [f"{t},{user},{at:{form}}" for t, user, at in log if first <= at.minute < last]
        said.append(import_lines(lines[:: random.choice([1, -1])]).stdout)
    assert Counter(stored(db)) == Counter(f"{t},{user},{at:%Y-%m-%d %H:%M}" for t, user, at in log)
    assert said[-1] == "0 messages logged; 60 were not new.\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param([[FAY], [GUS]], [FAY, GUS], id="same words"),
        pytest.param(
            [[FAY], ["help,gus,2020-12-02 09:00"]],
            [FAY, "help,gus,2020-12-02 09:00"],
            id="same minute",
        ),
        pytest.param([["help,fay,"], ["help,gus,"]], ["help,fay,", "help,gus,"], id="no dates"),
        pytest.param(
            [["help,,03/04/2020"], ["help,,05/04/2020"]], ["help,,"] * 2, id="two unread dates"
        ),
        pytest.param([["help,,03/04/2020"], ["help,,3/4/2020"]], ["help,,"], id="saved again"),
        pytest.param(
            [["x,bo,2999-01-05"], [NEWER, "x,bo,2999-01-05"]], ["x,bo,", NEWER], id="future"
        ),
        pytest.param(
            [[FAY, "x,fay,"], [NEWER, FAY, "x,fay,"]], [FAY, "x,fay,", NEWER], id="blank date"
        ),
        pytest.param(
            [["x,,n/a", FAY], [NEWER, "x,,n/a"]], ["x,,", FAY, NEWER, "x,,"], id="placeholder"
        ),
        pytest.param([[FAY, "help,gus,"], [FAY, GUS]], [FAY, GUS], id="blank filled"),
        pytest.param(
            [["help,fay,12/02/2020 9:00", "help,gus,12/03/2020 15:00"], [FAY, GUS], [NEWER, GUS]],
            [FAY, GUS, NEWER],
            id="dates mended",
        ),
        pytest.param(
            [["help,fay,12/02/2020 9:00"], ["x,bo,11/30/2020", "help,fay,12/02/2020 9:00"]],
            [FAY, "x,bo,2020-11-30 00:00"],
            id="month shown later",
        ),
        pytest.param(
            [["x,bo,11/30/2020", "help,fay,12/02/2020 9:00"], ["help,fay,12/02/2020 9:00"]],
            [FAY, "x,bo,2020-11-30 00:00"],
            id="month shown earlier",
        ),
        pytest.param([["help,,2020-12-02 09:00"], [NEWER, FAY]], [FAY, NEWER], id="senders added"),
    ],
)
def test_a_later_file_adds_just_what_the_earlier_ones_lacked(db, files, expected):
    for lines in [*files, *files]:
        import_lines(lines)
    assert sorted(stored(db)) == sorted(expected)
    assert messages.count(db) == len(expected)


def test_a_message_that_gets_its_date_later_moves_to_its_week(make_bot, monkeypatch):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    counts = []
    for lines in (["help,fay,", "where is it,gus,"], [FAY, NEWER]):
        import_lines(lines)
        bot.work()
        rows = bot.db.rows("SELECT * FROM weeks WHERE queries OR unsure")
        counts.append([*map(tuple, rows + bot.db.rows("SELECT * FROM traffic"))])
    before, after = counts
    assert after == [("2020-11-30", *row[1:]) for row in before] != before


@pytest.mark.parametrize("first", ["2020-12-02 09:00", "2020-12-02T09:00:41.250Z"])
def test_an_erased_message_does_not_come_back_in_an_export_without_senders(db, first):
    import_lines([f"help,fay,{first}"])
    assert autolf("purge", "--user", "fay").exit_code == 0
    import_lines(["where is it,2020-12-04 08:00", "help,2020-12-02 09:00"], "text,date")
    assert db.column("SELECT text FROM queries") == ["where is it"]


def test_a_purge_keeps_out_the_rows_of_that_sender_alone(db):
    import_lines([FAY])
    assert autolf("purge", "--user", "fay").exit_code == 0
    said = import_lines(["help,gus,2020-12-02 09:00", FAY, "more,fay,2020-12-20"]).stdout
    assert said == "1 message logged; 2 were from people whom you purged.\n"
    assert stored(db) == ["help,gus,2020-12-02 09:00"]


def test_a_message_that_turns_out_to_be_of_a_purged_sender_is_erased(db):
    import_lines(["my zebra secret,bob", "help,gus"], "text,Requester")
    assert "Nothing from bob is stored" in autolf("purge", "--user", "bob").stdout
    assert (
        "Erased 1 message of theirs" in import_lines(["my zebra secret,bob,", "help,gus,"]).stdout
    )
    assert stored(db) == ["help,gus,"]
    assert not [file for file in Path().glob("autolf.db*") if b"zebra" in file.read_bytes()]
    assert "Erased" not in import_lines(["my zebra secret,bob,", "help,gus,"]).stdout


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("header", "form"),
    [("text,Requester,Opened", "%Y-%m-%d %H:%M"), ("text,user,date", "%d/%m/%Y %H:%M")],
)
def test_files_that_overlap_hold_each_message_once_when_both_are_corrected(
    make_bot, monkeypatch, header, form, order
):
    bot = make_bot(connect=False)
    monkeypatch.chdir(bot.workspace.folder)
    files = [[FAY, GUS], [GUS, NEWER]]
    for lines in files:
        as_first_written = (f"{x[:-16]}{datetime.fromisoformat(x[-16:]):{form}}" for x in lines)
        import_lines(as_first_written, header)
    bot.work()
    for lines in files[::order] * 2:
        import_lines(lines)
    bot.work()
    assert sorted(stored(bot.db)) == [FAY, GUS, NEWER] and messages.count(bot.db) == 3
    assert dict(bot.db.rows("SELECT monday, queries FROM weeks WHERE queries")) == {"2020-11-30": 3}


def test_a_sender_may_be_an_object(db):
    senders = [{"id": 5, "name": "Fay"}, {"name": "Gus"}, ["Bo"]]
    write_rows(
        [{"text": "help", "user": user} for user in senders], Path("a.jsonl"), ["text", "user"]
    )
    assert autolf("import", "a.jsonl").exit_code == 0
    assert stored(db) == ["help,5,", "help,,", "help,,"]


def test_the_second_copy_of_a_purged_message_is_erased_too(db):
    import_lines([FAY, NEWER])
    import_lines([NEWER, GUS], "text,Requester,Opened")
    autolf("purge", "--user", "gus")
    assert "Erased 2 messages of theirs" in import_lines([NEWER, GUS]).stdout
    assert stored(db) == [FAY]
