"""The labeler's accuracy and confidence, beside logistic regression on the same model's vectors.

python -m benchmarks.labeler [DATA] [--only WORD]
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks import competitor
from benchmarks import labeler_tasks as tasks
from benchmarks.labeler_tasks import Task
from benchmarks.reviewer import Review
from labeling.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, MemoEncoder, load_encoder
from labeling.examples import TrainingData
from labeling.intents import DEFAULT, PAPER, Feedback, Label, Labeler, Recipe

Rows = Iterator[Sequence[object]]
"""A header, then the rows. A float is a share, shown in percent."""

_RULE_KINDS = ("words", "entities", "entity-words", "patterns")


@cache
def _encoder(name: str = DEFAULT_ENCODER) -> MemoEncoder:
    return MemoEncoder(load_encoder(name))


def _labels(task: Task, recipe: Recipe = DEFAULT, encoder: str = DEFAULT_ENCODER) -> list[Label]:
    return Labeler.fit(task.seed, task.texts, _encoder(encoder), recipe=recipe).label(task.texts)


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


def test_splits(data: Path) -> Rows:
    yield "Set", "Competitor", "autolf", *_HONESTY, "Competitor's error", "Competitor's AUROC"
    for name, task in tasks.reported(data).items():
        labels, (intents, confidences) = _labels(task), _competitor(task)
        yield (
            name,
            _accuracy(task, intents),
            _accuracy(task, _intents(labels)),
            *_honesty(task, labels),
            _calibration_error(confidences, intents == task.truth),
            _separation(task, confidences),
        )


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
    yield "Set", "No pool", "Other texts as the pool", *_HONESTY
    for name, task in tasks.reported(data).items():
        halves = np.random.default_rng(0).permutation(len(task.pool)) % 2
        labels = np.empty(len(halves), dtype=object)
        for half in (0, 1):
            seen, unseen = (np.array(task.texts)[halves == h].tolist() for h in (half, 1 - half))
            labels[halves != half] = Labeler.fit(task.seed, seen, _encoder()).label(unseen)
        alone = Labeler.fit(task.seed, [], _encoder()).label(task.texts)
        yield (
            name,
            _accuracy(task, _intents(alone)),
            _accuracy(task, _intents(list(labels))),
            *_honesty(task, list(labels)),
        )


def after_reviews(data: Path) -> Rows:
    yield "Set", "Reads", "Accuracy on the rest", *_HONESTY
    for name, task in tasks.reported(data).items():
        if name.endswith("train_10"):
            continue
        review = Review(task.seed.examples, _encoder(), seed=0)
        review.log(task.pool)
        review.read(100)
        read = {answer.text for answer in review.answers}
        rest = Task(task.seed, [example for example in task.pool if example.text not in read])
        taught, feedback = TrainingData(tuple(review.examples)), Feedback(tuple(review.answers))
        labels = Labeler.fit(taught, rest.texts, _encoder(), feedback=feedback).label(rest.texts)
        yield name, len(read), _accuracy(rest, _intents(labels)), *_honesty(rest, labels)


def russian(data: Path) -> Rows:
    yield "Encoder", "Accuracy on askubuntu-ru"
    task = tasks.fixed(data, "askubuntu-ru", "train")
    task = Task(task.seed, [row for row in task.pool if row.intent != tasks.OUT_OF_SCOPE])
    for name, encoder in (("English", DEFAULT_ENCODER), ("Multilingual", MULTILINGUAL_ENCODER)):
        yield name, _accuracy(task, _intents(_labels(task, encoder=encoder)))


def ablation(data: Path) -> Rows:
    def without(*kinds: str) -> Recipe:
        return DEFAULT.with_settings({"kinds": [k for k in DEFAULT.kinds if k not in kinds]})

    recipes = {
        "Default": DEFAULT,
        "Without generated rules": without(*_RULE_KINDS),
        **{f"Without `{k}`": without(k) for k in DEFAULT.kinds if k not in _RULE_KINDS},
        "Without the balance": DEFAULT.with_settings({"balance": False}),
        "Without the pool": DEFAULT.with_settings({"pool_size": 0}),
        "With `classifiers`": DEFAULT.with_settings({"kinds": [*DEFAULT.kinds, "classifiers"]}),
        "Majority vote": DEFAULT.with_settings({"combiner": "majority"}),
    }
    groups = tasks.validation(data)
    yield "Recipe", *groups, "Mean"
    for name, recipe in recipes.items():
        scores = [
            float(np.mean([_accuracy(task, _intents(_labels(task, recipe))) for task in group]))
            for group in groups.values()
        ]
        yield name, *scores, float(np.mean(scores))


TABLES = (test_splits, paper_sets, unseen_texts, after_reviews, russian, ablation)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the labeler's accuracy and confidence.")
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", default="", help="print the tables with this in their name")
    arguments = parser.parse_args()
    for table in (table for table in TABLES if arguments.only in table.__name__):
        print(f"\n{table.__name__}\n")
        for number, row in enumerate(table(arguments.data)):
            cells = [f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row]
            print(f"| {' | '.join(cells)} |", flush=True)
            if number == 0:
                print("| --- " * len(cells) + "|")


if __name__ == "__main__":
    main()
