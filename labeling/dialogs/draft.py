"""A bug report in people's own words: its title and parts, without pleasantries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.batches import batched
from labeling.dialogs.environment import environment_in
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, ROLES, Sorter
from labeling.dialogs.statements import Statement, statements_of
from labeling.dialogs.titles import choose_title
from labeling.progress import track
from labeling.text.sentences import CODE_BLOCK, FILE_NOTE, INLINE_CODE, URL

NEEDED = ("observed", "expected", "steps")
"""The parts without which a report is incomplete."""

_UNASKED = 0.55
_BATCH = 200
_SURELY_ASIDE = 0.7
"""Below this, what the reporter said stays: a line is quicker to delete than to find."""
_BARE_ME_TOO = 10
"""In words. A longer one adds something of its own."""
_BARE_ANSWER = re.compile(r"(?:yes|yeah|yep|no|nope|both)(?:\W+\w+){0,3}\W*", re.IGNORECASE)
"""It means nothing without the question, which is left out."""
_ATTACHMENT = re.compile(f"{CODE_BLOCK}|{INLINE_CODE}|{URL}")


@dataclass(frozen=True)
class Sentence:
    text: str
    """Verbatim, but for a long paste."""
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
        said = [statements_of(dialog, start) for dialog, start in batch]
        drafts += map(_draft, said, sorter.probabilities(said), (start for _, start in batch))
    return drafts


def worth_reading(chance: float, draft: Draft) -> bool:
    """Whether to show a maintainer a draft that nobody asked for.

    A help channel is mostly questions and holds talk about old bugs too. So the bar is higher than
    `detect.BUG`, and the reporter must have seen something go wrong.
    """
    return chance >= _UNASKED and "observed" not in draft.missing


def _draft(said: Sequence[Statement], chances: np.ndarray, start: int) -> Draft:
    roles = _roles(said, chances)
    affected: dict[str | None, int] = {s.author: start for s in said if s.by_reporter}
    for each, role in zip(said, roles, strict=True):
        if role in ("observed", "me too") and not each.by_reporter:
            affected.setdefault(each.author, each.message)
    sentences: dict[str, Sentence] = {}
    for each, role in zip(said, roles, strict=True):
        if part := _part(each, role, each.by_reporter or each.author in affected):
            sentences.setdefault(each.text, Sentence(each.text, part, each.message))
    known = "\n".join(s.text for s in sentences.values() if s.part == "environment").lower()
    for each, role in zip(said, roles, strict=True):
        for name in environment_in(each.text) if role not in ("aside", "environment") else ():
            if name.lower() not in known:
                sentences.setdefault(name, Sentence(name, "environment", each.message))
                known += f"\n{name.lower()}"
    in_order = sorted(sentences.values(), key=lambda sentence: sentence.message)
    return Draft(*_title(said, roles, chances, start), start, in_order, list(affected.values()))


def _roles(said: Sequence[Statement], chances: np.ndarray) -> list[str]:
    roles: list[str] = []
    for at, (each, row) in enumerate(zip(said, chances, strict=True)):
        before = said[at - 1] if at and said[at - 1].author == each.author else None
        is_file = re.fullmatch(FILE_NOTE, each.text)
        is_announced = before and (
            before.message == each.message if is_file else before.text.endswith(":")
        )
        if is_announced and (is_file or _ATTACHMENT.fullmatch(each.text)) and roles[-1] in PARTS:
            # A paste, a link or a file belongs with the words that announced it.
            roles.append(roles[-1])
        elif not each.cleaned or (each.by_reporter and _ATTACHMENT.fullmatch(each.text)):
            is_paste = each.text.startswith("```")
            roles.append(
                "observed" if is_paste else "description" if each.since_start >= 0 else "aside"
            )
        elif each.by_reporter and each.since_start >= 0 and row[-1] < _SURELY_ASIDE:
            roles.append(PARTS[row[: len(PARTS)].argmax()] if row[-1] < 0.5 else "description")
        else:
            roles.append(ROLES[row.argmax()])
    return roles


def _part(said: Statement, role: str, is_affected: bool) -> str | None:
    """Anyone may give steps or say what should happen. The rest counts from those who met it."""
    if role == "me too":
        return "description" if len(said.text.split()) > _BARE_ME_TOO else None
    if role == "description" and _BARE_ANSWER.fullmatch(said.text):
        return None
    return role if role in NEEDED or (role in PARTS and is_affected) else None


def _title(
    said: Sequence[Statement], roles: Sequence[str], chances: np.ndarray, start: int
) -> tuple[str, int]:
    own = [at for at, each in enumerate(said) if each.by_reporter and each.since_start >= 0]
    own = [at for at in own if roles[at] == "observed"] or own
    if not own:
        return "", start

    def steps_before(at: int) -> list[str]:
        first = at
        while first and roles[first - 1] == "steps" and said[first - 1].message == said[at].message:
            first -= 1
        return [each.text for each in said[first:at]]

    texts = [said[at].text for at in own]
    title, source = choose_title(texts, chances[own, 0], [steps_before(at) for at in own])
    return title, said[own[source]].message
