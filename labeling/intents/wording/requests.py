"""The parts of a text that may ask for something other than the rest of it does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labeling.intents.wording.negation import stems
from labeling.intents.wording.usage import Usage

_ADDS = re.compile(
    r"""\b(?:also|additionally|by\ the\ way|btw|one\ more\ thing|another\ (?:thing|question)
        | außerdem|también|además|também|aussi|inoltre|также)\b|还有|另外""",
    re.VERBOSE | re.IGNORECASE,
)
_BREAK = re.compile(
    r"""[.!?;,]\s|[\n。！？；，]|还有|另外|然后|并且|そして|그리고|และ
        | \s(?:and|also|plus|but|then|&|und|außerdem|y|también|et|aussi|e|и|также|और)(?=[\s,])""",
    re.VERBOSE | re.IGNORECASE,
)
_FEWEST_WORDS, _ENOUGH_WORDS = 3, 8
_MOST_PARTS = 8
_LEAD = 0.9
"""By how much a part's words must favour another intent, in log odds, to be worth encoding."""
_LEAST_CHANCE, _SCOPE_WEIGHT, _ENOUGH_EVIDENCE = 0.003, 5, 6.8


class Part(NamedTuple):
    row: int
    """That of its text."""
    text: str
    lead: float
    """The log odds by which its words favour another intent over the whole text's."""
    is_announced: bool
    """Its text says that there is more, as with "also"."""

    def asks_for_another(self, own: float, in_scope: float) -> bool:
        """Given the chances that it has the whole text's intent, and that it fits any.

        A part that only gives the background of a request is mostly short, or fits no intent.
        """
        if self.is_announced:
            return own < 0.5
        length = min(len(stems(self.text)), _ENOUGH_WORDS)
        odds = length * in_scope**_SCOPE_WEIGHT / (own + _LEAST_CHANCE)
        return odds >= np.exp(_ENOUGH_EVIDENCE - self.lead)


def parts_of(text: str) -> list[str]:
    """Its clauses. One that is too short to be a request stays with its neighbour."""
    parts: list[str] = []
    start = 0
    for found in _BREAK.finditer(text):
        if len(parts) == _MOST_PARTS - 1:
            break
        part, rest = text[start : found.start()], text[found.end() : found.end() + 200]
        fewest = 2 if _ADDS.match(rest.lstrip()) else _FEWEST_WORDS
        if len(stems(part)) >= fewest <= len(stems(rest)):
            parts.append(part.strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def stray_parts(texts: Sequence[str], intents: np.ndarray, usage: Usage) -> list[Part]:
    """The parts whose words point to another intent than their text's, or that are announced."""
    divided = [(row, parts) for row, text in enumerate(texts) if len(parts := parts_of(text)) > 1]
    if not divided:
        return []
    rows = np.array([row for row, parts in divided for _ in parts], dtype=np.int64)
    every = [part for _, parts in divided for part in parts]
    evidence = usage.evidence([set(stems(part.lower())) for part in every])
    leads = evidence.max(axis=1) - evidence[np.arange(len(rows)), intents[rows]]
    announced = {row for row, parts in divided if _ADDS.search(texts[row], len(parts[0]))}
    return [
        Part(row, part, lead, row in announced)
        for row, part, lead in zip(rows.tolist(), every, leads.tolist(), strict=True)
        if lead >= _LEAD or row in announced
    ]
