"""Scores for reply links and conversations, as Kummerfeld et al. (ACL 2019) define them."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

from labeling.dialogs.messages import conversations

Links = Iterable[tuple[int, int]]


def f1(right: set, found: set) -> float:
    return 200 * len(right & found) / (len(right) + len(found))


def link_f1(right: Sequence[Links], found: Sequence[Links]) -> float:
    """Over all logs together."""
    return f1(
        *({(n, *link) for n, log in enumerate(logs) for link in log} for logs in (right, found))
    )


def conversation_of(links: Links) -> list[int]:
    """A number for the conversation of each message that has a link, in order."""
    links = list(links)
    linked = sorted({later for _, later in links})
    groups = conversations(linked[-1] + 1, links)
    number = {position: group[0] for group in groups for position in group}
    return [number[position] for position in linked]


def conversation_scores(right: Sequence[Sequence], found: Sequence[Sequence]) -> dict[str, float]:
    """From each log's conversation ids, one a message."""
    ids = [[f"{n} {id_}" for n, log in enumerate(logs) for id_ in log] for logs in (right, found)]
    table = contingency_matrix(*ids)
    total, rows, columns = table.sum(), table.sum(axis=1), table.sum(axis=0)
    r, c = table.nonzero()
    shared = table[r, c]
    variation = -(shared / total * np.log(shared**2 / (rows[r] * columns[c]))).sum()
    exact = ((shared == rows[r]) & (shared == columns[c]) & (shared > 1)).sum()
    return {
        "VI": 100 * (1 - variation / np.log(total)),
        "one-to-one": 100 * table[linear_sum_assignment(table, maximize=True)].sum() / total,
        "exact-match F": 200 * exact / ((rows > 1).sum() + (columns > 1).sum()),
    }
