"""How the traits and the number of LFs bear on their majority vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse, stats

from labeling.intents.reports import Report
from labeling.intents.study.scores import score
from labeling.votes import majority_vote

TRAITS = ("coverage", "accuracy", "support")
LEVELS = ("low", "medium", "high")

_GROUP = 20
_POINTS_ON_CURVE = 20
_ORDERS_PER_RUN = 5


@dataclass(frozen=True)
class Poll:
    """One run's LFs and their votes on its evaluation rows."""

    functions: Sequence[Report]
    votes: sparse.csr_array
    truth: np.ndarray
    n_intents: int

    def auc(self, columns: np.ndarray) -> float:
        return score(self.truth, majority_vote(self.votes[:, columns], self.n_intents)).auc

    def measured(self) -> tuple[np.ndarray, np.ndarray]:
        """The columns of the generated LFs that have an accuracy, and their (LFs, TRAITS)."""
        columns = [
            n
            for n, function in enumerate(self.functions)
            if function.state == "generated" and function.accuracy is not None
        ]
        traits = [[getattr(self.functions[n], trait) for trait in TRAITS] for n in columns]
        return np.array(columns, dtype=np.int64), np.array(traits).reshape(-1, len(TRAITS))


@dataclass(frozen=True)
class Correlation:
    traits: tuple[str, str]
    r: float
    p: float


def auc_by_trait(polls: Sequence[Poll], rng: np.random.Generator) -> np.ndarray:
    """(TRAITS, LEVELS): the vote of the 20 lowest, middle and highest LFs; of thirds, if fewer."""
    aucs = np.empty((len(polls), len(TRAITS), len(LEVELS)))
    for run, poll in enumerate(polls):
        columns, traits = poll.measured()
        size = min(max(len(columns) // len(LEVELS), 1), _GROUP, len(columns))
        starts = 0, (len(columns) - size) // 2, len(columns) - size
        for trait, values in enumerate(traits.T):
            # Ties fall at random, not by the kind of LF.
            ranked = columns[np.lexsort((rng.random(len(columns)), values))]
            aucs[run, trait] = [poll.auc(ranked[start : start + size]) for start in starts]
    return aucs.mean(axis=0)


def correlations(traits: np.ndarray) -> list[Correlation]:
    """Pearson's, for each pair of traits that both vary."""
    varied = [n for n, values in enumerate(traits.T) if len(values) > 2 and np.ptp(values) > 1e-9]
    return [
        Correlation((TRAITS[a], TRAITS[b]), *map(float, stats.pearsonr(traits[:, a], traits[:, b])))
        for a, b in combinations(varied, 2)
    ]


def auc_by_count(polls: Sequence[Poll], rng: np.random.Generator) -> dict[int, float]:
    """The vote as LFs join in random order. A run that has no more keeps its last score."""
    most = max(len(poll.functions) for poll in polls)
    counts = np.unique(np.geomspace(1, max(most, 1), _POINTS_ON_CURVE).round().astype(int))
    orders = [(poll, rng.permutation(len(poll.functions))) for poll in [*polls] * _ORDERS_PER_RUN]
    return {
        count: float(np.mean([poll.auc(order[:count]) for poll, order in orders]))
        for count in counts.tolist()
    }
