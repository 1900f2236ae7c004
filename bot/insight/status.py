"""How the bot is doing, from the database and the jobs' locks."""

import time
from datetime import datetime
from typing import Any

from filelock import Timeout

from bot import jobs
from bot.jobs import LANES
from bot.jobs.schedule import next_run
from bot.slack.kit import count
from bot.workspace import Workspace
from storage.db import decisions, job_queue, messages, models, predictions, suggestions
from storage.db.job_queue import JobRecord


def read_status(workspace: Workspace) -> dict[str, Any]:
    db = workspace.db
    zone = workspace.config.schedule.time_zone

    def moment(seconds: float | None) -> str | None:
        return datetime.fromtimestamp(seconds, zone).isoformat(" ", "seconds") if seconds else None

    serving, offered = models.latest(db, "serving"), models.latest(db, "offered")
    return {
        "queries": messages.count(db),
        "waiting": suggestions.count_waiting(db),
        "approved": decisions.count_approved(db),
        "held_back": decisions.count_held(db),
        "unparsed": predictions.count_unparsed(db),
        "set_aside": predictions.count_set_aside(db),
        "model": serving.id if serving else predictions.latest_model(db),
        "offered_model": offered.id if offered else None,
        "next_retraining": moment(next_run(workspace, jobs.Retrain, time.time()).timestamp()),
        "jobs": {
            record.name: {
                "last_run": moment(record.started_at),
                "last_success": moment(record.succeeded_at),
                "failures": record.failures,
                "outcome": record.outcome,
                "under_way": is_under_way,
                "cut_short": _is_unfinished(record) and not is_under_way,
            }
            for lane in LANES
            for record, is_under_way in _runs(workspace, lane)
        },
    }


def _runs(workspace: Workspace, lane: str) -> list[tuple[JobRecord, bool]]:
    """Each job's record, and whether it runs now. A killed run leaves its lane's lock free."""

    def read() -> list[JobRecord]:
        return [job_queue.record_of(workspace.db, job) for job in LANES[lane]]

    records = read()
    latest = max(records, key=lambda record: record.started_at or 0)
    if not _is_unfinished(latest):
        return [(record, False) for record in records]
    try:
        with workspace.lock(lane).acquire(blocking=False):
            return [(record, False) for record in read()]  # it may have ended just now
    except Timeout:
        return [(record, record is latest) for record in records]


def _is_unfinished(record: JobRecord) -> bool:
    return (record.started_at or 0) > (record.finished_at or 0)


def describe(status: dict[str, Any]) -> str:
    counts = {
        "held_back": "held back by a rollback",
        "unparsed": "waiting for the NLU",
        "set_aside": "set aside",
    }
    lines = [
        f"{count(status['queries'], 'query', 'queries')} logged, "
        f"{status['waiting']:,} waiting for review, {status['approved']:,} approved"
        + "".join(f", {status[name]:,} {what}" for name, what in counts.items() if status[name]),
        f"Serving model: {status['model'] or 'none yet'}",
        *([f"On offer: {status['offered_model']}"] if status["offered_model"] else []),
        f"Next retraining: {status['next_retraining']}",
    ]
    lines += [
        f"{name}: {_last_run(job)}" for name, job in status["jobs"].items() if job["last_run"]
    ]
    return "\n".join(lines)


def _last_run(job: dict[str, Any]) -> str:
    if job["under_way"]:
        return f"Under way since {job['last_run']}"
    if job["cut_short"]:
        return f"{job['last_run']}, stopped before it finished"
    failed = "FAILED, " if job["failures"] else ""
    outcome = (job["outcome"] or "done").splitlines()[0]
    return f"{job['last_run']}, {failed}{outcome}"
