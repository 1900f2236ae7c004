"""How often the report's range holds the true accuracy, and how wide it is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument, print_table
from benchmarks.labeler_tasks import HINT3, Task, fixed, rows, sampled
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.evaluation.accuracy import Graded, estimate_accuracy, estimate_share
from labeling.examples import Example, TrainingData
from labeling.intents import Answer, Feedback, Labeler

WEEKS, TRAFFIC, CHECKS, OTHER_READS = 400, 1_000, 60, 240
_POOL, _UNSEEN = 1_000, 1_500


@dataclass(frozen=True)
class Population:
    """Messages that neither model has seen, from which each week's traffic is drawn."""

    confidence: np.ndarray
    """Of the model that handles them."""
    has_intent: np.ndarray
    right: np.ndarray


def tasks(data: Path) -> Iterator[tuple[str, Task, Sequence[Example]]]:
    for name, pool in (("banking77", "train"), ("clinc150", "train"), ("vira", "traffic")):
        unseen = sampled(fixed(data, name, "train_5"), _UNSEEN).pool
        yield name, sampled(fixed(data, name, "train_5", pool), _POOL), unseen
    for name in HINT3:
        # Only its test split is real traffic.
        real = sampled(fixed(data, name, "train"), len(rows(data, f"{name}/test")))
        third = len(real.pool) // 3
        yield name, Task(real.seed, real.pool[:third]), real.pool[third:]


def populations(task: Task, unseen: Sequence[Example], encoder: Encoder) -> dict[str, Population]:
    """For the model that handled the week, and for the one retrained on its least sure texts."""
    before = Labeler.fit(task.seed, task.texts, encoder)
    order = np.argsort([label.confidence for label in before.label(task.texts)])
    read, unread = ([task.pool[row] for row in part] for part in np.split(order, [OTHER_READS]))
    approved = [example for example in read if example.intent in task.seed.intents]
    after = before.refit(
        TrainingData((*task.seed.examples, *approved)),
        [example.text for example in unread],
        Feedback(tuple(Answer(example.text) for example in read if example not in approved)),
    )
    truth = np.array([example.intent for example in unseen])
    guesses, new_guesses = (
        [label.likeliest[0] for label in labeler.label([example.text for example in unseen])]
        for labeler in (before, after)
    )
    handled = Population(
        np.array([confidence for _, confidence in guesses]),
        np.isin(truth, task.seed.intents),
        truth == [intent for intent, _ in guesses],
    )
    shuffled = np.random.default_rng(0).permutation(handled.confidence)
    return {
        "handled it": handled,
        "just deployed": replace(handled, right=truth == [intent for intent, _ in new_guesses]),
        "overconfident": replace(handled, confidence=handled.confidence**0.1),
        "confidence is noise": replace(handled, confidence=shuffled),
    }


def score(population: Population) -> list[str]:
    rng = np.random.default_rng(0)
    truth = population.right[population.has_intent].mean()
    bands = (np.minimum(population.confidence * 20, 19).astype(int) + 0.5) / 20
    ranges, plain = [], []
    for _ in range(WEEKS):
        traffic = rng.integers(len(bands), size=TRAFFIC)
        checks = [
            Graded(bands[row], population.right[row] if population.has_intent[row] else None)
            for row in rng.choice(traffic, CHECKS)
        ]
        found = estimate_accuracy(checks, Counter(bands[traffic].tolist()))
        graded = [check.is_right for check in checks if check.is_right is not None]
        ranges.append((found.low, found.high) if found else (0.0, 1.0))
        plain.append(estimate_share(sum(graded), len(graded)).width)
    low, high = np.array(ranges).T
    return [
        f"{population.has_intent.mean():.0%}",
        f"{truth:.1%}",
        f"{np.mean((low <= truth) & (truth <= high)):.1%}",
        f"{100 * np.mean(high - low):.1f}",
        f"{np.mean(high - low <= 0.25):.0%}",
        f"{100 * np.mean(plain):.1f}",
    ]


def table(data: Path) -> Iterator[Sequence[str]]:
    encoder = MemoEncoder(load_encoder())
    yield "Set", "Model", "Has an intent", "Accuracy", "Held", "Width", "At most 25", "Checks alone"
    for name, task, unseen in tasks(data):
        for model, population in populations(task, unseen, encoder).items():
            yield name, model, *score(population)


@click.command(help=__doc__)
@data_argument
def main(data: Path) -> None:
    print_table(table(data))


if __name__ == "__main__":
    main()
