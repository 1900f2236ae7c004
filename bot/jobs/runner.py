"""Running a job: alone in its lane, on the record, and again if it fails."""

import logging
import pkgutil
import time

from filelock import Timeout

from bot import jobs
from bot.jobs import LANES
from bot.jobs.wording import activity
from bot.logs import redacted
from bot.slack import notices
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import job_queue

logger = logging.getLogger(__name__)

FAILURES_BEFORE_TELLING = 4
_LONGEST_WAIT = 600


def run_now(workspace: Workspace, job: jobs.Job) -> str:
    """Run a job in this process, once its lane is free."""
    with workspace.lock(job.lane):
        return _run(workspace, job)


def is_busy(workspace: Workspace, lane: str) -> bool:
    try:
        with workspace.lock(lane).acquire(blocking=False):
            return False
    except Timeout:
        return True


def run_requested(workspace: Workspace, lane: str) -> bool:
    """Run the lane's next request. False when there is none."""
    db = workspace.db
    if job_queue.due(db, LANES[lane]) is None:
        return False
    with workspace.lock(lane):
        # Another process may have run it while this one waited.
        if (request := job_queue.due(db, LANES[lane])) is None:
            return False
        job_queue.take(db, request)
        try:
            job = jobs.BY_NAME[request.job](**request.arguments)
            if outcome := _run(workspace, job):
                logger.info("Finished %s. %s", activity(job.name), outcome)
        except Exception as error:
            is_bug = not isinstance(error, InputError | OSError)
            doing = activity(request.job)
            logger.error("autolf failed at %s: %s", doing, _cause(error), exc_info=is_bug)
            try_again_later(workspace, request)
        else:
            job_queue.finish(db, request)
    return True


def note_failure(workspace: Workspace, job: str, cause: str) -> None:
    db = workspace.db
    with db.transaction():
        failures = job_queue.record_of(db, job).failures + 1
        job_queue.note(db, job, finished_at=time.time(), failures=failures, outcome=cause)
        if failures == FAILURES_BEFORE_TELLING:
            text = f"autolf keeps failing at {activity(job)}, and will keep trying: {cause}"
            notices.tell(workspace, text)


def try_again_later(workspace: Workspace, request: job_queue.Request) -> None:
    failures = job_queue.record_of(workspace.db, request.job).failures
    # Users wait for the live lane, so it looks again soon.
    longest = 30 if jobs.BY_NAME[request.job].lane == "live" else _LONGEST_WAIT
    job_queue.postpone(workspace.db, request, min(3**failures, longest))


def _run(workspace: Workspace, job: jobs.Job) -> str:
    db = workspace.db
    job_queue.note(db, job.name, started_at=time.time())
    try:
        workspace.follow_encoder()
        outcome = pkgutil.resolve_name(job.handler)(workspace, job)
    except Exception as error:
        note_failure(workspace, job.name, _cause(error))
        raise
    now = time.time()
    job_queue.note(db, job.name, finished_at=now, succeeded_at=now, failures=0, outcome=outcome)
    return outcome


def _cause(error: Exception) -> str:
    """Causes are stored and posted, and an unforeseen error may quote a user's text."""
    if isinstance(error, InputError | OSError):
        return redacted(str(error))
    return f"an unexpected error ({type(error).__name__}); autolf's log has the details"
