"""What a dialog says of faults and wishes: by sentence, and as features of the whole."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
from scipy import special

from labeling.dialogs.announcements import without_news_of_fixes
from labeling.dialogs.cues import cues
from labeling.dialogs.findings import Finding
from labeling.dialogs.messages import Dialog
from labeling.dialogs.probe import Block
from labeling.encoder.layers import middle_layers
from labeling.patterns import feedback
from labeling.patterns.feedback import NEVER, SIGNS, FeedbackModel, Sentences

# For the features of the whole: a long talk drifts, and a long paste says little after its start.
_MESSAGES_READ = 20
_SENTENCES_A_MESSAGE = 15


@dataclass(frozen=True)
class Evidence:
    """One dialog. The arrays have a row for each sentence."""

    dialog: Dialog
    positions: np.ndarray
    """Of each sentence's message."""
    verbatim: Sequence[str]
    prose: Sequence[str]
    vectors: np.ndarray
    scores: dict[str, np.ndarray]
    """Log-odds, by sign."""
    fired: dict[str, np.ndarray]
    """Which shipped patterns occur, by kind."""

    def of_messages(self, sign: str) -> np.ndarray:
        """The log-odds of each message."""
        return np.logaddexp.reduceat(self.scores[sign], self._starts)

    def matches(self, kind: str) -> np.ndarray:
        """Whether a shipped pattern occurs in each message."""
        return np.logical_or.reduceat(self.fired[kind].any(axis=1), self._starts)

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.positions, prepend=-1))

    def finding(self, kind: str, position: int, probability: float) -> Finding:
        """With the message's most telling sentence."""
        rows = np.flatnonzero(self.positions == position)
        row = rows[self.scores[kind][rows].argmax()]
        patterns = tuple(map(str, compress(feedback.cues(kind), self.fired[kind][row])))
        return Finding(probability, position, self.verbatim[row], patterns)

    @cached_property
    def _standing(self) -> np.ndarray:
        """For each message, the log-odds that it tells of a fault which no later one takes back."""
        retractions = np.append(self.of_messages("retraction")[1:], NEVER)
        retracted = np.maximum.accumulate(retractions[::-1])[::-1]
        both = special.log_expit(self.of_messages("defect")) + special.log_expit(-retracted)
        return both - np.log(-np.expm1(both - 1e-9))

    @cached_property
    def report(self) -> int:
        """The first message that tells of a fault. Later ones often put it more strongly."""
        faults = self.of_messages("defect")
        return int(np.argmax(faults >= min(faults.max() - 1, 0)))

    @property
    def faults(self) -> np.ndarray:
        """The log-odds of the likeliest fault, and of the likeliest that is not taken back."""
        return np.array([self.of_messages("defect").max(), self._standing.max()]).clip(-8, 8)

    def features(self) -> dict[str, Block]:
        """One row of each block."""
        messages = [self.dialog[at] for at in self.positions] if self.dialog else []
        reporter = self.dialog[self.report].author if self.dialog else None
        own = {at for at, message in enumerate(self.dialog) if message.author == reporter}
        by_reporter = np.isin(self.positions, list(own))
        aside = np.array(
            [bool(m.reply_to) and own.isdisjoint(m.reply_to) for m in messages] or [False]
        )
        # Longer sentences count for more, up to a point.
        weights = self._is_read() * np.array([min(len(s.split()), 20) for s in self.prose], "f4")
        read = weights > 0
        extremes = self.vectors[read] if read.any() else self.vectors[:1] * np.nan
        said, heard = (
            cues(" ".join(compress(self.prose, read & who))) for who in (by_reporter, ~by_reporter)
        )
        return {
            "reporter": (self._mean(weights * by_reporter), 1),
            "answers": (self._mean(weights * ~(by_reporter | aside)), 0.7),
            # One telling sentence is enough, and a mean would drown it.
            "extremes": (np.concatenate([extremes.max(axis=0), extremes.min(axis=0)]), 2),
            "cues": (said + heard > 0, 0.7),
            "reporter's cues": (np.log1p(said), 0.35),
            "discussants' cues": (np.log1p(heard), 0.2),
            "faults": (self.faults, 0.1),
        }

    def _is_read(self) -> np.ndarray:
        first = max(0, self.report - _MESSAGES_READ // 2)
        in_message = np.arange(len(self.positions)) - np.searchsorted(
            self.positions, self.positions
        )
        near = (self.positions >= first) & (self.positions < first + _MESSAGES_READ)
        return near & (in_message < _SENTENCES_A_MESSAGE)

    def _mean(self, weights: np.ndarray) -> np.ndarray:
        return weights @ self.vectors / weights.sum() if weights.any() else self.vectors[0] * np.nan


def gather(dialogs: Sequence[Dialog], model: FeedbackModel) -> list[Evidence]:
    """An empty dialog is read as one empty message."""
    texts = [["" if m.system else m.text for m in dialog] or [""] for dialog in dialogs]
    for own in texts:  # Later on, news of a fix confirms that there was a fault.
        own[0] = without_news_of_fixes(own[0])
    said = Sentences([text for own in texts for text in own])
    vectors = middle_layers(said.prose, model.encoder)
    scores = model.scores(said, vectors)
    firsts = np.cumsum([0, *map(len, texts)])
    rows = (slice(*ends) for ends in pairwise(np.searchsorted(said.owners, firsts)))
    return [
        Evidence(
            dialog,
            said.owners[own] - first,
            said.verbatim[own],
            said.prose[own],
            vectors[own],
            dict(zip(SIGNS, scores[own].T, strict=True)),
            {kind: fired[own] for kind, fired in said.fired.items()},
        )
        for dialog, first, own in zip(dialogs, firsts[:-1], rows, strict=True)
    ]


def describe(evidence: Iterable[Evidence]) -> dict[str, Block]:
    """A row for each dialog."""
    rows = [each.features() for each in evidence]
    return {
        name: (np.array([row[name][0] for row in rows]), weight)
        for name, (_, weight) in rows[0].items()
    }
