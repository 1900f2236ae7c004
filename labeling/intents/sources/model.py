"""The fitted sources, and what they make of texts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.intents.reports import Report, State
from labeling.intents.sources.learners import KernelRidge
from labeling.intents.sources.space import Points, links, neighbours
from labeling.linear import Linear
from labeling.votes import Record


@dataclass(frozen=True)
class Source:
    name: str
    lf_type: str
    description: str
    usual_weight: float
    """Where its weight starts, before it is measured on a project's examples."""
    spread: float = 0.5
    """How much the logarithm of that weight differs between projects."""

    def report(self, state: State, record: Record, support: int, weight: float) -> Report:
        return Report(self.name, self.lf_type, self.description, state, record, support, weight)


SOURCES = (
    Source(
        "examples",
        "KernelRidgeLabeller",
        "Votes for the intent whose confirmed examples are most like the text",
        3.0,
    ),
    Source(
        "spelling",
        "TfidfLabeller",
        "Votes for the intent whose confirmed examples use the same words and parts of words",
        0.4,
        spread=1.3,
    ),
    Source(
        "intent-name",
        "IntentNameLabeller",
        "Votes for the intent whose name is closest in meaning to the text",
        3.0,
    ),
    Source(
        "discriminant",
        "DiscriminantLabeller",
        "Votes for the intent whose typical message, in examples and traffic, is closest",
        10.0,
    ),
    Source(
        "neighbours",
        "NeighbourGraphLabeller",
        "Votes as the most similar logged messages and examples are labelled",
        0.6,
    ),
)

_LEAST_SHARE = 0.02
_FAMILIARITY = {"examples": 4.0, "centre": 1.0, "neighbours": 5.0, "name": 2.2}


def neighbour_scores(graph: sparse.csr_array, memberships: np.ndarray) -> np.ndarray:
    return np.log(graph @ memberships + np.float32(_LEAST_SHARE))


def weighted(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(texts, intents), from (sources, texts, intents)."""
    return np.tensordot(weights.astype(np.float32), scores, axes=1)


@dataclass(frozen=True)
class Reading:
    scores: np.ndarray
    """(sources, texts, intents), in the order of `SOURCES`."""
    familiarity: np.ndarray
    """(texts,) the log odds of fitting some intent, but for an offset."""
    strangeness: np.ndarray
    """(texts,) near 1 for a text like those that were answered with "fits no intent"."""


@dataclass(frozen=True)
class Sources:
    examples: KernelRidge
    """Has one more column, for "fits no intent"."""
    spelling: Linear
    names: Linear
    discriminant: Linear
    members: np.ndarray
    """(members, dimensions) the examples and the sample of the pool."""
    memberships: np.ndarray
    """(members, intents)"""
    member_familiarity: np.ndarray
    centres: np.ndarray
    """(intents, dimensions) of the examples."""
    weights: np.ndarray
    """(sources,) those it was taught with."""
    bias: np.ndarray
    """(intents,) for the balance of the traffic."""
    n_neighbours: int

    def read(self, points: Points) -> Reading:
        closeness = neighbours(points.joint, self.members, self.n_neighbours)
        return self.read_known(points, closeness, self.examples.scores(points.joint))

    def read_known(
        self, points: Points, closeness: sparse.csr_array, likeness: np.ndarray
    ) -> Reading:
        """For texts whose neighbours and `examples` scores are at hand."""
        by_name = self.names.scores(points.meaning)
        scores = np.stack(
            [
                likeness[:, :-1],
                self.spelling.scores(points.spelling),
                by_name,
                self.discriminant.scores(points.joint),
                neighbour_scores(links(closeness), self.memberships),
            ]
        )
        best = (weighted(scores, self.weights) + self.bias).argmax(axis=1)
        rows = np.arange(len(best))
        signs = {
            "examples": likeness[rows, best],
            "centre": (points.joint * self.centres[best]).sum(axis=1),
            "neighbours": closeness
            @ self.member_familiarity
            / np.maximum((closeness > 0).sum(axis=1), 1),
            "name": by_name[rows, best] - self.names.bias[best],
        }
        familiarity = np.sum([_FAMILIARITY[sign] * signs[sign] for sign in signs], axis=0)
        return Reading(scores, familiarity, likeness[:, -1])
