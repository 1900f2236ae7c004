"""Finding bug reports in developers' chat, as `autolf reports --train` does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.command_line import data_argument
from labeling.dialogs import detect
from labeling.dialogs.evidence import describe, gather
from labeling.dialogs.messages import Dialog
from labeling.dialogs.probe import Block, Probe
from labeling.encoder import load_encoder
from labeling.encoder.english import english_encoder
from labeling.encoder.layers import MemoLayers
from labeling.models.folds import out_of_fold
from labeling.patterns.feedback import FeedbackModel
from labeling.text.cleanup import ISSUE, clean
from storage.formats.chat import read_labelled_dialogs
from storage.formats.rows import read_rows

Predict = Callable[[np.ndarray, np.ndarray], np.ndarray]


def f1(right: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Precision, recall and F1."""
    both = (right & found).sum()
    return 100 * both / np.array([found.sum(), right.sum(), (found.sum() + right.sum()) / 2])


def rows_of(blocks: Sequence[Block], rows: np.ndarray) -> list[Block]:
    return [(values[rows], weight) for values, weight in blocks]


def rewritten(dialogs: Sequence[Dialog], change: Callable[[str], str]) -> list[Dialog]:
    return [[replace(m, text=change(m.text)) for m in dialog] for dialog in dialogs]


def mutator(dialogs: Sequence[Dialog]) -> Callable[[str], str]:
    """The paper's mutation. A word's synonym is the nearest common word, by the encoder."""
    rng = np.random.default_rng(0)
    texts = [message.text for dialog in dialogs for message in dialog]
    short = [text for text in texts if len(text.split()) < 5]
    words, uses = np.unique(
        [w for t in texts for w in t.split() if w.isalpha()], return_counts=True
    )
    common = [word for word in words[uses > 4].tolist() if word.islower() and len(word) > 3]
    vectors = load_encoder().encode(common)
    nearest = (vectors @ vectors.T - np.eye(len(common))).argmax(axis=1)
    synonym = {word: common[near] for word, near in zip(common, nearest, strict=True)}

    def mutate(text: str) -> str:
        if len(text.split()) < 5:
            return short[rng.integers(len(short))]
        return " ".join(synonym.get(w, w) if rng.random() < 0.2 else w for w in text.split())

    return mutate


def detection(path: Path, with_network: bool) -> None:
    dialogs, flags = read_labelled_dialogs(path)
    is_bug, projects = np.array(flags), np.array([row["project"] for row in read_rows(path)])

    def show(name: str, predict: Predict) -> np.ndarray:
        chances = out_of_fold(projects, predict)
        each = [f1(is_bug[projects == p], chances[projects == p] >= detect.BUG) for p in names]
        print(f"  {name:44} P R F1 {np.mean(each, axis=0).round(1)}  {np.round(each, 1)[:, 2]}")
        return chances

    def probe(
        train: dict[str, Block], *more: dict[str, Block], test: dict[str, Block] | None = None
    ) -> Predict:
        """`more` holds altered copies of the dialogs, to train on as well."""

        def predict(seen: np.ndarray, unseen: np.ndarray) -> np.ndarray:
            copies = [train, *more]
            blocks = [(np.vstack([c[k][0][seen] for c in copies]), train[k][1]) for k in train]
            labels, groups = (np.tile(own, len(copies)) for own in (is_bug[seen].astype(int), seen))
            fitted = Probe.fit(blocks, labels, 2, seed=0, groups=groups.tolist())
            return fitted.probabilities(rows_of(list((test or train).values()), unseen))[:, 1]

        return predict

    def blocks_of(some: Sequence[Dialog]) -> dict[str, Block]:
        return describe(gather(some, feedback))

    feedback = FeedbackModel.load(MemoLayers(english_encoder()))
    names = np.unique(projects)
    print("detection, leaving one project out:", *names)
    full = blocks_of(dialogs)
    chances = show("detector", probe(full))
    for low, high in ((0, 0.2), (0.2, detect.BUG), (detect.BUG, 0.8), (0.8, 1.1)):
        band = (chances >= low) & (chances < high)
        print(f"    {band.sum()} said {chances[band].mean():.2f}; bugs {is_bug[band].mean():.2f}")

    unlink = partial(re.sub, r"\S+", lambda word: "" if ISSUE in clean(word[0]) else word[0])
    no_issue = blocks_of(rewritten(dialogs, unlink))
    show("issue links removed from the test dialogs", probe(full, test=no_issue))
    show("issue links removed everywhere", probe(no_issue))
    flat = [[replace(m, reply_to=()) for m in dialog] for dialog in dialogs]
    show("no reply graph", probe(blocks_of(flat)))
    show(
        "no graph, no roles",
        probe(blocks_of([[replace(m, author="") for m in d] for d in flat])),
    )
    show("no sentence scores", probe({k: block for k, block in full.items() if k != "faults"}))
    show("no cues", probe({name: block for name, block in full.items() if "cues" not in name}))
    show("cues alone", probe({name: block for name, block in full.items() if "cues" in name}))
    show("with mutated copies", probe(full, blocks_of(rewritten(dialogs, mutator(dialogs)))))
    if with_network:
        from benchmarks.graph_network import fit_and_predict, graphs_of

        network = partial(fit_and_predict, graphs_of(dialogs), is_bug)
        show("graph network, focal loss", partial(network, with_graph=True, focus=2))
        show("graph network, cross-entropy", partial(network, with_graph=True, focus=0))
        show("network without graph, focal loss", partial(network, with_graph=False, focus=2))


@click.command(help=__doc__)
@data_argument
@click.option("--network", is_flag=True, help="Also train the paper's graph network.")
def main(data: Path, network: bool) -> None:
    detection(data / "chat/buglistener/dialogs.jsonl", network)


if __name__ == "__main__":
    main()
