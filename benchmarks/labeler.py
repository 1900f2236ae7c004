"""The labeler's accuracy and confidence, beside logistic regression on the same model's vectors."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks import competitor
from benchmarks import labeler_tasks as tasks
from benchmarks.command_line import data_argument, print_table
from benchmarks.labeler_tasks import Task
from labeling.encoder import DEFAULT_ENCODER, MemoEncoder, load_encoder
from labeling.encoder.languages import choose_encoder
from labeling.examples import Example, TrainingData
from labeling.intents import DEFAULT, PAPER, Answer, Feedback, Label, Labeler, Recipe

Rows = Iterator[Sequence[object]]
"""A header, then the rows. A float is a share, shown in percent."""

_READABLE_KINDS = ("words", "entities", "entity-words", "patterns", "pair-words", "against-words")


@cache
def _encoder(name: str = DEFAULT_ENCODER) -> MemoEncoder:
    return MemoEncoder(load_encoder(name))


def _labels(task: Task, recipe: Recipe = DEFAULT) -> list[Label]:
    return Labeler.fit(task.seed, task.texts, _encoder(), recipe=recipe).label(task.texts)


def _intents(labels: Sequence[Label]) -> np.ndarray:
    return np.array([label.intent or "" for label in labels])


def _competitor(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """Its intents and confidences."""
    seed = task.seed.examples
    model = competitor.fit(competitor.embed([e.text for e in seed]), [e.intent for e in seed])
    chances = model.predict_proba(competitor.embed(task.texts))
    return model.classes_[chances.argmax(axis=1)], chances.max(axis=1)


def _accuracy(task: Task, intents: np.ndarray) -> float:
    return float((intents == task.truth)[task.in_scope].mean())


def _calibration_error(confidences: np.ndarray, is_right: np.ndarray) -> str:
    bins = np.minimum((confidences * 10).astype(int), 9)
    return f"{np.abs(np.bincount(bins, confidences - is_right)).sum() / len(bins):.3f}"


def _separation(task: Task, confidences: np.ndarray) -> float | str:
    return "" if task.in_scope.all() else float(roc_auc_score(task.in_scope, confidences))


_HONESTY = ("Calibration error", "`sure` is right", "`sure` covers", "AUROC")


def _honesty(task: Task, labels: Sequence[Label]) -> list[object]:
    confidences = np.array([label.confidence for label in labels])
    is_sure = np.array([label.status == "sure" for label in labels])
    is_right = _intents(labels) == task.truth
    return [
        _calibration_error(confidences, is_right),
        float(is_right[is_sure].mean()),
        float(is_sure[task.in_scope].mean()),
        _separation(task, confidences),
    ]


def paper_sets(data: Path) -> Rows:
    yield "Set", "Competitor", "autolf", "`--recipe paper`"
    for name in tasks.PAPER_SETS:
        scores = [
            [
                f1_score(task.truth, intents, average="weighted", zero_division=0)
                for intents in (
                    _competitor(task)[0],
                    _intents(_labels(task)),
                    _intents(_labels(task, PAPER)),
                )
            ]
            for task in tasks.thirty_percent(tasks.rows(data, f"{name}/all"), 10)
        ]
        yield name, *np.mean(scores, axis=0).tolist()


def unseen_texts(data: Path) -> Rows:
    yield "Set", "Competitor", "No pool", "autolf", "Fewer errors", *_HONESTY
    for name, parts in tasks.unseen(data).items():
        whole = Task(parts[0][1].seed, [row for _, task in parts for row in task.pool])
        encoder = _encoder(choose_encoder(whole.seed, parts[0][0]))
        labels = [
            label
            for pool, task in parts
            for label in Labeler.fit(task.seed, pool, encoder).label(task.texts)
        ]
        alone = Labeler.fit(whole.seed, [], encoder).label(whole.texts)
        theirs, ours = _accuracy(whole, _competitor(whole)[0]), _accuracy(whole, _intents(labels))
        fewer = 1 - (1 - ours) / (1 - theirs)
        yield name, theirs, _accuracy(whole, _intents(alone)), ours, fewer, *_honesty(whole, labels)


def near_topics(data: Path) -> Rows:
    yield "Draw", "Accuracy", *_HONESTY
    for run in range(3):
        task = tasks.without_intents(tasks.fixed(data, "banking77", "train_10"), 0.3, run)
        labels = _labels(task)
        yield run, _accuracy(task, _intents(labels)), *_honesty(task, labels)


def wording(data: Path) -> Rows:
    """On banking77, with five examples an intent and 1,000 test texts as the pool."""
    yield "Texts", "How many", "`sure`", "`unknown`"
    task = tasks.sampled(tasks.fixed(data, "banking77", "train_5"), 1000)
    joints = cycle([" and also ", ". ", " and ", ". Also, "])
    two = [
        first.text.rstrip(".?! ") + next(joints) + second.text
        for first, second in zip(task.pool[:300], task.pool[-300:], strict=True)
        if first.intent != second.intent
    ]
    plain, others = task.texts[:300], task.texts[300:]
    signed = [f"Hi team, hope you are well. {text}\nBest regards,\nSam | Sales" for text in plain]
    for name, pool, texts in (
        ("Two requests", task.texts, two),
        ("Plain", task.texts, plain),
        ("The same, greeted and signed", signed + others, signed),
    ):
        statuses = [each.status for each in Labeler.fit(task.seed, pool, _encoder()).label(texts)]
        yield name, len(texts), statuses.count("sure"), statuses.count("unknown")


def one_example(data: Path) -> Rows:
    yield "Set, with no pool", "Accuracy", *_HONESTY
    for name in ("vira", "banking77"):
        whole = tasks.fixed(data, name, "train_5")
        last = {example.intent: example for example in whole.seed.examples}
        seed = [Example(intent, intent) for intent in last] if name == "vira" else last.values()
        task = Task(TrainingData(tuple(seed)), whole.pool)
        labels = Labeler.fit(task.seed, [], _encoder()).label(task.texts)
        yield name, _accuracy(task, _intents(labels)), *_honesty(task, labels)


def _after_reading(task: Task) -> tuple[TrainingData, Feedback]:
    """300 pooled texts are answered: 60 drawn at random, and 240 of the 600 most doubtful."""
    labels, random = _labels(task), np.random.default_rng(0)
    drawn = random.permutation(len(labels))[:60].tolist()
    doubtful = np.argsort([abs(label.confidence - 0.4) for label in labels])[:600]
    rows = drawn + [row for row in random.permutation(doubtful).tolist() if row not in drawn][:240]
    fits, pool = task.in_scope, task.pool
    answers = tuple(
        Answer(
            pool[r].text, pool[r].intent if fits[r] else None, labels[r].intent, drawn=r in drawn
        )
        for r in rows
    )
    approved = (pool[row] for row in rows if fits[row])
    return TrainingData((*task.seed.examples, *approved)), Feedback(answers)


def ablation(data: Path) -> Rows:
    def without(*kinds: str) -> Recipe:
        return DEFAULT.with_settings({"kinds": [k for k in DEFAULT.kinds if k not in kinds]})

    recipes = {
        "Default": DEFAULT,
        "Without the readable ones": without(*_READABLE_KINDS),
        "Without any LF on words": without(*_READABLE_KINDS, "telling-words", "spelling"),
    }
    yield "Set, after 300 reads", *recipes
    for name, task in tasks.validation(data).items():
        pool, held = task.pool[:-1000], Task(task.seed, task.pool[-1000:])
        taught, feedback = _after_reading(Task(task.seed, pool))
        texts, cells = [row.text for row in pool], []
        for recipe in recipes.values():
            labeler = Labeler.fit(taught, texts, _encoder(), recipe=recipe, feedback=feedback)
            labels = labeler.label(held.texts)
            figures = _accuracy(held, _intents(labels)), *_honesty(held, labels)[1:3]
            cells.append(" / ".join(f"{each:.1%}"[:-1] for each in figures))
        yield name, *cells


TABLES = (unseen_texts, near_topics, wording, one_example, paper_sets, ablation)


@click.command(help=__doc__)
@data_argument
@click.option("--only", default="", help="Print the tables with this in their name.")
def main(data: Path, only: str) -> None:
    for table in (table for table in TABLES if only in table.__name__):
        print(f"\n{table.__name__}\n")
        print_table(
            [f"{100 * cell:.1f}" if isinstance(cell, float) else cell for cell in row]
            for row in table(data)
        )


if __name__ == "__main__":
    main()
