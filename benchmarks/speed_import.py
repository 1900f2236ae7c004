"""Rows of the speed table for a new user's first step: importing a backlog."""

import csv
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.speed_bot import queries, served, trained_workspace
from benchmarks.timing import Bench, Measure, run, seconds
from bot.sandbox import Sandbox
from storage.db import review_queue, topics

_ROWS = 200_000


def import_backlog(bench: Bench) -> Iterator[Measure]:
    backlog = bench.scratch / "backlog.csv"
    with backlog.open("w", newline="") as file:
        csv.writer(file).writerows([text] for text in ["text", *queries(bench, _ROWS)])

    with Sandbox() as slack:
        workspace = trained_workspace(bench, slack, "import", "train_5")
        took = seconds(partial(run, "bot", "import", backlog, cwd=workspace.folder))
        bare = _bare_insert(workspace.db.path, bench.scratch / "bare.db")
        work = f"`autolf import`, {_ROWS:,} new texts, whole process"
        yield Measure(work, took, 25, bare, "a bare `executemany` of the same rows", slower=True)

        workspace = trained_workspace(bench, slack, "import-served", "train_5", without_intents=30)
        db = workspace.db
        with served(workspace, slack):
            run("bot", "import", backlog, cwd=workspace.folder)
            start = time.perf_counter()
            slack.wait_for(lambda: review_queue.planned(db, 1) and topics.still_open(db), 300)
            work = "From that import to a first review and first topics, with `serve` running"
            yield Measure(work, time.perf_counter() - start, 15)


def _bare_insert(imported: Path, bare: Path) -> float:
    """Into a table with no index, key or trigger."""
    with closing(sqlite3.connect(imported)) as source:
        rows = source.execute("SELECT * FROM messages").fetchall()
    columns = range(len(rows[0]))
    with closing(sqlite3.connect(bare)) as db:
        db.execute(f"CREATE TABLE messages ({', '.join(f'c{n}' for n in columns)})")
        start = time.perf_counter()
        db.executemany(f"INSERT INTO messages VALUES ({', '.join('?' for _ in columns)})", rows)
        db.commit()
        return time.perf_counter() - start
