"""How much better the serving model gets for each message that a maintainer reads."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

import click
import numpy as np
from matplotlib.figure import Figure

from benchmarks import competitor
from benchmarks.command_line import data_argument
from benchmarks.labeler_tasks import HINT3, rows, split, traffic_halves
from benchmarks.reviewer import Review, reviewing
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import Example, TrainingData
from labeling.intents import Labeler
from labeling.intents.selection import Candidate, plan_review
from labeling.text import normalize
from storage.rasa.datasets import read_examples

TRAFFIC = {"banking77": "train", "clinc150": "train", "vira": "traffic", "atis": "traffic"}
READS = (40, 100, 200, 500, 1000, 1500)
REFITS = (*range(250, 501, 50), *range(625, 1501, 125))
"""To save time, both sides refit only at these reads once they are past `_IN_FULL`."""
_IN_FULL = 200
PLOT = Path(__file__).parent.parent / "docs" / "images" / "reading.png"

Curve = dict[int, float]


@dataclass(frozen=True)
class Bot:
    examples: Sequence[Example]
    traffic: Sequence[Example]
    test: Sequence[Example]

    @property
    def unseen(self) -> list[Example]:
        """The test rows that have an intent, and are neither examples nor traffic."""
        seen = {normalize(row.text) for row in (*self.examples, *self.traffic)}
        intents = {example.intent for example in self.examples}
        return [r for r in self.test if r.intent in intents and normalize(r.text) not in seen]

    @property
    def waiting(self) -> list[Example]:
        """The traffic's distinct texts that are not examples."""
        known = {normalize(example.text) for example in self.examples}
        distinct = {normalize(row.text): row for row in reversed(self.traffic)}
        return [row for key, row in distinct.items() if key not in known]

    def accuracy(self, guesses: Sequence[str | None]) -> float:
        pairs = zip(guesses, self.unseen, strict=True)
        return 100 * float(np.mean([guess == row.intent for guess, row in pairs]))


def bots(data: Path, name: str) -> list[Bot]:
    if name in HINT3:
        return [Bot(rows(data, f"{name}/train"), *halves) for halves in traffic_halves(data, name)]
    return [Bot(*(rows(data, f"{name}/{part}") for part in ("train_5", TRAFFIC[name], "test")))]


def inbox(bot: Bot, encoder: Encoder) -> Curve:
    """The competitor's review: lowest confidence first, retrained after each batch."""

    def vectors(some: Sequence[Example]) -> np.ndarray:
        return encoder.encode([each.text for each in some])

    examples, intents = list(bot.examples), {example.intent for example in bot.examples}
    waiting = bot.waiting
    stops = sorted({*READS, *range(0, _IN_FULL, 50), *REFITS})
    curve = {}
    for reads, then in zip(stops, [*stops[1:], stops[-1]], strict=True):
        model = competitor.fit(vectors(examples), [example.intent for example in examples])
        if reads in READS:
            curve[reads] = bot.accuracy(model.predict(vectors(bot.unseen)))
        if waiting:
            order = np.argsort(model.predict_proba(vectors(waiting)).max(axis=1))
            read, waiting = ([waiting[n] for n in part] for part in np.split(order, [then - reads]))
            examples += [row for row in read if row.intent in intents]
    return curve


def next_models_accuracy(review: Review, bot: Bot) -> float:
    trial = review.workspace.nlu.trial(review.trainable(), [row.text for row in bot.unseen])
    return bot.accuracy([prediction.intent for prediction in trial.predictions])


def autolf(bot: Bot, encoder: Encoder) -> Curve:
    curve: Curve = {}
    with reviewing(TrainingData(tuple(bot.examples)), encoder) as review:
        review.log(bot.traffic)
        for reads in READS:
            before = review.reads
            review.read(min(reads, _IN_FULL) - review.reads)
            for stop in (stop for stop in REFITS if stop <= reads):
                review.read(stop - review.reads, refitting=False)
            is_same = curve and review.reads == before
            curve[reads] = curve[max(curve)] if is_same else next_models_accuracy(review, bot)
            print(f"  {curve[reads]:.1f}% after {review.summary()}", flush=True)
    return curve


