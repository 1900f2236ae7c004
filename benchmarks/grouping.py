"""Grouping requests and bugs by meaning, on model-written groups."""

from random import Random

import click
import numpy as np

from benchmarks.feedback_sources import HELD_OUT, groups
from benchmarks.reports import f1
from labeling.encoder import Encoder, MemoEncoder, load_encoder
from labeling.patterns.grouping import group_by_meaning

_ORDERS = 5


def pair_scores(name: str, requests: bool, encoder: Encoder) -> np.ndarray:
    """Precision, recall and F1 of the pairs that share a group, over orders of arrival."""
    things = [same for asks, same in groups(name) if asks == requests]
    told = [(thing, sentence) for thing, same in enumerate(things) for sentence in same]
    first, second = np.triu_indices(len(told), 1)
    scores = []
    for seed in range(_ORDERS):
        Random(seed).shuffle(told)
        right = np.array([thing for thing, _ in told])
        found = np.array(group_by_meaning([s for _, s in told], encoder))
        scores.append(f1(right[first] == right[second], found[first] == found[second]))
    return np.mean(scores, axis=0).round(1)


@click.command(help=__doc__)
def main() -> None:
    encoder = MemoEncoder(load_encoder())
    for name in ("tuning", HELD_OUT):
        for kind in ("requests", "bugs"):
            print(f"{name}, {kind}: P R F1", pair_scores(name, kind == "requests", encoder))


if __name__ == "__main__":
    main()
