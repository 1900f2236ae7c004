"""Where one subject ends and the next begins, in what the reply model takes for one conversation.

That model learned from IRC, where people who have spoken to each other are still on the same
subject. In a team's channel the same few people talk of one thing after another.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.dialogs.detect import Detector
from labeling.dialogs.environment import environment_in
from labeling.dialogs.findings import UNASKED
from labeling.dialogs.follow_ups import asks, has_own_subject, refers_back
from labeling.dialogs.messages import Message, conversations
from labeling.dialogs.parts import ROLES, Sorter
from labeling.dialogs.pleasantries import is_greeting
from labeling.dialogs.statements import statements_of
from labeling.encoder import Encoder
from labeling.encoder.layers import MemoLayers
from labeling.text.cleanup import MARKER, clean

UNRELATED = 0.3
"""A follow-up often sounds like a bug by itself, but seldom has less in common with the rest."""
FEWEST_WORDS = 5

_SAME_SUBJECT = 0.45
_NOTHING_IN_COMMON = 0.2
_PAUSE = 5 * 60
_REMEMBERED, _FRESH = 30, 3
"""Messages."""
_RESPONDS = re.compile(
    r"^\W*(?:yes|yeah|yep|no|nope|ok(?:ay)?|oh|ah|ha|hm+|ugh|thanks|good|nice|and|but|so|try)\b"
    r"|^@|^(?:\w+ ){1,4}(?:you|your|it|that|this)\b[^.!?]{0,60}\?"
    r"|\b(?:looking|on it|i['’]ll|we['’]ll)\b",
    re.IGNORECASE,
)
_DETAILS = {"expected", "steps", "environment", "me too"}


@dataclass(frozen=True)
class _Wording:
    """What a message is by itself."""

    is_report: bool
    """Of a fault or a wish."""
    refers_back: bool
    has_subject: bool
    is_follow_up: bool
    is_greeting: bool


@dataclass(frozen=True)
class Subjects:
    detector: Detector
    sorter: Sorter
    encoder: Encoder

    @classmethod
    def load(cls, encoder: MemoLayers) -> "Subjects":
        return cls(Detector.load(encoder=encoder), Sorter.load(encoder), encoder)

    def parents(
        self, messages: Sequence[Message], replies: Sequence[int], known: Sequence[int | None]
    ) -> list[int]:
        """For each message after the `known` ones, the position it replies to, or its own.

        `replies` has the reply model's choice for every message. `known` has a number for each of
        the first messages, equal for those that share a dialog.
        """
        # Two messages are not alike because each has a version or a link.
        vectors = self.encoder.encode([MARKER.sub(" ", clean(m.text)) for m in messages])
        wordings = dict(enumerate(self._wordings(messages[len(known) :]), len(known)))
        replies = [
            at - 1 if _goes_on(messages, at, reply, wordings.get(at)) else reply
            for at, reply in enumerate(replies)
        ]
        talks = conversations(len(messages), enumerate(replies))
        talk_of = {at: talk for talk in talks for at in talk}
        subject, parents = [known.index(number) for number in known], []
        for at, wording in wordings.items():
            parent = at
            if replies[at] != at:
                last = max(other for other in talk_of[at] if other < at)
                window = range(max(0, last - _REMEMBERED), at)
                latest = [other for other in window if subject[other] == subject[last]]
                near = float((vectors[latest] @ vectors[at]).max())
                if not _opens(messages, at, wording, latest, near):
                    parent = replies[at] if replies[at] in latest else last
                    likeness = vectors[window] @ vectors[at]
                    words = len(messages[at].text.split())
                    is_telling = words >= FEWEST_WORDS * (1 if wording.has_subject else 2)
                    if is_telling and near < UNRELATED and likeness.max() >= _SAME_SUBJECT:
                        parent = window[likeness.argmax()]
            subject.append(at if parent == at else subject[parent])
            parents.append(parent)
        return parents

    def _wordings(self, messages: Sequence[Message]) -> list[_Wording]:
        alone = [[message] for message in messages]
        chances = self.sorter.probabilities([statements_of(dialog, 0) for dialog in alone])
        wordings = []
        for message, found, rows in zip(messages, self.detector.find(alone), chances, strict=True):
            text, roles = message.text, {ROLES[role] for role in np.argmax(rows, axis=1)}
            is_detail = "observed" not in roles and bool(roles & _DETAILS or environment_in(text))
            is_wish = found.request.probability >= UNASKED
            is_report = is_wish or (found.bug.probability >= UNASKED and not is_detail)
            has_subject = is_wish or has_own_subject(text)
            is_slight = len(text.split()) < FEWEST_WORDS or bool(_RESPONDS.search(text))
            wordings.append(
                _Wording(
                    is_report,
                    refers_back(text),
                    has_subject,
                    not is_report
                    and (is_slight or not has_subject or (is_detail and text[-1:] != "?")),
                    is_greeting(text),
                )
            )
        return wordings


def _paused(messages: Sequence[Message], before: int, at: int) -> bool:
    return (messages[at].time or 0) - (messages[before].time or 0) >= _PAUSE


def _goes_on(messages: Sequence[Message], at: int, reply: int, wording: _Wording | None) -> bool:
    """Words that need a context find it in fresh talk sooner than in old talk or in none."""
    if not (at and wording) or _paused(messages, at - 1, at) or "@" in messages[at].text:
        return False
    if reply == at:
        return wording.refers_back
    is_old = _paused(messages, reply, at) or at - reply > _FRESH
    return is_old and (wording.refers_back or wording.is_follow_up)


def _opens(
    messages: Sequence[Message], at: int, wording: _Wording, talk: Sequence[int], likeness: float
) -> bool:
    """`likeness` is that of the message to the most similar one of `talk`."""
    author, last = messages[at].author, messages[talk[-1]]
    is_answer = (
        len(talk) > 1 and last.author != author == messages[talk[0]].author and asks(last.text)
    )
    if is_answer or wording.refers_back:
        return False
    if wording.is_follow_up:
        return wording.is_greeting and len(talk) > 1
    is_newcomer = author != messages[talk[0]].author and _paused(messages, talk[-1], at)
    if not (wording.has_subject or is_newcomer):
        return False
    is_thanked = len(talk) > 2 and last.text.lower().startswith("thank")
    if _paused(messages, talk[-1], at) or (is_thanked and wording.is_report):
        return likeness < (_SAME_SUBJECT if wording.is_report else UNRELATED)
    if wording.is_report:
        return likeness < UNRELATED and len(messages[at].text.split()) >= FEWEST_WORDS
    return likeness < _NOTHING_IN_COMMON and len(talk) > 1 and author != messages[talk[0]].author
