"""Whether discovery and the audit have anything new to look at.

`serve` asks every minute, so the answer costs a few single-row queries and starts no process.
"""

import time

from bot import jobs
from bot.jobs.schedule import Conditions
from storage.db import Database, decisions, facts, job_queue, topics

_QUIET_SECONDS = 3600
_FEWEST_MESSAGES = 12
_GROWTH_WORTH_A_SEARCH = 1.2


def note_run(db: Database, job: str) -> None:
    """Call it as the job begins, so that a change during the run leads to another."""
    facts.put(db, f"{job}_saw", _state(db))


def note_audit(db: Database) -> None:
    note_run(db, "audit")
    facts.put(db, "audit_saw_decision", decisions.last_id(db))


def has_news_for_audit(db: Database) -> bool:
    """A decision counts at once, before the labeler has been fitted on it."""
    seen = facts.get(db, "audit_saw", {}).get("labeler"), facts.get(db, "audit_saw_decision")
    return seen != (_state(db)["labeler"], decisions.last_id(db))


def has_news_for_discovery(db: Database) -> bool:
    now = _state(db)
    return now["messages"] >= _FEWEST_MESSAGES and now != facts.get(db, "discover_saw")


def is_discovery_due(db: Database) -> bool:
    """Hourly while things change, and at once whenever the log has grown by a fifth."""
    seen = facts.get(db, "discover_saw")
    return has_news_for_discovery(db) and (
        seen is None
        or _state(db)["messages"] >= seen["messages"] * _GROWTH_WORTH_A_SEARCH
        or _has_rested(db, "discover")
    )


def is_audit_due(db: Database) -> bool:
    fitted_on, seen = _state(db)["labeler"], facts.get(db, "audit_saw")
    if fitted_on is None:
        return False
    return seen is None or (seen["labeler"] != fitted_on and _has_rested(db, "audit"))


def _state(db: Database) -> dict:
    # The labeler's fingerprint follows the training files, the decisions and erasures.
    labeler = facts.get(db, "labeler", {}).get("fitted")
    return {"messages": topics.count_ever_logged(db), "labeler": labeler}


def _has_rested(db: Database, job: str) -> bool:
    return time.time() - (job_queue.record_of(db, job).started_at or 0) >= _QUIET_SECONDS


ONLY_IF: Conditions = {jobs.Discover: is_discovery_due, jobs.Audit: is_audit_due}
