"""How long a search takes with a million messages. Run `python -m benchmarks.search`.

The rows go straight into the database. Texts are random runs of made-up words, as common as Zipf's
law says, and their vectors are random, but for a few real texts that the search has to find.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.timing import seconds
from bot import jobs
from bot.jobs import runner
from bot.sandbox import Sandbox
from bot.sandbox.hosting import sandbox_workspace
from bot.search import finding, labelling, screen, views
from bot.search.screen import Search
from bot.slack import kit
from bot.slack.widgets import Titles
from bot.workspace import Workspace
from labeling.progress import track
from storage.db import examples, messages
from storage.db.messages import Message

_AT_ONCE = 50_000
_REAL = ["I would like my money back", "can I be reimbursed for this"]
_SEARCHES = {
    "a rare word": Search("w20000"),
    "a word in half the texts": Search("w1"),
    "two common words": Search("w1 w2"),
    "a common word, and filters that nothing passes": Search("w1", kit.token("rare"), channel="C0"),
    "a word that only meaning finds": Search("refund"),
}


def fill(workspace: Workspace, count: int) -> None:
    db, encoder, random = workspace.db, workspace.encoder, np.random.default_rng(0)
    messages.log_all(db, (Message(text, "file", text, time.time()) for text in _REAL))
    dimensions = encoder.encode(_REAL).shape[1]
    examples.add_intent(db, "rare", "U0")
    weights = 1 / np.arange(1, 30_001)
    db.rows("PRAGMA synchronous = OFF")
    for start in track(range(10, count + 10, _AT_ONCE), "Filling"):
        ids = range(start, min(start + _AT_ONCE, count + 10))
        words = 1 + random.choice(len(weights), (len(ids), 8), p=weights / weights.sum())
        texts = ("w" + " w".join(map(str, row)) for row in words.tolist())
        vectors = random.standard_normal((len(ids), dimensions), np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        with db.transaction():
            db.write_many(
                "INSERT INTO texts VALUES (?1, printf('%024d', ?1), ?2, 1, unixepoch(), NULL)",
                zip(ids, texts, strict=True),
            )
            db.write_many(
                "INSERT INTO vectors VALUES (?, printf('%024d', ?), ?)",
                ((encoder.identity, n, v.tobytes()) for n, v in zip(ids, vectors, strict=True)),
            )
            db.write(
                """INSERT INTO messages (origin, kind, channel, text, text_id, sent_at, logged_at,
                    model) SELECT key, 'channel', 'C' || (id % 9), text, id, last_logged_at,
                    last_logged_at, 'm' FROM texts WHERE id >= ?""",
                [start],
            )
            db.write(
                """INSERT INTO predictions (text_id, model, intent, confidence, fallback, entities)
                SELECT id, 'm', 'i' || (id % 50), id % 100 / 100.0, 0, '[]'
                FROM texts WHERE id >= ?""",
                [start],
            )
    db.rows("PRAGMA synchronous = FULL")


def works(workspace: Workspace) -> Iterator[tuple[str, Callable[[], object], int]]:
    """Each with its name and its number of runs."""

    def first_screen(search: Search) -> None:
        begun = screen.begun(workspace.db, search)
        results = labelling.results(workspace, begun.shown)
        views.search_view(begun, None, results, Titles.read(workspace.db))

    def job(search: Search) -> None:
        runner.run_now(workspace, jobs.Search("search:0", vars(search), []))

    yield "Indexing all of them", partial(finding.catch_up, workspace.db), 1
    if len(screen.finished(workspace, Search("refund")).alike or []) != len(_REAL):
        raise RuntimeError("the real texts were not found by their meaning")
    for name, search in _SEARCHES.items():
        yield f"First screen: {name}", partial(first_screen, search), 5
        yield f"With meaning: {name}", partial(job, search), 3


@click.command(help=__doc__)
@click.option("--count", default=1_000_000, show_default=True, help="Distinct texts.")
def main(count: int) -> None:
    with TemporaryDirectory() as folder, Sandbox() as slack:
        workspace = sandbox_workspace(Path(folder), slack, None)
        fill(workspace, count)
        for name, work, runs in works(workspace):
            start = time.process_time()
            elapsed = seconds(work, runs)
            processor = (time.process_time() - start) / runs
            click.echo(f"| {name} | {elapsed * 1000:,.0f} ms | {processor * 1000:,.0f} ms |")


if __name__ == "__main__":
    main()
