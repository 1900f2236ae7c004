"""How a team's decisions on drafts move the probability of a new one."""

from collections.abc import Sequence

import numpy as np

from labeling.encoder import Encoder
from labeling.text.cleanup import clean

_FILED, _DISMISSED = 0.4, -2.8
_DOUBT = 1.0
_MOST_ODDS_GAINED = 5
_RELATED = 0.25
_KEPT_A_DISMISSAL = 0.6
"""At least. So one dismissal does not hide a plain repeat, which shows that more people care."""


def reweighed(
    probabilities: np.ndarray,
    sentences: Sequence[str],
    filed: Sequence[str],
    dismissed: Sequence[str],
    encoder: Encoder,
) -> np.ndarray:
    """Each sentence's probability, after kernel ridge regression on the decisions.

    Drafts are no sample of a channel. So a decision reaches only sentences of a like meaning, and
    a run of dismissals does not silence the rest.
    """
    if not (sentences and (filed or dismissed)):
        return probabilities
    new, decided = (
        encoder.encode([clean(text) for text in own]) for own in (sentences, [*filed, *dismissed])
    )
    targets = np.repeat([_FILED, _DISMISSED], [len(filed), len(dismissed)])
    weights = np.linalg.solve((decided @ decided.T) ** 2 + _DOUBT * np.eye(len(decided)), targets)
    likeness = new @ decided.T
    lean = likeness**2 @ weights
    # However plainly a fault is told, the team may not want it. So a dismissal takes a share of
    # the probability, while a filed draft only raises the odds.
    raised = probabilities * _MOST_ODDS_GAINED ** (lean / _FILED).clip(0, 1)
    least = _KEPT_A_DISMISSAL ** (likeness[:, len(filed) :] >= _RELATED).sum(axis=1)
    return raised / (raised + 1 - probabilities) * (1 + lean).clip(least, 1)
