"""A bug report in the reporter's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, Sorter
from labeling.dialogs.pleasantries import without_pleasantries
from labeling.dialogs.title import choose_title
from labeling.progress import track
from labeling.sentences import split_sentences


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
    return [_draft(dialog, sorter) for dialog in track(dialogs, "Drafting")]


def reporter_sentences(dialog: Dialog) -> list[str]:
    """What the reporter said, less small talk and repeats."""
    said = (
        without_pleasantries(sentence)
        for message in dialog
        if message.author == dialog[0].author and not message.system
        for sentence in split_sentences(message.text)
    )
    return list(dict.fromkeys(filter(None, said)))


def _draft(dialog: Dialog, sorter: Sorter) -> Draft:
    sentences = reporter_sentences(dialog)
    chances = sorter.probabilities(sentences)
    parts: dict[str, list[str]] = {part: [] for part in PARTS}
    for sentence, row in zip(sentences, chances, strict=True):
        parts[PARTS[row.argmax()]].append(sentence)
    return Draft(choose_title(sentences, chances[:, 0]), **parts)
