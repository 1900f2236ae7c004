"""Defects and improvement requests in Evernote reviews, and what patterns add to intents."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.svm import LinearSVC

from benchmarks.command_line import data_argument
from labeling import votes
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.examples import TrainingData
from labeling.intents import DEFAULT, Labeler
from labeling.models.folds import assign_folds
from labeling.patterns import search as terminals
from labeling.patterns.classifier import PatternClassifier, find_patterns, first_guesses
from labeling.patterns.corpus import Corpus, Gazetteer, match
from labeling.patterns.evolution import Settings
from labeling.patterns.features import Features, TextModels
from labeling.patterns.feedback import cues
from labeling.patterns.search import search
from storage.formats.rows import read_rows
from storage.rasa.datasets import read_examples
from storage.rasa.gazetteer import read_gazetteer

CUES = {"defect": "defect", "improvement": "request"}
INTENT_SETS = (
    "banking77/train_10",
    "hint3-curekart/train",
    "hint3-sofmattress/train",
    "askgit/all",
)


def word_svm(texts: list[str], labels: np.ndarray, test: list[str]) -> np.ndarray:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    svm = LinearSVC(class_weight="balanced", random_state=0).fit(words.fit_transform(texts), labels)
    return svm.predict(words.transform(test))


def methods(
    field: str,
    train: list[str],
    labels: np.ndarray,
    pool: list[str],
    test: list[str],
    gazetteer: Gazetteer,
    reader: TextModels,
    seeds: int,
) -> Iterator[tuple[str, np.ndarray, int]]:
    """Each run's name, its labels for the test texts, and its number of patterns."""
    both, written = train + pool, cues(CUES[field])
    yield "0. SVM on the labelled reviews", word_svm(train, labels, test), 0
    yield "1. Model-written patterns", match(written, test).any(axis=1), len(written)
    noisy = match(written, both).any(axis=1)
    yield "3. SVM on the labels of 1", word_svm(both, noisy, test), 0

    corpus = Corpus(train, gazetteer)
    pieces = terminals.class_terminals(corpus, labels, tagged=True)
    guesses = first_guesses(*Features.fit(both, reader), labels)
    for seed in range(seeds):
        evolved = [found.pattern for found in search(corpus, labels, pieces, Settings(), seed)]
        fired = match(evolved, test, gazetteer).any(axis=1)
        yield "2. Patterns evolved on the labelled reviews", fired, len(evolved)
        noisy = match(evolved, both, gazetteer).any(axis=1)
        yield "4. SVM on the labels of 2", word_svm(both, noisy, test), 0
        for name, settings in (
            ("Patterns evolved on the pool too", Settings(max_known=0)),
            ("Patterns of `autolf patterns`, alone", Settings()),
        ):
            group = find_patterns(both, guesses, reader, gazetteer, settings, seed)
            yield name, group.match(test).any(axis=1), len(group.found)
    for name, texts in (("test and unlabelled", pool + test), ("test", test)):
        classifier = PatternClassifier.fit(train, labels.tolist(), texts, reader, gazetteer)
        yield f"`autolf patterns`, pool: {name}", classifier.label(test), 0


def reviews(data: Path, seeds: int) -> None:
    rows = [*read_rows(data / "chat/evernote/reviews.jsonl")]
    parts = [[r for r in rows if r["split"] == part] for part in ("train", "unlabelled", "test")]
    train, pool, test = ([row.text() for row in part] for part in parts)
    gazetteer = read_gazetteer(data / "chat/evernote/gazetteer.json")
    reader = TextModels.for_language()
    for field in CUES:
        labels, truth = (np.array([row.flag(field) for row in parts[i]]) for i in (0, 2))
        runs = defaultdict(list)
        for name, found, n in methods(field, train, labels, pool, test, gazetteer, reader, seeds):
            measures = precision_recall_fscore_support(truth, found, average="binary")[:3]
            runs[name].append([*(100 * m for m in measures), n])
        print(f"\n| {field} | Precision | Recall | F1 | F1's range | Patterns |")
        for name, table in runs.items():
            precision, recall, f1, n = np.array(table).T
            print(
                f"| {name} | {precision.mean():.1f} | {recall.mean():.1f} | {f1.mean():.1f} "
                f"| {f1.min():.1f}-{f1.max():.1f} | {n.mean():.1f} |",
                flush=True,
            )


def intents(data: Path, sets: Sequence[str]) -> None:
    """Two folds of each training file; the held-out half is also the pool."""
    encoder = MemoEncoder(load_encoder())
    without = tuple(kind for kind in DEFAULT.kinds if kind != "patterns")
    print("| Set | Patterns | Accuracy | Rules' coverage | Rules' accuracy | Fit s | Label ms |")
    for name in sets:
        examples = read_examples(data / "intents" / f"{name}.jsonl").examples
        folds = assign_folds([example.intent for example in examples], 2, seed=0)
        for kinds in (without, (*without, "patterns")):
            runs = []
            for fold in range(2):
                train = tuple(e for e, f in zip(examples, folds, strict=True) if f != fold)
                test = [e for e, f in zip(examples, folds, strict=True) if f == fold]
                runs.append(_intent_run(TrainingData(train), test, encoder, kinds))
            n, accuracy, coverage, right, fit, label = np.mean(runs, axis=0)
            print(
                f"| {name} | {n:.1f} | {accuracy:.1%} | {coverage:.1%} | {right:.1%} "
                f"| {fit:.2f} | {label:.3f} |",
                flush=True,
            )


def _intent_run(data: TrainingData, test: list, encoder: Encoder, kinds: tuple) -> list[float]:
    texts = [example.text for example in test]
    encoder.encode(texts + [example.text for example in data.examples])
    start = time.process_time()
    labeler = Labeler.fit(data, texts, encoder, recipe=replace(DEFAULT, kinds=kinds))
    fitted = time.process_time()
    labels = labeler.label(texts)
    each = 1000 * (time.process_time() - fitted) / len(texts)
    rules = [i for i, report in enumerate(labeler.functions) if report.rule]
    voted = votes.majority_vote(labeler.votes(texts)[:, rules], len(labeler.intents))
    truth = np.array([example.intent for example in test])
    return [
        sum(report.lf_type == "PatternLabeller" for report in labeler.functions),
        np.mean(truth == [label.intent for label in labels]),
        np.mean(voted >= 0),
        np.mean((np.array(labeler.intents)[voted] == truth)[voted >= 0]),
        fitted - start,
        each,
    ]


@click.command(help=__doc__)
@data_argument
@click.option("--part", type=click.Choice(["reviews", "intents"]), help="Run only this.")
@click.option("--seeds", default=5, show_default=True)
@click.option("--set", "sets", multiple=True, default=INTENT_SETS, help="A file of intents/.")
def main(data: Path, part: str | None, seeds: int, sets: Sequence[str]) -> None:
    if part != "intents":
        reviews(data, seeds)
    if part != "reviews":
        intents(data, sets)


if __name__ == "__main__":
    main()
