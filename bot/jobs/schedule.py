"""When jobs fall due.

The database holds when each was last due, so a run missed while the bot was down, or the machine
asleep, is made up once, and two processes never both request it.
"""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, time

from apscheduler.triggers.cron import CronTrigger

from bot import jobs
from bot.workspace import Workspace
from storage.db import Database, job_queue

NextTime = Callable[[float], float]

Conditions = Mapping[type[jobs.Job], Callable[[Database], bool]]
"""A job that is named here is requested only if it has something new to look at."""


def timetable(workspace: Workspace) -> dict[type[jobs.Job], NextTime]:
    schedule = workspace.config.schedule

    def weekly(day: str, at: time) -> NextTime:
        trigger = CronTrigger(
            day_of_week=day[:3], hour=at.hour, minute=at.minute, timezone=schedule.time_zone
        )

        def after(last: float) -> float:
            due = trigger.get_next_fire_time(None, datetime.fromtimestamp(last + 1, UTC))
            # The hour that repeats when the clocks go back is still one week's run.
            return after(due.timestamp()) if due.fold else due.timestamp()

        return after

    def every(seconds: float) -> NextTime:
        return lambda last: last + seconds

    return {
        **({jobs.Ingest: every(30)} if workspace.nlu.tracker_store else {}),
        jobs.Generate: every(900),
        jobs.Discover: every(60),
        jobs.Audit: every(60),
        jobs.Expire: every(3600),
        jobs.Retrain: weekly(schedule.retrain_day, schedule.retrain_time),
        jobs.Summary: weekly(schedule.summary_day, schedule.summary_time),
    }


def request_due(workspace: Workspace, now: float, only_if: Conditions) -> None:
    db = workspace.db
    for job, next_time in timetable(workspace).items():
        with db.transaction():
            last = job.record(db).scheduled_at
            # A day in the future means that the clock was wrong, not just corrected.
            if last is None or last > now + 86_400:
                job_queue.note(db, job.name, scheduled_at=now)
            elif next_time(last) <= now:
                job_queue.note(db, job.name, scheduled_at=now)
                if job not in only_if or only_if[job](db):
                    job().request(db)


def next_run(workspace: Workspace, job: type[jobs.Job], now: float) -> datetime:
    last = job.record(workspace.db).scheduled_at
    due = timetable(workspace)[job](last or now)
    return datetime.fromtimestamp(due, workspace.config.schedule.time_zone)
