"""Noticing that a question names another day, month or number than an entry is about.

To the encoder, "on Monday" and "on Friday" mean nearly the same. The names are English.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from labeling.text import words

_DAY = re.compile(r"\b(mon|tues|wednes|thurs|fri|satur|sun)days?\b")
_MONTH = re.compile(
    r"\b(january|february|march|april|(?<=\bin )may|june|july|august|september|october"
    r"|november|december)\b"
)
# Longer numbers identify an order or a person, and leave the question the same.
_NUMBER = re.compile(r"\b(\d{1,4})(?:st|nd|rd|th)?\b")
_KINDS = (_DAY, _MONTH, _NUMBER)


def has_any(text: str) -> bool:
    return any(_named(kind, text) for kind in _KINDS)


def differ(text: str, questions: Sequence[str], answer: str = "") -> bool:
    """Whether the entry is about one day, month or number, and the text about another.

    An entry is about one if at least half of its questions name it, and none names another.
    """
    for kind in _KINDS:
        named = [found for question in questions if (found := _named(kind, question))]
        is_about_one = len(set(named)) == 1 and 2 * len(named) >= len(questions)
        asked = _named(kind, text)
        if not (is_about_one and asked.isdisjoint(named[0]) and asked - _named(kind, answer)):
            continue
        if kind is not _NUMBER or any(_counted(text) & _counted(one) for one in questions):
            return True
    return False


def _named(kind: re.Pattern[str], text: str) -> frozenset[str]:
    return frozenset(kind.findall(text.casefold()))


def _counted(text: str) -> set[str]:
    """The words beside its numbers: floor 2 rivals floor 3, and not 10 pages."""
    pairs = [pair for a, b in pairwise(words(text)) for pair in ((a, b), (b, a))]
    return {word for word, beside in pairs if _NUMBER.fullmatch(beside)}
