"""A bug report in people's own words: its title and parts, without pleasantries."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from labeling.batches import batched
from labeling.dialogs.environment import environment_in
from labeling.dialogs.me_too import says_me_too, says_not_me, says_only_me_too
from labeling.dialogs.messages import Dialog
from labeling.dialogs.parts import PARTS, ROLES, Sorter
from labeling.dialogs.statements import Statement, statements_of
from labeling.dialogs.titles import choose_title
from labeling.progress import track
from labeling.text.sentences import CODE_BLOCK, FILE_NOTE, INLINE_CODE, URL

NEEDED = ("observed", "expected", "steps")
"""The parts without which a report is incomplete."""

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
    sentences: list[Sentence]
    """In the order in which they were said."""
    affected: list[int]
    """For each person who met the fault, the reporter first, the message that says so."""

    @property
    def parts(self) -> dict[str, list[str]]:
        return {part: [s.text for s in self.sentences if s.part == part] for part in PARTS}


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


def _draft(said: Sequence[Statement], chances: np.ndarray, start: int) -> Draft:
    roles = _roles(said, chances)
    affected: dict[str | None, int] = {s.author: start for s in said if s.by_reporter}
    for each, role in zip(said, roles, strict=True):
        if (role in ("observed", "me too") or says_me_too(each.text)) and not each.by_reporter:
            affected.setdefault(each.author, each.message)
    sentences: dict[str, Sentence] = {}
    for each, role in zip(said, roles, strict=True):
        if part := _part(each, role, each.by_reporter or each.author in affected):
            sentences.setdefault(each.text, Sentence(each.text, part, each.message))
    about_the_fault = [
        each
        for each, role in zip(said, roles, strict=True)
        if role != "aside" and (each.author in affected or role in NEEDED)
    ]
    everything = [*sentences.values(), *_named_in_passing(about_the_fault, sentences.values())]
    in_order = sorted(everything, key=lambda sentence: sentence.message)
    return Draft(*_title(said, roles, chances, start), in_order, list(affected.values()))


def _roles(said: Sequence[Statement], chances: np.ndarray) -> list[str]:
    roles: list[str] = []
    for at, (each, row) in enumerate(zip(said, chances, strict=True)):
        follows = at and roles[-1] in PARTS and _belongs_with(said[at - 1], each)
        roles.append(roles[-1] if follows else _role(each, row))
    # A maintainer may pick any message, and its draft must not come out empty.
    told = [at for at, each in enumerate(said) if each.since_start == 0]
    if all(roles[at] == "aside" for at in told):
        for at in told:
            roles[at] = "description"
    return roles


def _belongs_with(before: Statement, said: Statement) -> bool:
    """Whether it is a paste, a link or a file that those words announced."""
    if re.fullmatch(FILE_NOTE, said.text):
        return before.message == said.message
    announces = before.author == said.author and before.text.endswith(":")
    return announces and bool(_ATTACHMENT.fullmatch(said.text))


def _role(said: Statement, chances: np.ndarray) -> str:
    if not said.cleaned:  # a file, or words that were all struck out
        return "description" if said.since_start >= 0 else "aside"
    if not said.by_reporter or said.since_start < 0:
        role = "aside" if says_not_me(said.text) else ROLES[chances.argmax()]
        is_me_too = says_only_me_too(said.text) or (role == "aside" and says_me_too(said.text))
        return "me too" if is_me_too else role
    if _ATTACHMENT.fullmatch(said.text):
        return "observed" if said.text.startswith("```") else "description"
    aside = chances[ROLES.index("aside")]
    if aside < 0.5:
        return PARTS[chances[: len(PARTS)].argmax()]
    return "description" if aside < _SURELY_ASIDE or _ATTACHMENT.search(said.text) else "aside"


def _named_in_passing(said: Sequence[Statement], quoted: Iterable[Sentence]) -> Iterator[Sentence]:
    known = "\n".join(s.text for s in quoted if s.part == "environment").lower()
    for each in said:
        for name in environment_in(each.text):
            if name.lower() not in known:
                yield Sentence(name, "environment", each.message)
                known += f"\n{name.lower()}"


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
