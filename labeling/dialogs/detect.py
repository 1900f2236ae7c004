"""Whether a dialog reports a bug or asks for an improvement, and where.

Among colleagues, whoever says that something went wrong reports a bug. In a developers' help
channel most such people have made a mistake of their own, and only the whole talk tells which.
So the detector asks how technical the talk is, and blends the two ways of judging by that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy import special

from labeling.batches import batched
from labeling.dialogs import WEIGHTS
from labeling.dialogs.evidence import Evidence, describe, gather
from labeling.dialogs.findings import Findings
from labeling.dialogs.messages import Dialog
from labeling.dialogs.probe import Block, Probe
from labeling.encoder.layers import LayerEncoder
from labeling.models import saved
from labeling.models.linear import Linear
from labeling.patterns.feedback import FeedbackModel
from labeling.progress import track

BUG = 0.4
"""From this probability on, a text counts as a report or a request. F1 peaks at half its value."""

_BATCH = 200
_KIND, _VERSION = "bug detector", 3


@dataclass(frozen=True)
class Blend:
    technical: Probe
    """Whether people talk as in a developers' help channel."""
    everyday: Probe
    """Judges a dialog as a whole, as colleagues and reviewers mean it."""
    linear: Linear

    SPEECH: ClassVar[tuple[str, ...]] = ("reporter", "answers")

    @classmethod
    def inputs(
        cls, blocks: dict[str, Block], talk: Probe, technical: Probe, everyday: Probe
    ) -> np.ndarray:
        """Each piece of evidence twice, weighed by how everyday and how technical the talk is.

        The last piece is a constant, so the last column is how technical it is.
        """
        scores = [np.diff(probe.scores(list(blocks.values()))) for probe in (talk, everyday)]
        pieces = np.hstack([blocks["faults"][0], *scores, np.ones_like(scores[0])])
        shares = technical.probabilities([blocks[name] for name in cls.SPEECH])
        return np.hstack([pieces * shares[:, :1], pieces * shares[:, 1:]])


@dataclass(frozen=True)
class Detector:
    feedback: FeedbackModel
    talk: Probe
    """Judges a dialog as a whole. The shipped one was fitted on developers' chat."""
    blend: Blend | None = None
    """None where `talk` was fitted on a user's own dialogs, and decides alone."""

    SHIPPED: ClassVar[Path] = WEIGHTS / "bugs.safetensors"

    @classmethod
    def fit(cls, dialogs: Sequence[Dialog], is_bug: Sequence[bool], seed: int = 0) -> "Detector":
        feedback = FeedbackModel.load()
        blocks = describe(each for batch in _read(dialogs, feedback) for each in batch)
        return cls(feedback, Probe.fit(list(blocks.values()), np.array(is_bug, dtype=int), 2, seed))

    def find(self, dialogs: Sequence[Dialog]) -> list[Findings]:
        return [found for batch in _read(dialogs, self.feedback) for found in self.judge(batch)]

    def probabilities(self, dialogs: Sequence[Dialog]) -> np.ndarray:
        """Of a bug. A dialog in which nobody says anything has probability 0."""
        return np.array([found.bug.probability for found in self.find(dialogs)])

    def judge(self, evidence: Sequence[Evidence]) -> list[Findings]:
        blocks = describe(evidence)
        if self.blend:
            inputs = Blend.inputs(blocks, self.talk, self.blend.technical, self.blend.everyday)
            chances = self.blend.linear.probabilities(inputs)[:, 1]
            technical = inputs[:, -1]
        else:
            chances = self.talk.probabilities(list(blocks.values()))[:, 1]
            technical = np.zeros(len(evidence))
        chances = chances * [any(each.prose) for each in evidence]
        return list(map(_findings, evidence, chances.tolist(), technical))

    def reading_through(self, encoder: LayerEncoder) -> "Detector":
        return replace(self, feedback=replace(self.feedback, encoder=encoder))

    def save(self, path: Path) -> None:
        arrays = self.talk.arrays("talk")
        if self.blend:
            arrays |= self.blend.technical.arrays("technical") | vars(self.blend.linear)
            arrays |= self.blend.everyday.arrays("everyday")
        saved.save(path, _KIND, _VERSION, {}, arrays)

    @classmethod
    def load(cls, path: Path | None = None, encoder: LayerEncoder | None = None) -> "Detector":
        _, arrays = saved.load(path or cls.SHIPPED, _KIND, _VERSION)
        blend = None
        if "weights" in arrays:
            probes = Probe.of(arrays, "technical"), Probe.of(arrays, "everyday")
            blend = Blend(*probes, Linear(arrays["weights"], arrays["bias"]))
        return cls(FeedbackModel.load(encoder), Probe.of(arrays, "talk"), blend)


def _read(dialogs: Sequence[Dialog], feedback: FeedbackModel) -> Iterator[list[Evidence]]:
    return (gather(batch, feedback) for batch in batched(track(dialogs, "Detecting"), _BATCH))


def _findings(evidence: Evidence, chance: float, technical: float) -> Findings:
    # Developers muse and advise in the words of a wish, the more so the longer they have talked.
    unworded = ~evidence.matches("request")
    doubt = 1 + 4 * unworded + 0.4 * np.log1p(np.arange(len(unworded)))
    asks = special.expit(evidence.of_messages("request") - technical * doubt)
    likeliest = int(asks.argmax())
    return Findings(
        evidence.finding("defect", evidence.report, chance),
        evidence.finding("request", likeliest, float(asks[likeliest])),
        tuple(
            evidence.finding("request", at, ask)
            for at, ask in enumerate(asks.tolist())
            if ask >= BUG
        ),
    )
