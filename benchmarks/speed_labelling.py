"""Rows of the speed table that need no running bot. All use CLINC150."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import competitor
from benchmarks.bulk import half_of
from benchmarks.timing import Bench, Measure, peak_megabytes, run, seconds, write_examples
from labeling import votes
from labeling.encoder import load_encoder
from labeling.examples import Example, TrainingData
from labeling.intents.frozen import FrozenLabeler
from labeling.intents.lfs.words import WordRule
from labeling.text import normalize
from labeling.text.queries import Queries, plain_words
from storage.formats.output import write_rows
from storage.formats.rows import read_rows
from storage.rasa.datasets import read_examples

_QUERIES = 15_000
_PEER = "sentence-transformers + logistic regression"


def label_model(bench: Bench) -> Iterator[Measure]:
    """No timed query is among the examples, or in the pool that the labeler was fitted on."""
    queries, output = _new_queries(bench), bench.scratch / "labels.jsonl"
    pool = _write_pool(bench, "queries", (query.text for query in queries))

    def right(half: bool) -> str:
        known = _seed(bench, half).intents
        rows = zip(read_rows(output), queries, strict=True)
        hits = [row["intent"] == query.intent for row, query in rows if query.intent in known]
        return f"{np.mean(hits):.1%} right"

    def peer(encoder: str, half: bool) -> tuple[float, str]:
        model, fitted = bench.scratch / "peer.npz", _peer_classifier(bench, half)
        np.savez(model, weights=fitted.coef_.T, bias=fitted.intercept_, intents=fitted.classes_)
        run("benchmarks.speed_peer", encoder, _write_pool(bench, "warm", ["hello"]), model, output)
        took = seconds(partial(run, "benchmarks.speed_peer", encoder, pool, model, output))
        return took, f"{encoder} + logistic regression, {right(half)}"

    def ours(half: bool, *options: str) -> tuple[str, float]:
        label = ("label", pool, "--model", _saved_labeler(bench, half), "-o", output, *options)
        took = seconds(partial(run, "bot", *label), runs=3)
        command = " ".join(["autolf label --model", *options])
        traffic = f"{len(queries):,} new queries" + ", half of which fit no intent" * half
        return f"`{command}`, {traffic}, whole process, {right(half)}", took

    usual = peer("sentence-transformers", False)
    yield Measure(*ours(False), 15, *usual)
    yield Measure(*ours(False, "--exact"), 5, *usual)
    work, took = ours(True)
    yield Measure(work, took, 10, *peer("sentence-transformers", True))
    yield Measure("The same, beside the fastest peer", took, 2, *peer("fastembed", True))


def label_archive(bench: Bench) -> Iterator[Measure]:
    texts = [query.text for query in _new_queries(bench)]
    distinct = [f"{text} {n}" for n in range(10) for text in texts]
    pools: dict[str, tuple[list[str], int]] = {
        f"{len(distinct):,} distinct queries": (distinct, len(distinct)),
        f"a million rows of {len(texts):,} queries": (texts, 1_000_000),
        f"ten million rows of {len(texts):,} queries": (texts, 10_000_000),
    }
    options = ("--model", _saved_labeler(bench), "-o", bench.scratch / "labels.jsonl")
    for size, (source, rows) in pools.items():
        pool = _write_pool(bench, "archive", islice(cycle(source), rows))
        start = time.perf_counter()
        peak = peak_megabytes("label", pool, *options)
        rate = rows / (time.perf_counter() - start)
        yield Measure(f"`autolf label --model`, {size}", rate, unit="rows a second")
        yield Measure("The same, most memory", peak, unit="MB")


def dask_workers(bench: Bench) -> Iterator[Measure]:
    import distributed

    def on_cluster(workers: int, pool: Path) -> float:
        label = ("label", pool, "--model", _saved_labeler(bench))
        # Dask sets OMP_NUM_THREADS here, which would keep all later rows to one core.
        with (
            patch.dict(os.environ),
            distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                local_directory=bench.scratch,
            ) as cluster,
        ):
            options = ("--dask", cluster.scheduler_address, "-o", bench.scratch / "labels.jsonl")
            return seconds(partial(run, "bot", *label, *options))

    for copies in (2, 20):
        texts = [f"{query.text} {n}" for n in range(copies) for query in _new_queries(bench)]
        pool = _write_pool(bench, "dask", texts)
        work = f"`autolf label --dask`, {len(texts):,} distinct queries, two one-thread workers"
        yield Measure(work, on_cluster(2, pool), 1.7, on_cluster(1, pool), "one such worker")


def word_functions(bench: Bench) -> Iterator[Measure]:
    import pandas as pd
    from snorkel.labeling import LabelingFunction, PandasLFApplier
    from snorkel.labeling.model import MajorityLabelVoter

    examples = _split(bench, "train")
    texts = [example.text for example in examples[::3]]
    intents = sorted({example.intent for example in examples})
    intent_of = {word: e.intent for e in examples for word in plain_words(e.text)}
    counts = Counter(word for example in examples for word in plain_words(example.text))
    rules = [WordRule(intent_of[word], (word,)) for word, _ in counts.most_common(400)[100:]]
    results = {}

    def ours() -> None:
        cast = votes.apply(rules, Queries(texts), intents)
        results["ours"] = votes.majority_vote(cast, len(intents))

    def has_word(row: Any, word: str, label: int) -> int:
        return label if word in row.words else votes.ABSTAIN

    functions = [
        LabelingFunction(r.name, has_word, {"word": r.words[0], "label": intents.index(r.intent)})
        for r in rules
    ]

    def snorkel() -> None:
        # Each text is split once, not once an LF, which is the faster way to use Snorkel.
        table = pd.DataFrame({"words": [set(plain_words(text)) for text in texts]})
        matrix = PandasLFApplier(functions).apply(table, progress_bar=False)
        results["peer"] = MajorityLabelVoter(len(intents)).predict(matrix)

    own, peer = seconds(ours, runs=9), seconds(snorkel)
    if not np.array_equal(results["ours"], results["peer"]):
        raise RuntimeError("the votes differ from Snorkel's")
    work = f"Apply {len(rules)} word LFs to {len(texts):,} texts and vote"
    yield Measure(work, own, 100, peer, "Snorkel's PandasLFApplier + MajorityLabelVoter")


def one_query(bench: Bench) -> Iterator[Measure]:
    encoder, fitted = load_encoder(), _peer_classifier(bench)
    pool = [example.text for example in _split(bench, "train")[::3]]
    model = FrozenLabeler.fit(_split(bench, "train_5"), pool, encoder)
    texts = [example.text for example in _split(bench, "valid")[::10]]
    ours, theirs = cycle(texts), cycle(texts)
    own = seconds(lambda: model.predict([next(ours)], encoder, "timed"), len(texts))
    peer = seconds(lambda: fitted.predict_proba(competitor.embed([next(theirs)])), len(texts))
    yield Measure("One query through the embedded NLU's model", own, 4, peer, _PEER)


def start_up(bench: Bench) -> Iterator[Measure]:
    yield Measure("`autolf --help`", seconds(partial(run, "bot", "--help"), runs=5), 0.3)
    line = _write_pool(bench, "line", ["could you say that a bit more slowly"])
    label = partial(run, "bot", "label", line, "--model", _saved_labeler(bench))
    yield Measure("`autolf label --model`, one line", seconds(label, runs=5), 1.5)


@cache
def _split(bench: Bench, name: str) -> tuple[Example, ...]:
    return read_examples(bench.data / "intents" / "clinc150" / f"{name}.jsonl").examples


@cache
def _shuffled(bench: Bench) -> list[Example]:
    """The distinct queries of all splits, less the examples."""
    every = (*_split(bench, "train"), *_split(bench, "valid"), *_split(bench, "test"))
    known = {normalize(example.text) for example in _split(bench, "train_5")}
    distinct = {key: example for example in every if (key := normalize(example.text)) not in known}
    examples = list(distinct.values())
    return [examples[row] for row in np.random.default_rng(0).permutation(len(examples))]


def _new_queries(bench: Bench) -> list[Example]:
    return _shuffled(bench)[:_QUERIES]


def _seed(bench: Bench, half: bool) -> TrainingData:
    seed = TrainingData(_split(bench, "train_5"))
    return half_of(seed) if half else seed


def _saved_labeler(bench: Bench, half: bool = False) -> Path:
    folder, seed = bench.scratch / f"labeler-{half}", bench.scratch / "seed.jsonl"
    if not folder.exists():
        pool = _write_pool(bench, "history", (query.text for query in _shuffled(bench)[_QUERIES:]))
        write_examples(_seed(bench, half).examples, seed)
        run("bot", "label", pool, "--train", seed, "--save", folder)
    return folder


def _peer_classifier(bench: Bench, half: bool = False) -> Any:
    examples = _seed(bench, half).examples
    vectors = competitor.embed([example.text for example in examples])
    return competitor.fit(vectors, [example.intent for example in examples])


def _write_pool(bench: Bench, name: str, texts: Iterable[str]) -> Path:
    path = bench.scratch / f"{name}.jsonl"
    write_rows(({"text": text} for text in texts), path, ["text"])
    return path
