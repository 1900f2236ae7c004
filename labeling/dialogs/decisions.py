"""Learning from filed and dismissed drafts which findings a team wants to see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from labeling.dialogs.findings import Finding
from labeling.encoder import Encoder
from labeling.patterns.learning import reweighed


@dataclass(frozen=True)
class Decisions:
    """The telling sentences of one kind of draft. There is nothing to save or purge."""

    filed: Sequence[str]
    dismissed: Sequence[str]

    def reweigh(self, findings: Sequence[Finding], encoder: Encoder) -> list[Finding]:
        """The findings, likelier where they are like the filed, and less so like the dismissed."""
        before = np.array([each.probability for each in findings])
        sentences = [each.sentence for each in findings]
        after = reweighed(before, sentences, self.filed, self.dismissed, encoder).tolist()
        return [replace(each, probability=p) for each, p in zip(findings, after, strict=True)]
