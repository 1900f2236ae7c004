"""The Pruner: keeps the LFs that do well on texts they were not generated from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling import votes
from labeling.intents.lfs.recipe import Recipe
from labeling.text.queries import Queries
from labeling.votes import Record, Rule, Voter


@dataclass(frozen=True)
class Graded:
    function: Rule | Voter
    record: Record
    support: int
    """How many of the texts that it was generated from back it."""


def evaluation_part(
    labels: np.ndarray, may_grade: np.ndarray, share: float, seed: int
) -> np.ndarray:
    """Flags for that share of each intent's texts. One text is always left to generate from."""
    rng = np.random.default_rng(seed)
    flags = np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels[may_grade]):
        rows = rng.permutation(np.flatnonzero(may_grade & (labels == label)))
        flags[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    return flags


def grade(
    functions: Sequence[Rule | Voter],
    intents: Sequence[str],
    generation: tuple[Queries, np.ndarray],
    evaluation: tuple[Queries, np.ndarray],
) -> list[Graded]:
    """Each of the two parts is texts and their labels."""
    backing, records = (
        votes.records(votes.apply(functions, queries, intents), labels)
        for queries, labels in (generation, evaluation)
    )
    return [
        Graded(function, record, backed.correct)
        for function, record, backed in zip(functions, records, backing, strict=True)
    ]


def passes(graded: Graded, recipe: Recipe) -> bool:
    return (
        graded.record.accuracy is not None
        and graded.record.accuracy >= recipe.min_accuracy
        and graded.record.coverage >= recipe.min_coverage
        and graded.support >= recipe.min_support
    )
