"""Whether a dialog reports a bug, from what the reporter says and what they are told."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from labeling.batches import batched
from labeling.dialogs import WEIGHTS
from labeling.dialogs.cues import cues
from labeling.dialogs.findings import Finding, Findings
from labeling.dialogs.messages import Dialog
from labeling.dialogs.probe import Block, Probe, ProbeModel, middle_layers
from labeling.encoder.int8 import Int8Encoder
from labeling.patterns.feedback import KINDS, Sentences
from labeling.patterns.requests import REQUEST, RequestDetector
from labeling.progress import track
from labeling.text.cleanup import clean
from labeling.text.sentences import split_sentences

BUG = 0.4
"""From this probability on, a text counts as a bug report. F1 peaks at about half its own value."""

# A long talk drifts to other things, and a long paste says little after its start.
_MESSAGES_READ = 20
_SENTENCES_A_MESSAGE = 15
_BATCH = 200


class DialogSentence(NamedTuple):
    text: str
    """One sentence, cleaned."""
    position: int
    """Of its message in the dialog."""
    by_reporter: bool
    aside: bool
    """Its message replies to discussants only."""


class Detector(ProbeModel):
    KIND = "bug detector"
    SHIPPED = WEIGHTS / "bugs.safetensors"

    @classmethod
    def fit(cls, dialogs: Sequence[Dialog], is_bug: Sequence[bool], seed: int = 0) -> "Detector":
        blocks = list(describe(dialogs).values())
        return cls(Probe.fit(blocks, np.array(is_bug, dtype=int), 2, seed))

    def probabilities(self, dialogs: Sequence[Dialog]) -> np.ndarray:
        """A dialog in which the reporter says nothing has probability 0."""
        chances = [np.empty(0)]
        for batch in batched(track(dialogs, "Detecting"), _BATCH):
            blocks = describe(batch, self.encoder)
            speaks = ~np.isnan(blocks["reporter"][0][:, 0])
            chances.append(self.probe.probabilities(list(blocks.values()))[:, 1] * speaks)
        return np.concatenate(chances)

    def find(self, dialogs: Sequence[Dialog]) -> list[Findings]:
        asking = RequestDetector.shipped(self.encoder)
        found = []
        for dialog, chance in zip(dialogs, self.probabilities(dialogs).tolist(), strict=True):
            texts = ["" if message.system else message.text for message in dialog] or [""]
            said = Sentences(texts)
            scores = asking.model.linear.scores(said.features(asking.model.encoder))
            row = scores[:, KINDS.index("defect")].argmax()
            asks = [
                Finding(request.confidence, at, request.sentence, request.matches)
                for at, request in enumerate(asking.detect(texts))
            ]
            found.append(
                Findings(
                    Finding(chance, int(said.owners[row]), said.verbatim[row]),
                    max(asks, key=lambda ask: ask.probability),
                    tuple(ask for ask in asks if ask.probability >= REQUEST),
                )
            )
        return found


def sentences_of(dialog: Dialog) -> list[DialogSentence]:
    spoken = [(at, message) for at, message in enumerate(dialog) if not message.system]
    by_reporter = {at for at, message in spoken if message.author == spoken[0][1].author}
    return [
        DialogSentence(
            text, at, at in by_reporter, bool(m.reply_to) and by_reporter.isdisjoint(m.reply_to)
        )
        for at, m in spoken[:_MESSAGES_READ]
        for text in map(clean, split_sentences(m.text)[:_SENTENCES_A_MESSAGE])
        if text
    ]


def describe(dialogs: Sequence[Dialog], encoder: Int8Encoder | None = None) -> dict[str, Block]:
    talks = EncodedDialogs([sentences_of(dialog) for dialog in dialogs], encoder)
    reporter, others = talks.cues(lambda s: s.by_reporter), talks.cues(lambda s: not s.by_reporter)
    return {
        "reporter": (talks.mean(lambda s: s.by_reporter), 1),
        "answers": (talks.mean(lambda s: not s.by_reporter and not s.aside), 0.7),
        "extremes": (talks.extremes(), 2),
        "cues": (reporter + others > 0, 0.7),
        "reporter's cues": (np.log1p(reporter), 0.35),
        "discussants' cues": (np.log1p(others), 0.2),
    }


class EncodedDialogs:
    """Dialogs' sentences with their vectors. Each method gives a row for each dialog."""

    def __init__(self, talks: Sequence[list[DialogSentence]], encoder: Int8Encoder | None) -> None:
        self.talks = talks
        vectors = middle_layers([each.text for talk in talks for each in talk], encoder)
        self.vectors = np.split(vectors, np.cumsum([len(talk) for talk in talks])[:-1])
        self._nothing = np.full(vectors.shape[1], np.nan, dtype=np.float32)

    def mean(self, wanted: Callable[[DialogSentence], bool]) -> np.ndarray:
        """Longer sentences count for more, up to a point."""
        means = []
        for talk, vectors in zip(self.talks, self.vectors, strict=True):
            weights = np.array([wanted(s) * min(len(s.text.split()), 20) for s in talk], dtype="f4")
            means.append(weights @ vectors / weights.sum() if weights.any() else self._nothing)
        return np.array(means)

    def extremes(self) -> np.ndarray:
        """One telling sentence is enough, and a mean would drown it."""
        present = (vectors if len(vectors) else self._nothing[None] for vectors in self.vectors)
        return np.array([np.concatenate([v.max(axis=0), v.min(axis=0)]) for v in present])

    def cues(self, wanted: Callable[[DialogSentence], bool]) -> np.ndarray:
        return np.array([cues(" ".join(s.text for s in talk if wanted(s))) for talk in self.talks])
