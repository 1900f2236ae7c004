"""Taking the words of an erased message out of a text that may have been made from it."""

import re
from collections.abc import Iterable

from labeling.text import WORD

# Anybody may write these, so they are no trace of one message.
_EVERYDAY = """
    a about after again all also always am an and another any are as at back be because been before
    being both but by can cannot come could d day did didn do does doesn doing don done down each
    else even ever every few first for from get gets getting give go goes going good got had has
    have having he her here him his how i if in into is isn it its just know last let like ll look
    m make many may me might more most much must my need needs never new next no not nothing now of
    off ok okay on once one only or other our out over please re really s same say see seems she
    should since so some something soon still such t take than thanks that the their them then
    there these they thing think this those time to today too try two until up us use ve very want
    was way we well were what when where which while who why will with without won work works would
    yes yet you your
"""
EVERYDAY_WORDS = frozenset(_EVERYDAY.split())
_GAP = "…"
_GAPS = re.compile(f"{_GAP}(?:[ '’-]?{_GAP})+")


def telling_words(texts: Iterable[str]) -> set[str]:
    """In lower case, and without those that anybody may write."""
    return {word for text in texts for word in WORD.findall(text.casefold())} - EVERYDAY_WORDS


def struck_out(text: str, words: set[str]) -> str:
    """With a gap for each of these words. Empty if they were most of what it said."""
    if words.isdisjoint(WORD.findall(text.casefold())):
        return text
    said = telling_words([text])
    if 2 * len(said & words) > len(said) and "```" not in text:
        return ""

    def strike(word: re.Match[str]) -> str:
        return word[0] if words.isdisjoint(WORD.findall(word[0].casefold())) else _GAP

    return _GAPS.sub(_GAP, WORD.sub(strike, text))
