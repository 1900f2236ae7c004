"""A bug report in people's own words: its title and parts, without pleasantries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.batches import batched
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, Sorter
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.titles import choose_title
from labeling.progress import track
from labeling.text.sentences import CODE_BLOCK, INLINE_CODE, URL, split_sentences

NEEDED = ("observed", "expected", "steps")
"""The parts without which a report is incomplete."""

_UNASKED = 0.55
_BATCH = 200
_ATTACHMENT = re.compile(f"{CODE_BLOCK}|{INLINE_CODE}|{URL}")


@dataclass(frozen=True)
class Sentence:
    text: str
    """Verbatim."""
    part: str
    message: int
    """The position, in the dialog, of the message that holds it."""


@dataclass(frozen=True)
class Draft:
    """Messages are named by their positions in the dialog."""

    title: str
    title_message: int
    start: int
    """The message that tells of the fault. Its author is the reporter."""
    sentences: list[Sentence]
    """In the order in which they were said."""
    affected: list[int]
    """For each person who met the fault, the reporter first, the message that says so."""

    @property
    def parts(self) -> dict[str, list[str]]:
        return {part: [s.text for s in self.sentences if s.part == part] for part in PARTS}

    @property
    def missing(self) -> list[str]:
        parts = self.parts
        return [part for part in NEEDED if not parts[part]]


def draft_reports(
    dialogs: Sequence[Dialog], sorter: Sorter, starts: Sequence[int] | None = None
) -> list[Draft]:
    """`starts` gives, for each dialog, the message that tells of the fault, if not the first."""
    if starts is None:
        starts = [next((at for at, m in enumerate(d) if not m.system), 0) for d in dialogs]
    drafts: list[Draft] = []
    for batch in batched(track(list(zip(dialogs, starts, strict=True)), "Drafting"), _BATCH):
        said = [_reporter_sentences(dialog, start) for dialog, start in batch]
        chances = sorter.probabilities([sentence for own in said for sentence in own])
        each = np.split(chances, np.cumsum([len(own) for own in said]))
        drafts += map(_draft, said, each, (start for _, start in batch))
    return drafts


def worth_reading(chance: float, draft: Draft) -> bool:
    """Whether to show a maintainer a draft that nobody asked for.

    A help channel is mostly questions and holds talk about old bugs too. So the bar is higher than
    `detect.BUG`, and the reporter must have seen something go wrong.
    """
    return chance >= _UNASKED and "observed" not in draft.missing


def _reporter_sentences(dialog: Dialog, start: int) -> dict[str, int]:
    """What the reporter said, less small talk and repeats, and in which message."""
    said: dict[str, int] = {}
    for at, message in enumerate(dialog[start:], start):
        if not message.system and message.author == dialog[start].author:
            for sentence in filter(None, map(without_pleasantries, split_sentences(message.text))):
                said.setdefault(sentence, at)
    return said


def _draft(said: dict[str, int], chances: np.ndarray, start: int) -> Draft:
    if not said:
        return Draft("", start, start, [], [])
    sentences = []
    part, previous = "description", ""
    for (text, at), row in zip(said.items(), chances, strict=True):
        # A paste or a link sent on its own belongs with the words that announced it.
        if not (previous.endswith(":") and _ATTACHMENT.fullmatch(text)):
            part = PARTS[row.argmax()]
        sentences.append(Sentence(text, part, at))
        previous = text
    title, source = choose_title(list(said), chances[:, 0])
    return Draft(title, sentences[source].message, start, sentences, [start])
