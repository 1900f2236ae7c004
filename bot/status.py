"""How the bot is doing, from the database alone."""

import time
from datetime import datetime
from typing import Any

from bot.jobs import LANE_OF
from bot.jobs.schedule import next_run
from bot.slack.blocks.kit import count
from bot.workspace import Workspace
from storage.db import decisions, jobs, messages, models, predictions, suggestions


def read_status(workspace: Workspace) -> dict[str, Any]:
    db = workspace.db
    zone = workspace.config.schedule.time_zone

    def moment(seconds: float | None) -> str | None:
        return datetime.fromtimestamp(seconds, zone).isoformat(" ", "seconds") if seconds else None

    serving, offered = models.latest(db, "serving"), models.latest(db, "offered")
    records = [jobs.record_of(db, job) for job in LANE_OF]
    return {
        "queries": messages.count(db),
        "waiting": suggestions.count_waiting(db),
        "approved": decisions.count_approved(db),
        "held_back": decisions.count_held(db),
        "unparsed": predictions.count_unparsed(db),
        "set_aside": predictions.count_set_aside(db),
        "model": serving.id if serving else predictions.latest_model(db),
        "offered_model": offered.id if offered else None,
        "next_retraining": moment(next_run(workspace, "retrain", time.time()).timestamp()),
        "jobs": {
            record.name: {
                "last_run": moment(record.started_at),
                "last_success": moment(record.succeeded_at),
                "failures": record.failures,
                "outcome": record.outcome,
            }
            for record in records
        },
    }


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
    for name, job in status["jobs"].items():
        if job["last_run"]:
            failed = "FAILED, " if job["failures"] else ""
            outcome = (job["outcome"] or "under way").splitlines()[0]
            lines.append(f"{name}: {job['last_run']}, {failed}{outcome}")
    return "\n".join(lines)
