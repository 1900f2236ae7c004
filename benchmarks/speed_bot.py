"""Rows of the speed table for the running bot: `autolf serve` against the sandbox.

The traffic is CLINC150's queries, with short phrases added to make more distinct ones.
"""

import json
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path

import psutil

from benchmarks.timing import (
    Bench,
    Measure,
    megabytes,
    peak_megabytes,
    run,
    seconds,
    write_examples,
)
from bot import jobs
from bot.sandbox import Post, Sandbox, escape
from bot.sandbox.hosting import sandbox_workspace, serve_process, wait_for_jobs
from bot.sandbox.simulation import after, save
from bot.sandbox.slack.screen import Screen
from bot.search import finding
from bot.training.data import read_training
from bot.training.retrain import train_first_model
from bot.workspace import Workspace
from labeling.progress import track
from storage.db import Database, messages, suggestions
from storage.db.messages import Message
from storage.rasa.datasets import read_examples

_OPENINGS = ["", "hi, ", "quick question: ", "hello there, "]
_ENDINGS = ["", " please", " thanks", " when you can"]
_EVENTS, _EVENTS_A_BURST = 6_000, 32


def simulation(bench: Bench) -> Iterator[Measure]:
    folder, counts_file = bench.data / "intents" / "banking77", bench.scratch / "counts.json"
    start = time.perf_counter()
    with counts_file.open("w") as stdout:
        peak = peak_megabytes(
            *("simulate", folder / "train.jsonl", "--train", folder / "train_5.jsonl"),
            *("--reads", 500, "--test", folder / "test.jsonl"),
            *("-o", bench.scratch / "approved.jsonl"),
            stdout=stdout,
        )
    counts = json.loads(counts_file.read_text())
    work = (
        f"`autolf simulate` on BANKING77: {counts['logged']:,} logged, {counts['read']} read, the "
        f"NLU from {counts['accuracy_before']:.1%} to {counts['accuracy_after']:.1%}"
    )
    yield Measure(work, time.perf_counter() - start, 300)
    yield Measure("The same, most memory", peak, 2_000, unit="MB")


def refit(bench: Bench) -> Iterator[Measure]:
    with Sandbox() as slack:
        workspace = _workspace(bench, slack, "refit", "train_5", 100_000)
        with served(workspace, slack) as process:
            wait_for_jobs(workspace)
            slack.maintainer.command("/autolf review 500")
            screen, first, whole = slack.maintainer.wait_modal(), [], []
            for _ in range(7):
                screen = save(slack.maintainer, screen)
                start = time.perf_counter()
                while jobs.LabelUpcoming.is_requested(workspace.db):
                    time.sleep(0.02)
                first.append(time.perf_counter() - start)
                wait_for_jobs(workspace, ["label"])
                whole.append(time.perf_counter() - start)
            work = "From a saved review screen to the next screens' new suggestions, 100,000 logged"
            yield Measure(work, statistics.median(first), 2)
            yield Measure("The same, until all is planned anew", statistics.median(whole))

            slack.member.say(slack.member.dm, "hello")
            wait_for_jobs(workspace)
            # They would leave within two minutes. The one that parses stays.
            for worker in process.children():
                if worker.cmdline()[-1] != "live":
                    worker.terminate()
            time.sleep(2)
            yield Measure(
                "`autolf serve`, idle, with its worker", megabytes(process), 500, unit="MB"
            )


def large_workspace(bench: Bench) -> Iterator[Measure]:
    with Sandbox() as slack:
        workspace = _workspace(bench, slack, "large", "train", 100_000, pool=100_000)
        start = time.perf_counter()
        peak = max(
            peak_megabytes("run", job, cwd=workspace.folder) for job in ("generate", "label")
        )
        work = "Embed, parse, regenerate and label: 150 intents, 15,000 examples, 100,000 queries"
        yield Measure(work, time.perf_counter() - start, 180)
        yield Measure("The same, most memory", peak, 2_000, unit="MB")

        _copy_traffic(workspace.db, 9)
        with served(workspace, slack):
            wait_for_jobs(workspace)
            save(slack.maintainer, _open(slack, "/autolf review 10"))
            with _retraining(workspace):
                yield from _screens(workspace, slack, "during a retraining")
                yield from _events(bench, slack)