def curves(data: Path, encoder: Encoder) -> None:
    found = {}
    for name in (*TRAFFIC, *HINT3):
        print(name)
        found[name] = [_mean([side(bot, encoder) for bot in bots(data, name)]) for side in SIDES]
        for side, curve in zip(SIDES, found[name], strict=True):
            print(name, side.__name__, *(f"{reads}: {each:.1f}" for reads, each in curve.items()))
    plot(found)


SIDES = {autolf: ("autolf", "tab:blue"), inbox: ("Inbox sorted by lowest confidence", "0.5")}


def _mean(some: Sequence[Curve]) -> Curve:
    return {reads: float(np.mean([curve[reads] for curve in some])) for reads in READS}


def plot(found: dict[str, list[Curve]]) -> None:
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    panels = figure.subplots(2, 3, sharex=True).ravel()
    for panel, (name, both) in zip(panels, found.items(), strict=True):
        for curve, (label, colour) in zip(both, SIDES.values(), strict=True):
            panel.plot(list(curve), list(curve.values()), ".-", color=colour, label=label)
        panel.set(title=name, xticks=[0, 500, 1000, 1500])
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.3)
    figure.supxlabel("Messages read")
    figure.supylabel("Accuracy on unseen texts (%)")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False
    )
    figure.savefig(PLOT, dpi=130)


def small_bots(data: Path) -> Iterator[tuple[str, TrainingData, Sequence[Example]]]:
    for name in HINT3:
        yield name, TrainingData(tuple(rows(data, f"{name}/train"))), rows(data, f"{name}/test")
    for name, count in product(("banking77", "clinc150"), (2, 3, 5)):
        every = rows(data, f"{name}/train")
        kept = Random(count).sample(TrainingData(tuple(every)).intents, count)
        task = split([row for row in every if row.intent in kept], lambda _: 5, 0)
        yield f"{name}, {count} intents", task.seed, task.pool
    annotated = {
        "askgit": rows(data, "askgit/all"),
        "chatbot": rows(data, "chatbot/train") + rows(data, "chatbot/test"),
        "stackoverflow": rows(data, "stackoverflow-paper/all"),
        "financial-demo": read_examples(data / "rasa-projects/financial-demo/data").examples,
    }
    for name, examples in annotated.items():
        task = split(examples, lambda size: max(1, round(0.3 * size)), 1)
        yield name, task.seed, task.pool


def groups(data: Path, encoder: Encoder) -> None:
    """Up to 200 reads on bots that have little traffic, few intents, or entities."""
    for name, examples, traffic in small_bots(data):
        with reviewing(examples, encoder) as review:
            review.log(traffic)
            review.read(200)
            print(f"{name}: {len(traffic)} logged, {review.summary()}", flush=True)


def speed(data: Path, encoder: Encoder) -> None:
    """One plan with a group, the vectors being at hand."""
    seed = rows(data, "clinc150/train_10")
    texts = [each.text for part in ("train", "test") for each in rows(data, f"clinc150/{part}")]
    labels = Labeler.fit(TrainingData(tuple(seed)), texts, encoder).label(texts)
    candidates = [Candidate(*pair) for pair in zip(texts, labels, strict=True)]
    for size in (2_000, 20_000, 100_000):
        start = time.process_time()
        plan_review((candidates * 5)[:size], seed, encoder, read_since_sample=READS[-1])
        print(f"{size} texts: {time.process_time() - start:.2f} CPU-seconds")


PARTS = {part.__name__: part for part in (curves, groups, speed)}


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(PARTS))
@data_argument
def main(part: str, data: Path) -> None:
    PARTS[part](data, MemoEncoder(load_encoder(), 100_000))


if __name__ == "__main__":
    main()
