"""Whether discovery and the audit have anything new to look at.

`serve` asks every minute, so the answer costs a few single-row queries and starts no process.
"""

import time
from typing import TypedDict

from bot import jobs
from bot.jobs.schedule import Conditions
from bot.labeler.state import LABELER_STATE
from storage.db import Database, decisions, topics
from storage.db.facts import Fact

_QUIET_SECONDS = 3600
_FEWEST_MESSAGES = 12
_GROWTH_WORTH_A_SEARCH = 1.2


class _State(TypedDict):
    messages: int
    labeler: str | None


_DISCOVERY_SAW = Fact[_State | None]("discover_saw", None)
_AUDIT_SAW = Fact[_State | None]("audit_saw", None)
_AUDIT_SAW_DECISION = Fact[int | None]("audit_saw_decision", None)


def note_discovery(db: Database) -> None:
    """Call it as the job begins, so that a change during the run leads to another."""
    _DISCOVERY_SAW.put(db, _state(db))


def note_audit(db: Database) -> None:
    _AUDIT_SAW.put(db, _state(db))
    _AUDIT_SAW_DECISION.put(db, decisions.last_id(db))


def has_news_for_audit(db: Database) -> bool:
    """A decision counts at once, before the labeler has been fitted on it."""
    seen = _AUDIT_SAW.get(db)
    return (seen and seen["labeler"], _AUDIT_SAW_DECISION.get(db)) != (
        _state(db)["labeler"],
        decisions.last_id(db),
    )


def has_news_for_discovery(db: Database) -> bool:
    now = _state(db)
    return now["messages"] >= _FEWEST_MESSAGES and now != _DISCOVERY_SAW.get(db)


def is_discovery_due(db: Database) -> bool:
    """Hourly while things change, and at once whenever the log has grown by a fifth."""
    seen = _DISCOVERY_SAW.get(db)
    return has_news_for_discovery(db) and (
        seen is None
        or _state(db)["messages"] >= seen["messages"] * _GROWTH_WORTH_A_SEARCH
        or _has_rested(db, jobs.Discover)
    )


def is_audit_due(db: Database) -> bool:
    fitted_on, seen = _state(db)["labeler"], _AUDIT_SAW.get(db)
    if fitted_on is None:
        return False
    return seen is None or (seen["labeler"] != fitted_on and _has_rested(db, jobs.Audit))


def _state(db: Database) -> _State:
    # The labeler's fingerprint follows the training files, the decisions and erasures.
    labeler = LABELER_STATE.get(db).get("fitted")
    return {"messages": topics.count_ever_logged(db), "labeler": labeler}


def _has_rested(db: Database, job: type[jobs.Job]) -> bool:
    return time.time() - (job.record(db).started_at or 0) >= _QUIET_SECONDS


ONLY_IF: Conditions = {jobs.Discover: is_discovery_due, jobs.Audit: is_audit_due}
