"""The queue of requests to run a job, and the outcome of each job's last run."""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from storage.db import Database
from storage.db.values import IN_LIST, as_list


@dataclass(frozen=True, slots=True)
class Request:
    id: int
    job: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class JobRecord:
    name: str
    scheduled_at: float | None = None
    started_at: float | None = None
    finished_at: float | None = None
    succeeded_at: float | None = None
    failures: int = 0
    outcome: str | None = None


def request(db: Database, job: str, *, delay: float = 0, **arguments: Any) -> None:
    """Ask for a run within `delay` seconds. Asking twice gives one run."""
    db.write(
        """INSERT INTO requests (job, arguments, not_before) VALUES (?, ?, ?)
        ON CONFLICT (job, arguments) WHERE NOT taken
        DO UPDATE SET not_before = excluded.not_before WHERE excluded.not_before < not_before""",
        [job, json.dumps(arguments, sort_keys=True), time.time() + delay],
    )


def due(db: Database, jobs: Collection[str]) -> Request | None:
    """The next request for one of these jobs. One that was taken but not finished comes again.

    While a failed request waits for its next try, so do its repeats.
    """
    row = db.row(
        f"""SELECT id, job, arguments FROM requests r WHERE job {IN_LIST} AND NOT EXISTS (
            SELECT 1 FROM requests WHERE job = r.job AND arguments = r.arguments AND not_before > ?
                AND (taken OR id = r.id)
        ) ORDER BY not_before LIMIT 1""",
        [as_list(jobs), time.time()],
    )
    return Request(row["id"], row["job"], json.loads(row["arguments"])) if row else None


def is_requested(db: Database, jobs: Collection[str]) -> bool:
    return db.row(f"SELECT 1 FROM requests WHERE job {IN_LIST}", [as_list(jobs)]) is not None


def hurry(db: Database, jobs: Collection[str]) -> None:
    """Make these jobs' requests due now."""
    delayed, parameters = f"job {IN_LIST} AND not_before > ?", [as_list(jobs), time.time()]
    if db.row(f"SELECT 1 FROM requests WHERE {delayed}", parameters):
        db.write(f"UPDATE requests SET not_before = 0 WHERE {delayed}", parameters)


def take(db: Database, request: Request) -> None:
    """Mark it as under way. The run also serves the repeats made until now."""
    with db.transaction():
        db.write(
            """DELETE FROM requests WHERE id != :id
            AND (job, arguments) = (SELECT job, arguments FROM requests WHERE id = :id)""",
            {"id": request.id},
        )
        db.write("UPDATE requests SET taken = 1 WHERE id = ?", [request.id])


def postpone(db: Database, request: Request, seconds: float) -> None:
    db.write("UPDATE requests SET not_before = ? WHERE id = ?", [time.time() + seconds, request.id])


def finish(db: Database, request: Request) -> None:
    db.write("DELETE FROM requests WHERE id = ?", [request.id])


def record_of(db: Database, job: str) -> JobRecord:
    row = db.row("SELECT * FROM jobs WHERE name = ?", [job])
    return JobRecord(*row) if row else JobRecord(job)


def note(db: Database, job: str, **values: object) -> None:
    """Set fields of the job's record."""
    with db.transaction():
        db.write("INSERT OR IGNORE INTO jobs (name) VALUES (?)", [job])
        assignments = ", ".join(f"{name} = ?" for name in values)
        db.write(f"UPDATE jobs SET {assignments} WHERE name = ?", [*values.values(), job])


def last_finished_at(db: Database) -> float | None:
    return db.value("SELECT max(finished_at) FROM jobs")
