"""The seeds and pools that the labeler is measured on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeling.examples import Example, TrainingData
from storage.rasa.datasets import read_examples

OUT_OF_SCOPE = "out_of_scope"
PAPER_SETS = ("askgit", "msa", "askubuntu-paper", "stackoverflow-paper")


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


def reported(data: Path) -> dict[str, Task]:
    """The test splits. No setting was chosen on them."""
    few = [(name, seed) for name in ("banking77", "clinc150") for seed in ("train_5", "train_10")]
    real = [("hint3-curekart", "train"), ("hint3-sofmattress", "train")]
    return {f"{name} {seed}": fixed(data, name, seed) for name, seed in few + real}


def validation(data: Path) -> dict[str, list[Task]]:
    """Training and validation material only."""
    small = [
        rows(data, f"{name}/train") + rows(data, f"{name}/test")
        for name in ("chatbot", "webapplications")
    ]
    hint3 = [rows(data, f"hint3-{name}/train") for name in ("curekart", "sofmattress")]
    projects = [
        read_examples(data / "rasa-projects" / name).examples
        for name in ("financial-demo", "helpdesk-assistant")
    ]
    return {
        "banking77 train": [sampled(split(rows(data, "banking77/train"), lambda n: 5, 0), 3000)],
        "clinc150 valid": [fixed(data, "clinc150", "train_5", "valid")],
        "hint3 train": [task for each in hint3 for task in thirty_percent(each, 4)],
        "Rasa projects": [task for each in projects for task in thirty_percent(each, 3)],
        "chatbot, webapplications": [task for each in small for task in thirty_percent(each, 4)],
    }
