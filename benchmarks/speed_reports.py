"""Two years of a real Slack channel, through the sandbox and `autolf serve`, into drafts."""

import re
import subprocess
import time
from collections.abc import Iterator
from datetime import UTC, datetime

import psutil

from benchmarks.timing import Bench, Measure, megabytes
from bot import jobs
from bot.sandbox import Post, Sandbox
from bot.sandbox.hosting import sandbox_workspace, serve_process
from labeling.batches import batched
from storage.db import chat, drafts, job_queue
from storage.formats.rows import read_rows


def replay(bench: Bench) -> Iterator[Measure]:
    rows = list(read_rows(bench.data / "chat" / "slack_replay" / "racket-general.jsonl"))
    (folder := bench.scratch / "replay").mkdir()
    with Sandbox() as slack:
        workspace = sandbox_workspace(folder, slack, None)
        chat.watch(workspace.db, slack.general.id, slack.maintainer.id, since=0)
        people = {name: slack.add_user(name) for name in {row["author"] for row in rows}}
        posts = []
        for row in rows:
            seconds = int(datetime.fromisoformat(row["time"]).replace(tzinfo=UTC).timestamp())
            text = row["text"]
            for name in set(re.findall(r"<@(\w+)>", text)) & people.keys():
                text = text.replace(f"<@{name}>", f"<@{people[name].id}>")
            ts = f"{seconds}.{row['index']:06}"
            posts.append(Post(people[row["author"]], slack.general, text, ts=ts))

        with serve_process(workspace, slack, stderr=subprocess.DEVNULL) as process:
            slack.wait_connected()
            start, peak = time.perf_counter(), 0.0
            for some in batched(posts, 1_000):
                slack.say_all(some)
            job_queue.hurry(workspace.db, ["reports"])
            while jobs.Reports.is_requested(workspace.db):
                if (record := jobs.Reports.record(workspace.db)).failures:
                    raise RuntimeError(record.outcome)
                peak = max(peak, megabytes(psutil.Process(process.pid)))
                time.sleep(0.2)
            work = f"{len(rows):,} channel messages into {drafts.count_open(workspace.db)} drafts"
            yield Measure(work, time.perf_counter() - start, 300)
    yield Measure("The same, most memory", peak, 1_500, unit="MB")
