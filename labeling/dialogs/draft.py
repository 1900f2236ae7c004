"""A bug report in the reporter's own words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.batches import batched
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, Sorter
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.title import choose_title
from labeling.progress import track
from labeling.sentences import CODE_BLOCK, INLINE_CODE, URL, split_sentences

_UNASKED = 0.55
_BATCH = 200
_ATTACHMENT = re.compile(f"{CODE_BLOCK}|{INLINE_CODE}|{URL}")


@dataclass(frozen=True)
class Draft:
    """Each part lists sentences of the reporter, verbatim and in order."""

    title: str
    observed: list[str]
    expected: list[str]
    steps: list[str]
    description: list[str]

    @property
    def missing(self) -> list[str]:
        """Which of `observed`, `expected` and `steps` the reporter has yet to give."""
        return [part for part in PARTS[:3] if not getattr(self, part)]


def draft_reports(dialogs: Sequence[Dialog], sorter: Sorter) -> list[Draft]:
    drafts: list[Draft] = []
    for batch in batched(track(dialogs, "Drafting"), _BATCH):
        said = [_reporter_sentences(dialog) for dialog in batch]
        chances = sorter.probabilities([sentence for own in said for sentence in own])
        drafts += map(_draft, said, np.split(chances, np.cumsum([len(own) for own in said])))
    return drafts


def worth_reading(chance: float, draft: Draft) -> bool:
    """Whether to show a maintainer a draft that nobody asked for.

    A help channel is mostly questions and holds talk about old bugs too. So the bar is higher than
    `detect.BUG`, and the reporter must have seen something go wrong.
    """
    return chance >= _UNASKED and bool(draft.observed)


def _reporter_sentences(dialog: Dialog) -> list[str]:
    """What the reporter said, less small talk and repeats."""
    spoken = [message for message in dialog if not message.system]
    said = (
        without_pleasantries(sentence)
        for message in spoken
        if message.author == spoken[0].author
        for sentence in split_sentences(message.text)
    )
    return list(dict.fromkeys(filter(None, said)))


def _draft(sentences: Sequence[str], chances: np.ndarray) -> Draft:
    parts: dict[str, list[str]] = {part: [] for part in PARTS}
    part, previous = "description", ""
    for sentence, row in zip(sentences, chances, strict=True):
        # A paste or a link sent on its own belongs with the words that announced it.
        if not (previous.endswith(":") and _ATTACHMENT.fullmatch(sentence)):
            part = PARTS[row.argmax()]
        parts[part].append(sentence)
        previous = sentence
    return Draft(choose_title(sentences, chances[:, 0]), **parts)
