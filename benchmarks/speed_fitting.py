"""How long the labeler takes to fit."""

from collections.abc import Iterator

from benchmarks import labeler_tasks as tasks
from benchmarks.timing import Bench, Measure, seconds
from labeling.encoder import load_encoder
from labeling.intents import Labeler


def fit_small(bench: Bench) -> Iterator[Measure]:
    task = tasks.fixed(bench.data, "banking77", "train_5")
    taken = seconds(lambda: Labeler.fit(task.seed, task.texts, load_encoder()))
    yield Measure("Fit 385 examples with a pool of 3,080, encoding included", taken, 20)
