"""Which new approvals to hold back, because the earlier examples speak strongly against them.

Approvals are picked for being hard, so even a careful maintainer's often surprise a model. How
surprising one may be depends on its company: the share of stray approvals is fitted for the week,
and each is then weighed by Bayes' rule. A careful week loses few, and a careless one many.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.examples import Example
from labeling.intents import Labeler

_PRIOR_STRAYS, _PRIOR_APPROVALS = 1, 20
_HELD_FROM = 0.5


@dataclass(frozen=True, slots=True)
class Suspicion:
    approval: Example
    suggested: str
    score: float
    """The probability that the approval is wrong."""


def vet(approvals: Sequence[Example], earlier: Labeler) -> list[Suspicion]:
    """The worst first. `earlier` has not learnt the approvals, and judges no intent it lacks."""
    intents = earlier.intents
    column = {intent: number for number, intent in enumerate(intents)}
    judged = [approval for approval in approvals if approval.intent in column]
    if len(intents) < 2 or not judged:
        return []
    found = earlier.assess([approval.text for approval in judged])
    given = found.probabilities[np.arange(len(judged)), [column[each.intent] for each in judged]]
    scores = _chance_of_straying(given * len(intents))
    suspicions = (
        Suspicion(approval, intents[best], float(score))
        for approval, best, score in zip(
            judged, found.probabilities.argmax(axis=1), scores, strict=True
        )
        if score >= _HELD_FROM and intents[best] != approval.intent
    )
    return sorted(suspicions, key=lambda suspicion: -suspicion.score)


def _chance_of_straying(odds: np.ndarray) -> np.ndarray:
    """`odds` says how much likelier each intent is than one drawn at random. Fitted by EM."""
    share = _PRIOR_STRAYS / _PRIOR_APPROVALS
    for _ in range(50):
        chances = share / (share + (1 - share) * odds)
        share = (chances.sum() + _PRIOR_STRAYS) / (len(odds) + _PRIOR_APPROVALS)
    return chances