def ten_million(bench: Bench) -> Iterator[Measure]:
    with Sandbox() as slack:
        workspace = _workspace(bench, slack, "huge", "train_5", 50_000)
        run("bot", "run", "label", cwd=workspace.folder)
        _copy_traffic(workspace.db, 199, new_texts=19)
        with served(workspace, slack) as process:
            wait_for_jobs(workspace)
            save(slack.maintainer, _open(slack, "/autolf review 10"))
            yield from _screens(workspace, slack, "a million distinct")
            yield Measure("The same, memory of `serve`", megabytes(process), unit="MB")


def _screens(workspace: Workspace, slack: Sandbox, setting: str) -> Iterator[Measure]:
    maintainer = slack.maintainer

    def status() -> None:
        before = len(maintainer.ephemerals(maintainer.dm))
        maintainer.command("/autolf status")
        slack.wait_for(lambda: len(maintainer.ephemerals(maintainer.dm)) > before)

    def home() -> None:
        before = maintainer.home
        maintainer.open_home()
        maintainer.wait_change(before) if before else maintainer.wait_home()

    def median_ms(work: Callable[[], object]) -> float:
        return 1000 * seconds(work, runs=5)

    logged, waiting = messages.count(workspace.db), suggestions.count_waiting(workspace.db)
    size = f"{logged:,} logged, {waiting:,} waiting, {setting}"
    yield Measure(f"`/autolf status`: {size}", median_ms(status), 300, unit="ms")
    yield Measure("The Home tab, likewise", median_ms(home), 300, unit="ms")
    for command in (
        "review",
        "review 50",
        "history",
        "rules",
        "intents",
        "answers",
        "bugs",
        "report",
        "faq",
        "questions",
        "search my account",
        "intent balance",
    ):
        opening = median_ms(partial(_open, slack, f"/autolf {command}"))
        yield Measure(f"`/autolf {command}`, likewise", opening, 300, unit="ms")
    screen, presses = _open(slack, "/autolf review 100"), []
    while len(presses) < 5:
        start = time.perf_counter()
        screen.submit()
        screen = after(maintainer, screen)
        # The first press on untouched hard cases only asks about them.
        if "Not saved yet" not in screen.text:
            presses.append(1000 * (time.perf_counter() - start))
    work = "Save a screen and show the next, likewise"
    yield Measure(work, statistics.median(presses), 300, unit="ms")


def _events(bench: Bench, slack: Sandbox) -> Iterator[Measure]:
    askers = cycle([slack.add_user(f"Asker {number}") for number in range(200)])
    texts = queries(bench, _EVENTS)
    posts = [Post(user, user.dm, escape(text)) for text, user in zip(texts, askers, strict=False)]
    latencies: list[float] = []
    start = time.perf_counter()
    for first in range(0, _EVENTS, _EVENTS_A_BURST):
        latencies += slack.say_all(posts[first : first + _EVENTS_A_BURST]).latencies
    rate = len(latencies) / (time.perf_counter() - start)
    yield Measure("Events stored and acked, likewise", rate, 300, unit="a second", least=True)
    slowest = 1000 * statistics.quantiles(latencies, n=100)[-1]
    yield Measure(f"99% of those acks, in bursts of {_EVENTS_A_BURST}", slowest, 250, unit="ms")


def queries(bench: Bench, count: int) -> list[str]:
    folder = bench.data / "intents" / "clinc150"
    texts = [
        e.text
        for part in ("valid", "test", "train")
        for e in read_examples(folder / f"{part}.jsonl").examples
    ]
    forms = product(_OPENINGS, _ENDINGS, texts)
    return [f"{opening}{text}{ending}" for opening, ending, text in islice(forms, count)]


