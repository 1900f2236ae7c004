"""How the bot is doing, from the database and the jobs' locks."""

import time
from datetime import datetime
from typing import Any

from filelock import Timeout

from bot import jobs
from bot.insight.sections import OFFER_WAITS, next_retraining
from bot.jobs import LANES
from bot.jobs.schedule import next_run
from bot.jobs.wording import ACTIVITIES, activity, yet_to_read
from bot.slack.kit import count
from bot.slack.widgets import day, moment
from bot.workspace import Workspace
from storage.db import decisions, job_queue, messages, models, predictions, suggestions
from storage.db.job_queue import JobRecord


def read_status(workspace: Workspace) -> dict[str, Any]:
    db = workspace.db
    zone = workspace.config.schedule.time_zone

    def iso(seconds: float | None) -> str | None:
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
        "next_retraining": iso(next_run(workspace, jobs.Retrain, time.time()).timestamp()),
        "jobs": {
            record.name: {
                "last_run": iso(record.started_at),
                "last_success": iso(record.succeeded_at),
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


def describe(workspace: Workspace) -> str:
    """The status in sentences, for Slack and the terminal."""
    status = read_status(workspace)
    work = [_last_run(name, job) for name, job in status["jobs"].items() if _is_news(name, job)]
    parts = [_counts(status), _models(workspace, status), work]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _counts(status: dict[str, Any]) -> list[str]:
    waiting = count(status["waiting"], "message waits", "messages wait")
    approved = f"{status['approved']:,}" if status["approved"] else "none yet"
    lines = [
        f"autolf has logged {count(status['queries'], 'message')}.",
        f"{waiting} for review. Maintainers have approved {approved}.",
    ]
    if held := status["held_back"]:
        lines.append(f"A rollback holds back {count(held, 'decision')}. See /autolf history.")
    if unread := status["unparsed"]:
        lines.append(yet_to_read(unread))
    if broken := status["set_aside"]:
        lines.append(f"autolf set aside {count(broken, 'message')} that it could not process.")
    return lines


def _models(workspace: Workspace, status: dict[str, Any]) -> list[str]:
    lines = ["The bot has no model yet."]
    if live := models.latest(workspace.db, "serving"):
        since = datetime.fromtimestamp(live.trained_at, workspace.config.schedule.time_zone)
        lines = [f"The live model is from {moment(since)}."]
    elif status["model"]:
        lines = ["Your assistant answers with a model of its own."]
    if status["offered_model"]:
        lines.append(OFFER_WAITS)
    return [*lines, next_retraining(next_run(workspace, jobs.Retrain, time.time()))]


def _is_news(name: str, job: dict[str, Any]) -> bool:
    """A job that found nothing to do has an empty outcome."""
    has_worked = job["outcome"] != "" or job["under_way"] or job["cut_short"]
    return bool(job["last_run"] and (job["failures"] or (name in ACTIVITIES and has_worked)))


def _last_run(name: str, job: dict[str, Any]) -> str:
    doing = activity(name)
    is_done = not (job["under_way"] or job["cut_short"] or job["failures"])
    at = datetime.fromisoformat(job["last_success" if is_done else "last_run"])
    when = f"{day(at)} at {at:%H:%M}"
    if job["under_way"]:
        return f"Under way since {when}: {doing}."
    if job["cut_short"]:
        return f"autolf began {doing} on {when}, and stopped before it finished."
    if job["failures"]:
        cause = job["outcome"].partition("\n")[0] or "no cause was given."
        return f"⚠ autolf failed at {doing} on {when}: {cause}"
    return f"autolf last finished {doing} on {when}."
