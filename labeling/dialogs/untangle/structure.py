"""What a first guess at the earlier links says about each candidate."""

import numpy as np

from labeling.dialogs.untangle.features import CANDIDATES, Stretch, between, latest, stack


def together(links: np.ndarray) -> np.ndarray:
    """(messages, messages): the chance that two share a conversation, from a band of links."""
    chance = np.eye(len(links), dtype=np.float32)
    for at in range(1, len(links)):
        start = max(0, at - CANDIDATES + 1)
        row = links[at, at - start : 0 : -1] @ chance[start:at, start:at]
        chance[at, start:at] = chance[start:at, at] = row
    return chance


def describe_structure(stretch: Stretch, links: np.ndarray) -> np.ndarray:
    """(messages, CANDIDATES, features), from a band of link probabilities."""
    earlier, mine = stretch.earlier, stretch.same_author.copy()
    mine[:, 0] = False
    rows = np.arange(len(links))[:, None]
    reply = np.zeros((len(links), len(links)), dtype=np.float32)
    np.add.at(reply, (rows, earlier), links)
    np.fill_diagonal(reply, 0)
    shared = together(links)

    # (messages, candidate, other candidate)
    pair = earlier[:, :, None], earlier[:, None, :]
    answers, joined = reply[pair], shared[pair]
    answered_by = answers.transpose(0, 2, 1)
    joined_since = joined * np.tri(CANDIDATES, k=-1, dtype=np.float32)
    others = np.broadcast_to(np.arange(CANDIDATES) > 0, mine.shape)

    def total(relation: np.ndarray, which: np.ndarray) -> np.ndarray:
        return np.einsum("mco,mo->mc", relation, which.astype(np.float32))

    counts = [
        total(answered_by, others),
        total(answered_by, mine),
        total(joined, others),
        total(joined, mine),
        total(joined_since, others),
        total(joined_since, mine),
        total(joined_since, stretch.addressed & others),
        between(links),
    ]
    return stack(
        [
            links[earlier, 0],
            links.max(axis=1)[earlier],
            shared[rows, earlier],
            total(answers, mine),
            total(answers, latest(mine)),
            total(answers, stretch.addressed),
            total(answered_by, latest(mine)),
            total(joined, latest(mine)),
            total(joined, latest(stretch.addressed)),
            joined[:, :, 1],
            *(np.log1p(count) for count in counts),
        ]
    )
