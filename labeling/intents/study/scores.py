"""The paper's two measures, from hard labels. An abstention is a miss."""

from typing import NamedTuple

import numpy as np


class Scores(NamedTuple):
    auc: float
    """One intent against the rest, averaged over the intents."""
    f1: float
    """Weighted by the intents' sizes."""


def score(truth: np.ndarray, guesses: np.ndarray) -> Scores:
    """Both hold numbers of intents; a negative guess abstains. Only true intents are scored."""
    intents, sizes = np.unique(truth, return_counts=True)
    guessed = guesses[:, None] == intents
    hits = (guessed & (truth[:, None] == intents)).sum(axis=0)
    claims = guessed.sum(axis=0)
    false_alarm_rate = (claims - hits) / np.maximum(len(truth) - sizes, 1)
    auc = (hits / sizes + 1 - false_alarm_rate).mean() / 2
    return Scores(float(auc), float(np.average(2 * hits / (sizes + claims), weights=sizes)))
