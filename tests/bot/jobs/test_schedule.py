from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.curation.due import ONLY_IF
from bot.jobs import schedule
from bot.service.installation import create_workspace
from bot.workspace import Workspace
from storage.db import job_queue

BERLIN = ZoneInfo("Europe/Berlin")


def berlin(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).timestamp()


def make(folder, at="03:00"):
    times = {"time_zone": "Europe/Berlin", "retrain_day": "Sunday", "retrain_time": at}
    return create_workspace(folder, None, schedule=times)


def retrainings(workspace, now):
    """How many runs one look at the clock leads to."""
    schedule.request_due(workspace, now, ONLY_IF)
    runs = 0
    while request := job_queue.due(workspace.db, ["retrain"]):
        job_queue.finish(workspace.db, request)
        runs += 1
    return runs


def test_retraining_falls_due_on_the_named_day_in_the_named_zone(tmp_path):
    workspace = make(tmp_path)
    moments = ["2027-01-06 12:00", "2027-01-10 02:59", "2027-01-10 03:00", "2027-01-10 03:01"]
    assert [retrainings(workspace, berlin(moment)) for moment in moments] == [0, 0, 1, 0]


@pytest.mark.parametrize("back_at", ["2027-01-11 09:00", "2027-02-01 09:00"])
def test_missed_runs_are_made_up_exactly_once(tmp_path, back_at):
    retrainings(make(tmp_path), berlin("2027-01-09 12:00"))
    restarted = Workspace(tmp_path)
    assert [retrainings(restarted, berlin(back_at) + seconds) for seconds in (0, 5)] == [1, 0]


@pytest.mark.parametrize("sunday", ["2027-03-28", "2027-10-31"])
def test_a_time_that_the_clock_change_skips_or_repeats_runs_once(tmp_path, sunday):
    workspace = make(tmp_path, "02:30")
    midnight = berlin(f"{sunday} 00:00")
    steps = (midnight + timedelta(minutes=10 * step).total_seconds() for step in range(40))
    assert sum(retrainings(workspace, now) for now in steps) == 1


def test_two_processes_request_one_run(tmp_path):
    first, second = make(tmp_path), Workspace(tmp_path)
    retrainings(first, berlin("2027-01-09 12:00"))
    due = berlin("2027-01-10 03:00")
    assert retrainings(first, due) + retrainings(second, due) == 1
