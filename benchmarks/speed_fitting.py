"""How long the labeler takes to fit and refit."""

import resource
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks import labeler_tasks as tasks
from benchmarks.labeler_tasks import Remembering
from benchmarks.timing import Bench, Measure, seconds
from labeling.encoder import load_encoder
from labeling.examples import TrainingData
from labeling.intents import Answer, Feedback, Labeler

_OPENINGS = ("", "hi, ", "hello ", "hey there, ", "please ", "quick question: ", "ok so ")


def fit_small(bench: Bench) -> Iterator[Measure]:
    task = tasks.fixed(bench.data, "banking77", "train_5")
    taken = seconds(lambda: Labeler.fit(task.seed, task.texts, load_encoder()))
    yield Measure("Fit 385 examples with a pool of 3,080, encoding included", taken, 20)


def refit(bench: Bench) -> Iterator[Measure]:
    task = tasks.fixed(bench.data, "banking77", "train_5", "train")
    pool = [opening + text for opening in _OPENINGS[:2] for text in task.texts][:20_000]
    approved = tuple(tasks.sampled(task, 250).pool)
    data = TrainingData(task.seed.examples + approved)
    feedback = Feedback(tuple(Answer(example.text, example.intent) for example in approved))
    encoder = Remembering(load_encoder())
    encoder.encode(pool)
    labeler = Labeler.fit(task.seed, pool, encoder)
    taken = seconds(lambda: labeler.refit(data, pool, feedback).label(pool), runs=3)
    yield Measure("Refit after 250 approvals and relabel 20,000 queries, vectors kept", taken, 3)


def regenerate(bench: Bench) -> Iterator[Measure]:
    # In a process of its own, so that the peak of memory is this work's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        taken, megabytes = process.submit(_regenerate, bench.data).result()
    work = "Fit 150 intents, 15,000 examples and 100,000 unlabelled, encoding included"
    yield Measure(work, taken, 180)
    yield Measure("Its peak memory", megabytes, 2000, unit="MB")


def _regenerate(folder: Path) -> tuple[float, float]:
    examples = [e for e in tasks.rows(folder, "clinc150/train") if e.intent != tasks.OUT_OF_SCOPE]
    names = ("clinc150/valid", "clinc150/test", "banking77/train", "banking77/test")
    texts = [example.text for name in names for example in tasks.rows(folder, name)]
    pool = [opening + text for opening in _OPENINGS for text in texts]
    pool = [pool[row] for row in np.random.default_rng(0).permutation(len(pool))[:100_000]]
    taken = seconds(lambda: Labeler.fit(TrainingData(tuple(examples)), pool, load_encoder()))
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
