"""Two-stage triage on labelled issues."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import accuracy_score, f1_score, log_loss

from benchmarks.command_line import data_argument
from labeling.dialogs.detect import BUG
from labeling.dialogs.triage import Reporter, Triage
from labeling.dialogs.triage.features import Texts, read
from labeling.dialogs.triage.stages import CLASSIFIERS, TextClassifier
from labeling.encoder import load_encoder
from labeling.models.folds import assign_folds, out_of_fold
from labeling.text.hashing import rarity_of, tf_idf
from storage.formats.chat import read_labelled_issues
from storage.formats.rows import read_rows

PERIODS = 5


def judged(texts: Texts, is_bug: np.ndarray, seen: np.ndarray, new: np.ndarray) -> np.ndarray:
    """(new, 2): the probability of a bug, and whether the issue is confused."""
    triage = Triage.fit_texts(texts.take(seen), is_bug[seen].tolist())
    return np.array([(v.confidence, v.confused) for v in triage.judge_texts(texts.take(new))])


@cache
def labelled(path: Path) -> tuple[Texts, np.ndarray]:
    issues, labels, _ = read_labelled_issues(path)
    return read(issues, load_encoder()), np.array(labels)


def herzig(chat: Path) -> None:
    texts, is_bug = labelled(chat / "herzig/issues.jsonl")
    folds = assign_folds(is_bug, 10, seed=0)
    chances, confused = out_of_fold(folds, partial(judged, texts, is_bug)).T
    for name, rows in {
        "all": folds >= 0,
        "folds 5 to 9": folds >= 5,
        "confused": confused == 1,
        "not confused": confused == 0,
    }.items():
        show(f"herzig, {name}", is_bug[rows], chances[rows])


def show(name: str, is_bug: np.ndarray, chances: np.ndarray) -> None:
    print(
        f"{name:52} n {len(is_bug):4}  bug F1 {100 * f1_score(is_bug, chances >= BUG):.1f}  "
        f"accuracy {100 * accuracy_score(is_bug, chances >= BUG):.1f}  "
        f"log loss {log_loss(is_bug, chances):.3f}"
    )


def nlbse24(chat: Path) -> None:
    (train, labels), (test, right) = (
        labelled(chat / f"nlbse24/{n}.jsonl") for n in ("train", "test")
    )
    projects = sorted({issue.project for issue in train.issues})
    together = Triage.fit_texts(train, labels.tolist(), {"bug"})
    scores: dict[str, list[float]] = {"each project alone": [], "all in one training file": []}
    for project in projects:
        own, rows = (
            np.flatnonzero([i.project == project for i in t.issues]) for t in (train, test)
        )
        alone = Triage.fit_texts(train.take(own), labels[own].tolist(), {"bug"})
        for each, triage in zip(scores.values(), (alone, together), strict=True):
            found = [opinion.label for opinion in triage.judge_texts(test.take(rows))]
            each.append(100 * f1_score(right[rows], found, average="macro"))
    print("nlbse24:", *projects)
    for name, each in scores.items():
        print(f"  {name:30} mean macro F1 {np.mean(each):.1f}  {np.round(each, 1)}")


def reporters(chat: Path) -> None:
    """Each period is judged by a model of the periods before it. The date only sets the order."""
    for name, titles_only in (("hf_datasets", False), ("hf_datasets", True), ("inex", False)):
        path = chat / f"reporters/{name}.jsonl"
        issues, labels, _ = read_labelled_issues(path)
        if titles_only:
            issues = [replace(issue, body="") for issue in issues]
        is_bug = np.array(labels)
        periods = np.array_split(np.argsort([row["created"] for row in read_rows(path)]), PERIODS)
        texts = read(issues, load_encoder())
        nobody = replace(texts, issues=[replace(issue, reporter=Reporter()) for issue in issues])
        for variant, given in (("text alone", nobody), ("with the reporter", texts)):
            chances = [
                judged(given, is_bug, np.concatenate(periods[:n]), periods[n])[:, 0]
                for n in range(1, PERIODS)
            ]
            later = np.concatenate(periods[1:])
            title = f"{name}{', titles only' * titles_only}, {variant}"
            show(title, is_bug[later], np.concatenate(chances))


def noise(chat: Path, step: int) -> None:
    """Stage one on a fifth of herzig, after training on the rest with some labels flipped."""
    texts, is_bug = labelled(chat / "herzig/issues.jsonl")
    held_out = assign_folds(is_bug, 10, seed=0) >= 8
    seen = np.flatnonzero(~held_out)
    rarity = rarity_of(texts.words[seen])
    words, full = tf_idf(texts.words, rarity), texts.matrix(rarity, by_project=True)
    order = np.random.default_rng(0).permutation(seen)
    print("bug F1 by share of wrong labels:", *CLASSIFIERS)
    for percent in sorted({0, 1, *range(step, 31, step)}):
        given = is_bug.astype(int)
        given[order[: len(seen) * percent // 100]] ^= 1
        scores = []
        for kind in CLASSIFIERS:
            matrix = full if kind == "full" else words
            model = TextClassifier.fit(kind, matrix[seen], given[seen], 2, seed=0)
            found = model.probabilities(matrix[held_out]).argmax(axis=1)
            scores.append(100 * f1_score(is_bug[held_out], found))
        print(f"  {percent:2}%", np.round(scores, 1))


@click.command(help=__doc__)
@data_argument
@click.option("--only", type=click.Choice(["herzig", "nlbse24", "reporters", "noise"]))
@click.option("--step", default=5, help="Percent between the points of the wrong-label curve.")
def main(data: Path, only: str | None, step: int) -> None:
    studies = {"nlbse24": nlbse24, "herzig": herzig, "reporters": reporters}
    for name, study in (studies | {"noise": partial(noise, step=step)}).items():
        if only in (None, name):
            study(data / "chat")


if __name__ == "__main__":
    main()
