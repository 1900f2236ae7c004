"""The seeds and pools that the labeler is measured on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from labeling.examples import Example, TrainingData
from labeling.text import normalize
from storage.rasa.datasets import read_examples

OUT_OF_SCOPE = "out_of_scope"
HINT3 = ("hint3-curekart", "hint3-sofmattress")
PAPER_SETS = ("askgit", "msa", "askubuntu-paper", "stackoverflow-paper")
_POOLS = {
    **dict.fromkeys(("banking77", "clinc150"), "train"),
    **dict.fromkeys(("vira", "atis", "dstc11-insurance", "xsid-zh", "xsid-de"), "traffic"),
}


@dataclass(frozen=True)
class Task:
    seed: TrainingData
    pool: Sequence[Example]
    """Its labels are for scoring only."""

    @property
    def texts(self) -> list[str]:
        return [example.text for example in self.pool]

    @property
    def truth(self) -> np.ndarray:
        return np.array([example.intent for example in self.pool])

    @property
    def in_scope(self) -> np.ndarray:
        return np.isin(self.truth, self.seed.intents)


def rows(data: Path, name: str) -> list[Example]:
    return list(read_examples(data / "intents" / f"{name}.jsonl").examples)


def traffic_halves(data: Path, name: str) -> list[tuple[list[Example], list[Example]]]:
    """HINT3's only traffic is its test file, so each half tests a bot that logged the other."""
    test = rows(data, f"{name}/test")
    Random(0).shuffle(test)
    return [(test[half::2], test[1 - half :: 2]) for half in (0, 1)]


def fixed(data: Path, name: str, seed: str, pool: str = "test") -> Task:
    return Task(TrainingData(tuple(rows(data, f"{name}/{seed}"))), rows(data, f"{name}/{pool}"))


def split(examples: Sequence[Example], n_seed: Callable[[int], int], run: int) -> Task:
    """Of an intent with n examples, a random `n_seed(n)` are the seed."""
    by_intent = defaultdict(list)
    for row in np.random.default_rng(run).permutation(len(examples)):
        by_intent[examples[row].intent].append(examples[row])
    seed, pool = [], by_intent.pop(OUT_OF_SCOPE, [])
    for same in by_intent.values():
        seed += same[: n_seed(len(same))]
        pool += same[n_seed(len(same)) :]
    return Task(TrainingData(tuple(seed)), pool)


def thirty_percent(examples: Sequence[Example], runs: int) -> list[Task]:
    return [split(examples, lambda n: max(1, round(0.3 * n)), run) for run in range(runs)]


def sampled(task: Task, size: int) -> Task:
    chosen = np.random.default_rng(0).permutation(len(task.pool))[:size]
    return Task(task.seed, [task.pool[row] for row in chosen])


def unseen(data: Path) -> dict[str, list[tuple[list[str], Task]]]:
    """Pools, each with test rows that are in neither it nor the examples."""

    def apart(task: Task, pool: list[str]) -> tuple[list[str], Task]:
        held = {normalize(text) for text in task.texts}
        return [text for text in pool if normalize(text) not in held], task

    found = {}
    for name, pool in _POOLS.items():
        task = fixed(data, name, "train_5")
        known = {normalize(example.text) for example in task.seed.examples}
        task = Task(task.seed, [row for row in task.pool if normalize(row.text) not in known])
        found[name] = [apart(task, [row.text for row in rows(data, f"{name}/{pool}")])]
    for name in HINT3:
        # Their only traffic is the test file, so each half is the other's pool.
        whole = sampled(fixed(data, name, "train"), 10**6)
        known = {normalize(example.text) for example in whole.seed.examples}
        new = [row for row in whole.pool if normalize(row.text) not in known]
        halves = [Task(whole.seed, new[half::2]) for half in (0, 1)]
        found[name] = [apart(halves[half], halves[1 - half].texts) for half in (0, 1)]
    return found


def without_intents(task: Task, share: float, run: int) -> Task:
    intents = task.seed.intents
    gone = set(np.random.default_rng(run).permutation(intents)[: round(share * len(intents))])
    kept = tuple(example for example in task.seed.examples if example.intent not in gone)
    return Task(TrainingData(kept), task.pool)


def validation(data: Path) -> dict[str, Task]:
    """Training, validation and traffic files only."""
    return {
        "banking77": sampled(split(rows(data, "banking77/train"), lambda n: 5, 0), 3000),
        "clinc150": sampled(fixed(data, "clinc150", "train_5", "valid"), 3000),
        "vira": sampled(fixed(data, "vira", "train_5", "traffic"), 3000),
    }
