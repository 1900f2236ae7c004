"""Learning from filed and dismissed drafts which findings a team wants to see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from labeling.dialogs.findings import Finding
from labeling.encoder import Encoder
from labeling.text.cleanup import clean

_UNRELATED = 0.3
_STRENGTH = 5.0


@dataclass(frozen=True)
class Decisions:
    """The telling sentences of one kind of draft. There is nothing to save or purge."""

    filed: Sequence[str]
    dismissed: Sequence[str]

    def reweigh(self, findings: Sequence[Finding], encoder: Encoder) -> list[Finding]:
        """The findings, less likely where they are like the dismissed and unlike the filed."""
        if not (findings and self.dismissed):
            return list(findings)
        vectors = encoder.encode([clean(finding.sentence) for finding in findings])
        filed, dismissed = (
            (vectors @ encoder.encode([clean(s) for s in own]).T).max(axis=1, initial=_UNRELATED)
            for own in (self.filed, self.dismissed)
        )
        before = special.logit([finding.probability for finding in findings])
        after = special.expit(before + _STRENGTH * np.minimum(filed - dismissed, 0))
        return [replace(f, probability=p) for f, p in zip(findings, after.tolist(), strict=True)]
