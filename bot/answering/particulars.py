"""Noticing that a question is worded like an entry's, and yet about something else.

To the encoder, "on Monday" and "on Friday" mean nearly the same, and so do "park my bike" and
"park my car", or booking and cancelling. The words that these rules know are English.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from labeling.encoder import Encoder
from labeling.intents.wording import negation
from labeling.text import words

_DAY = re.compile(r"\b(mon|tues|wednes|thurs|fri|satur|sun)days?\b")
_MONTH = re.compile(
    r"\b(january|february|march|april|(?<=\bin )may|june|july|august|september|october"
    r"|november|december)\b"
)
# Longer numbers identify an order or a person, and leave the question the same.
_NUMBER = re.compile(r"\b(\d{1,4})(?:st|nd|rd|th)?\b")
_KINDS = (_DAY, _MONTH, _NUMBER)
_BEFORE_A_THING = frozenset(("a", "an", "the", "my", "our", "your", "for"))
_SAME_THING = 0.75
"""The cosine of two words from which they name one thing, as "bike" and "bicycle" do."""
_STEM = 4


def may_differ(text: str) -> bool:
    """A quick test, so that the entry's questions are not read for every text."""
    has_any = any(_named(kind, text) for kind in _KINDS)
    return has_any or bool(_things(text)) or negation.undoes(text.lower())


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


def names_another_thing(text: str, questions: Sequence[str], encoder: Encoder) -> bool:
    """Whether it is one of the questions, but for the thing that at least half of them name."""
    asked, each = _telling(text), [_telling(question) for question in questions]
    new = asked.keys() - {stem for telling in each for stem in telling}
    if len(new) != 1 or not new <= _things(text) or len(asked) < 2:
        return False
    replaced = {
        telling[stem]
        for question, telling in zip(questions, each, strict=True)
        if len(telling) == len(asked) and len(gone := telling.keys() - asked.keys()) == 1
        for stem in gone & _things(question)
        if 2 * sum(stem in other for other in each) >= len(each)
    }
    if not replaced:
        return False
    vectors = encoder.encode([asked[new.pop()], *sorted(replaced)])
    return bool((vectors[1:] @ vectors[0]).max() < _SAME_THING)


def takes_back(text: str, questions: Sequence[str], described: str) -> bool:
    """Whether it cancels something, of which the entry's title and answer say nothing.

    An entry is about that all the same if a third of its questions are.
    """
    if not negation.undoes(text.lower()):
        return False
    in_words, *in_questions = (
        negation.UNDOES in negation.terms(each.lower()) for each in (described, *questions)
    )
    return not in_words and 3 * sum(in_questions) < len(questions)


def _telling(text: str) -> dict[str, str]:
    """Its words by their stems, without those that say nothing."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    said = (word for word in words(text) if word.isalpha() and word not in ENGLISH_STOP_WORDS)
    return {word[:_STEM]: word for word in said if len(word) > 2}


def _things(text: str) -> set[str]:
    return {word[:_STEM] for before, word in pairwise(words(text)) if before in _BEFORE_A_THING}


def _named(kind: re.Pattern[str], text: str) -> frozenset[str]:
    return frozenset(kind.findall(text.casefold()))


def _counted(text: str) -> set[str]:
    """The words beside its numbers: floor 2 rivals floor 3, and not 10 pages."""
    pairs = [pair for a, b in pairwise(words(text)) for pair in ((a, b), (b, a))]
    return {word for word, beside in pairs if _NUMBER.fullmatch(beside)}