def trained_workspace(
    bench: Bench, slack: Sandbox, name: str, seed: str, without_intents: int = 0, **settings: object
) -> Workspace:
    folder: Path = bench.scratch / name
    folder.mkdir()
    data = read_examples(bench.data / "intents" / "clinc150" / f"{seed}.jsonl")
    left_out, train = sorted(data.intents)[:without_intents], bench.scratch / f"{name}.jsonl"
    write_examples((e for e in data.examples if e.intent not in left_out), train)
    # With this threshold every query waits for review, which is the hardest case for the screens.
    workspace = sandbox_workspace(folder, slack, train, threshold=1, **settings)
    train_first_model(workspace, read_training(workspace).data.examples)
    return workspace


def _workspace(
    bench: Bench, slack: Sandbox, name: str, seed: str, logged: int, pool: int | None = None
) -> Workspace:
    workspace = trained_workspace(bench, slack, name, seed, labeler={"pool": pool} if pool else {})
    texts = enumerate(queries(bench, logged))
    messages.log_all(workspace.db, (Message(f"file:{n}", "file", t, time.time()) for n, t in texts))
    return workspace


def _copy_traffic(db: Database, copies: int, new_texts: int = 0) -> None:
    """Sending millions through the sandbox would take a day, so they are written directly.

    Each copy is a day older. The first `new_texts` copies are distinct texts, as if labelled.
    """
    last = db.value("SELECT max(id) FROM texts")
    copied = {
        "predictions": "model, intent, confidence, fallback, entities",
        "suggestions": "intent, confidence, status, votes, likeliest, nearest, waiting",
    }
    for copy in track(range(1, copies + 1), "Copying the traffic"):
        values = {"copy": copy, "last": last, "shift": last * copy * (copy <= new_texts)}
        with db.writing_much(), db.transaction():
            if values["shift"]:
                db.write(
                    """INSERT INTO texts SELECT id + :shift, printf('copy%020d', id + :shift),
                        text || ' ' || :copy, 0, last_logged_at - 86400 * :copy, NULL
                    FROM texts WHERE id <= :last""",
                    values,
                )
                for table, columns in copied.items():
                    db.write(
                        f"""INSERT INTO {table} (text_id, {columns})
                        SELECT text_id + :shift, {columns} FROM {table} WHERE text_id <= :last""",
                        values,
                    )
            db.write(
                """INSERT INTO messages (origin, kind, text, text_id, sent_at, logged_at, model)
                SELECT printf('copy:%03d:%09d', :copy, id), kind, text, text_id + :shift,
                    sent_at - 86400 * (:copy % 80), logged_at, model
                FROM messages WHERE origin BETWEEN 'file:' AND 'file;' ORDER BY id""",
                values,
            )
    db.write("UPDATE texts SET asked = (SELECT count(*) FROM messages WHERE text_id = texts.id)")
    finding.catch_up(db)


@contextmanager
def served(workspace: Workspace, slack: Sandbox) -> Iterator[psutil.Process]:
    with serve_process(workspace, slack, stderr=subprocess.DEVNULL) as process:
        slack.wait_connected()
        yield psutil.Process(process.pid)


@contextmanager
def _retraining(workspace: Workspace) -> Iterator[None]:
    """Keeps a retraining under way."""
    done = threading.Event()

    def keep_asking() -> None:
        while not done.wait(0.5):
            jobs.Retrain().request(workspace.db)

    threading.Thread(target=keep_asking, daemon=True).start()
    time.sleep(3)
    try:
        yield
    finally:
        done.set()


def _open(slack: Sandbox, command: str) -> Screen:
    if slack.maintainer.modal:
        slack.maintainer.modal.close()
    slack.maintainer.command(command)
    return slack.maintainer.wait_modal()
