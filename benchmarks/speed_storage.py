"""Rows of the speed table on how the database grows."""

import time
from collections.abc import Iterator

from benchmarks.timing import Bench, Measure
from labeling.encoder import load_encoder
from storage.db import Database, messages
from storage.db.messages import Message
from storage.db.vectors import CachingEncoder
from storage.rasa.datasets import read_pool


def database_growth(bench: Bench) -> Iterator[Measure]:
    texts = list(dict.fromkeys(read_pool(bench.data / "intents" / "clinc150" / "valid.jsonl")))
    db = Database(bench.scratch / "growth.db")

    def size_after_asking(round_: int) -> int:
        stamps = (f"{1_700_000_000 + round_}.{number:06}" for number in range(len(texts)))
        asked = (
            Message(messages.slack_origin("C0123456789", ts), "channel", text, time.time(), ts=ts)
            for ts, text in zip(stamps, texts, strict=True)
        )
        messages.log_all(db, asked)
        CachingEncoder(load_encoder(), db).encode(texts)
        db.close()  # which moves the write-ahead log into the file
        return db.path.stat().st_size

    db.close()
    empty, once, twice = db.path.stat().st_size, size_after_asking(0), size_after_asking(1)
    work = "Database growth for a message"
    yield Measure(f"{work} with a new text, and its vector", (once - empty) / len(texts), unit="B")
    yield Measure(f"{work} that repeats a text", (twice - once) / len(texts), unit="B")
