"""Sorting a report's sentences under its headings. `--rebuild` fits the shipped weights."""

from pathlib import Path

import click
import numpy as np

from benchmarks.reports import Predict, f1, rows_of
from labeling.dialogs import parts
from labeling.dialogs.probe import Block, Probe, middle_layers
from labeling.encoder import load_encoder
from labeling.models.folds import assign_folds, out_of_fold
from labeling.text.cleanup import clean
from storage.formats.chat import read_sentences
from storage.formats.rows import read_rows


def sorting(chat: Path) -> None:
    path = chat / "buglistener/sentences.jsonl"
    texts, names = (np.array(column) for column in read_sentences(path))
    labels, rows = np.array([parts.PARTS.index(name) for name in names]), list(read_rows(path))
    folds = np.array([row["fold"] for row in rows])

    def show(
        name: str, split: np.ndarray, predict: Predict, among: np.ndarray | None = None
    ) -> None:
        found, kept = (
            out_of_fold(split, predict).argmax(axis=1),
            slice(None) if among is None else among,
        )
        each = [f1(labels[kept] == part, found[kept] == part)[2] for part in range(3)]
        print(f"  {name:44} mean F1 {np.mean(each):.1f}  {np.round(each, 1)}")

    def probe(*blocks: Block) -> Predict:
        return lambda seen, unseen: Probe.fit(
            rows_of(blocks, seen), labels[seen], len(parts.PARTS), 0, parts.BALANCE
        ).probabilities(rows_of(blocks, unseen))

    def sorter(seen: np.ndarray, unseen: np.ndarray) -> np.ndarray:
        fitted = parts.Sorter.fit(texts[seen].tolist(), names[seen].tolist())
        return fitted.probabilities(texts[unseen].tolist())

    print("sentences:", *parts.PARTS[:3])
    show("sorter, source's folds", folds, sorter)
    dialogs = [row["dialog_id"] or row["id"] for row in rows]
    show("sorter, folds of whole dialogs", assign_folds(labels, 10, 0, dialogs), sorter)
    cleaned = [clean(text) for text in texts]
    middle = middle_layers(cleaned), 1.0
    show("without the outright phrases", folds, probe(middle))
    show("the same, folds 6 to 9 alone", folds, probe(middle), among=folds >= 6)
    show("the encoder's last layer instead", folds, probe((load_encoder().encode(cleaned), 1)))
    bee = dict(zip(*read_sentences(chat / "bee/sentences.jsonl"), strict=True))
    taught = parts.Sorter.fit(list(bee), list(bee.values())).probe.probabilities([middle])
    show("with a sorter fitted on BEE as input", folds, probe(middle, (np.log(taught), 0.03)))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
@click.option(
    "--rebuild", is_flag=True, help="Fit on all labelled data, replace the weights, stop."
)
def main(data: Path, rebuild: bool) -> None:
    if rebuild:
        sentences = read_sentences(data / "chat/buglistener/sentences.jsonl")
        parts.Sorter.fit(*sentences).save(parts.Sorter.SHIPPED)
    else:
        sorting(data / "chat")


if __name__ == "__main__":
    main()
