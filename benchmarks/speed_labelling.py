"""Rows of the speed table that need no running bot. All use CLINC150."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import competitor
from benchmarks.timing import Bench, Measure, peak_megabytes, run, seconds
from labeling import votes
from labeling.encoder import load_encoder
from labeling.examples import Example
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
    queries = _new_queries(bench)
    pool, output = (
        _write_pool(bench, "queries", (query.text for query in queries)),
        bench.scratch / "labels.jsonl",
    )
    peer_model, fitted = bench.scratch / "peer.npz", _peer_classifier(bench)
    np.savez(peer_model, weights=fitted.coef_.T, bias=fitted.intercept_, intents=fitted.classes_)

    def right() -> str:
        guesses = [row["intent"] for row in read_rows(output)]
        hits = [guess == query.intent for guess, query in zip(guesses, queries, strict=True)]
        return f"{np.mean(hits):.2%} right"

    peer = seconds(partial(run, "benchmarks.speed_peer", pool, peer_model, output))
    peer_name = f"{_PEER}, {right()}"
    label = partial(run, "bot", "label", pool, "--model", _saved_labeler(bench), "-o", output)
    for options, target in (((), 10), (("--exact",), 5)):
        ours = seconds(partial(label, *options), runs=3)
        command = " ".join(["autolf label --model", *options])
        work = f"`{command}`, {len(queries):,} new queries, whole process, {right()}"
        yield Measure(work, ours, target, peer, peer_name)


def label_archive(bench: Bench) -> Iterator[Measure]:
    texts = [query.text for query in _new_queries(bench)]
    pools = {
        f"{10 * len(texts):,} distinct queries": [f"{t} {n}" for n in range(10) for t in texts],
        f"a million rows of {len(texts):,} queries": list(islice(cycle(texts), 1_000_000)),
    }
    options = ("--model", _saved_labeler(bench), "-o", bench.scratch / "labels.jsonl")
    for size, rows in pools.items():
        pool, start = _write_pool(bench, "archive", rows), time.perf_counter()
        peak = peak_megabytes("label", pool, *options)
        rate = len(rows) / (time.perf_counter() - start)
        yield Measure(f"`autolf label --model`, {size}", rate, unit="rows a second")
        yield Measure("The same, most memory", peak, unit="MB")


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


@cache
def _saved_labeler(bench: Bench) -> Path:
    pool = _write_pool(bench, "history", (query.text for query in _shuffled(bench)[_QUERIES:]))
    seed, folder = bench.data / "intents" / "clinc150" / "train_5.jsonl", bench.scratch / "labeler"
    run("bot", "label", pool, "--train", seed, "--save", folder)
    return folder


@cache
def _peer_classifier(bench: Bench) -> Any:
    examples = _split(bench, "train_5")
    vectors = competitor.embed([example.text for example in examples])
    return competitor.fit(vectors, [example.intent for example in examples])


def _write_pool(bench: Bench, name: str, texts: Iterable[str]) -> Path:
    path = bench.scratch / f"{name}.jsonl"
    write_rows(({"text": text} for text in texts), path, ["text"])
    return path
