"""When jobs fall due.

The database holds when each was last due, so a run missed while the bot was down, or the machine
asleep, is made up once, and two processes never both request it.
"""

from collections.abc import Callable
from datetime import UTC, datetime, time

from apscheduler.triggers.cron import CronTrigger

from bot.config import Config
from bot.curation.due import is_audit_due, is_discovery_due
from bot.workspace import Workspace
from storage.db import job_queue

NextTime = Callable[[float], float]

_ONLY_IF = {"discover": is_discovery_due, "audit": is_audit_due}


def timetable(config: Config) -> dict[str, NextTime]:
    schedule = config.schedule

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

    has_tracker_store = config.rasa and config.rasa.tracker_store
    return {
        **({"ingest": every(30)} if has_tracker_store else {}),
        "generate": every(900),
        "discover": every(60),
        "audit": every(60),
        "expire": every(3600),
        "retrain": weekly(schedule.retrain_day, schedule.retrain_time),
        "summary": weekly(schedule.summary_day, schedule.summary_time),
    }


def request_due(workspace: Workspace, now: float) -> None:
    db = workspace.db
    for job, next_time in timetable(workspace.config).items():
        with db.transaction():
            last = job_queue.record_of(db, job).scheduled_at
            # A day in the future means that the clock was wrong, not just corrected.
            if last is None or last > now + 86_400:
                job_queue.note(db, job, scheduled_at=now)
            elif next_time(last) <= now:
                job_queue.note(db, job, scheduled_at=now)
                if job not in _ONLY_IF or _ONLY_IF[job](db):
                    job_queue.request(db, job)


def next_run(workspace: Workspace, job: str, now: float) -> datetime:
    last = job_queue.record_of(workspace.db, job).scheduled_at
    due = timetable(workspace.config)[job](last or now)
    return datetime.fromtimestamp(due, workspace.config.schedule.time_zone)
