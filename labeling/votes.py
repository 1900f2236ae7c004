"""What a labeling function (LF) is, and the matrix of the LFs' votes.

The matrix is sparse, (texts, LFs): 0 abstains, and n + 1 is a vote for intent n. Less one, it is
Snorkel's label matrix.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from scipy import sparse

from labeling.text.queries import Queries

ABSTAIN = -1


class Function(Protocol):
    @property
    def name(self) -> str:
        """The same whenever the same function is generated, so that choices about it last."""

    @property
    def lf_type(self) -> str: ...

    @property
    def description(self) -> str:
        """In plain words."""


class Voter(Function, Protocol):
    """An LF that may vote for any intent."""

    def vote(self, queries: Queries, intents: Sequence[str]) -> np.ndarray:
        """(texts,) a position in `intents`, or -1 to abstain."""


@runtime_checkable
class Rule(Function, Protocol):
    """An LF that votes for one intent, or abstains. A frozen dataclass of plain values."""

    @property
    def intent(self) -> str: ...

    def to_json(self) -> dict[str, Any]:
        """Its own fields, beside `lf_name`, `lf_type` and `class_intent`."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Raises `InputError`."""

    @classmethod
    def fire(cls, rules: Sequence[Self], queries: Queries) -> np.ndarray | sparse.sparray:
        """(texts, rules) booleans, for all rules of this kind at once."""


def from_labels(labels: np.ndarray) -> sparse.csr_array:
    """Votes from (texts, LFs) intents in Snorkel's form."""
    # Built from its parts, which for one text is several times as fast.
    rows, columns = np.nonzero(labels != ABSTAIN)
    starts = np.searchsorted(rows, np.arange(len(labels) + 1))
    cells = labels[rows, columns] + 1, columns, starts
    return sparse.csr_array(tuple(part.astype(np.int32) for part in cells), labels.shape)


def to_labels(votes: sparse.csr_array) -> np.ndarray:
    return votes.toarray() - 1


def apply(
    functions: Sequence[Rule | Voter], queries: Queries, intents: Sequence[str]
) -> sparse.csr_array:
    position = {intent: number for number, intent in enumerate(intents)}
    columns_of_kind: dict[type, list[int]] = defaultdict(list)
    for column, function in enumerate(functions):
        columns_of_kind[type(function)].append(column)
    blocks = [sparse.csr_array((len(queries), 0), dtype=np.int32)]
    for kind, columns in columns_of_kind.items():
        same: list = [functions[column] for column in columns]
        if isinstance(same[0], Rule):
            block = sparse.csr_array(kind.fire(same, queries), dtype=np.int32)  # type: ignore[attr-defined]
            block.data *= np.array([position[rule.intent] + 1 for rule in same])[block.indices]
        else:
            block = from_labels(np.column_stack([voter.vote(queries, intents) for voter in same]))
        blocks.append(block)
    if len(columns_of_kind) <= 1:
        blocks[-1].sort_indices()
        return blocks[-1]
    order = [column for columns in columns_of_kind.values() for column in columns]
    return sparse.hstack(blocks, format="csr")[:, np.argsort(order)].sorted_indices()


def tally(votes: sparse.csr_array, n_intents: int, weights: np.ndarray | None = None) -> np.ndarray:
    """(texts, intents): the number of votes, or the sum of their LFs' weights."""
    amounts = np.ones(votes.nnz, np.float32) if weights is None else weights[votes.indices]
    sums = np.zeros((votes.shape[0], n_intents), amounts.dtype)
    rows = np.repeat(np.arange(len(sums)), np.diff(votes.indptr))
    np.add.at(sums.ravel(), rows * n_intents + votes.data - 1, amounts)
    return sums


def winners(scores: np.ndarray) -> np.ndarray:
    """(texts,) the intent with the highest score; abstains on a tie, or when none is above 0."""
    highest = scores.max(axis=1, initial=0, keepdims=True)
    is_best = (scores == highest) & (highest > 0)
    return np.where(is_best.sum(axis=1) == 1, is_best @ np.arange(scores.shape[1]), ABSTAIN)


def majority_vote(votes: sparse.csr_array, n_intents: int) -> np.ndarray:
    return winners(tally(votes, n_intents))


@dataclass(frozen=True)
class Record:
    """How an LF did on labelled texts, by the measures of Snorkel's `LFAnalysis`."""

    texts: int = 0
    correct: int = 0
    incorrect: int = 0
    polarity: int = 0
    """How many different intents it voted for."""

    @property
    def coverage(self) -> float:
        return (self.correct + self.incorrect) / max(self.texts, 1)

    @property
    def accuracy(self) -> float | None:
        """None when it never voted."""
        votes = self.correct + self.incorrect
        return self.correct / votes if votes else None


def records(votes: sparse.csr_array, labels: np.ndarray) -> list[Record]:
    """For each LF. A vote on a text whose label is negative, so fits no intent, is wrong."""
    cells, n_functions = votes.tocoo(), votes.shape[1]
    is_right = cells.data - 1 == labels[cells.row]
    correct = np.bincount(cells.col[is_right], minlength=n_functions)
    incorrect = np.bincount(cells.col[~is_right], minlength=n_functions)
    different = np.unique(cells.data.astype(np.int64) * n_functions + cells.col)
    polarity = np.bincount(different % max(n_functions, 1), minlength=n_functions)
    counts = zip(correct.tolist(), incorrect.tolist(), polarity.tolist(), strict=True)
    return [Record(len(labels), *row) for row in counts]
