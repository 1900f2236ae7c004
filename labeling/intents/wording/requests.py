"""The parts of a text that may ask for something other than the rest of it does."""

import re
from collections.abc import Sequence

import numpy as np

from labeling.intents.wording.negation import stems
from labeling.intents.wording.usage import Usage

_BREAK = re.compile(
    r"""[.!?;,]\s|[\n。！？；，]|还有|另外|然后|并且|そして|그리고|และ
        | \s(?:and|also|plus|but|then|&|und|außerdem|y|también|et|aussi|e|и|также|और)(?=[\s,])""",
    re.VERBOSE | re.IGNORECASE,
)
_FEWEST_WORDS = 3
_MOST_PARTS = 8
_LEAD = 1.3
"""By how much a part's words must favour another intent, in log odds, to be worth encoding."""


def parts_of(text: str) -> list[str]:
    """Its clauses. One that is too short to be a request stays with its neighbour."""
    parts: list[str] = []
    start = 0
    for found in _BREAK.finditer(text):
        if len(parts) == _MOST_PARTS - 1:
            break
        part, rest = text[start : found.start()], text[found.end() : found.end() + 200]
        if len(stems(part)) >= _FEWEST_WORDS <= len(stems(rest)):
            parts.append(part.strip())
            start = found.end()
    return [*parts, text[start:].strip()]


def stray_parts(texts: Sequence[str], intents: np.ndarray, usage: Usage) -> list[tuple[int, str]]:
    """Each text's row with its part whose words point most clearly to another intent, if any."""
    divided = [(row, parts) for row, text in enumerate(texts) if len(parts := parts_of(text)) > 1]
    rows = np.array([row for row, parts in divided for _ in parts], dtype=np.int64)
    every = [part for _, parts in divided for part in parts]
    evidence = usage.evidence([set(stems(part.lower())) for part in every])
    leads = evidence.max(axis=1) - evidence[np.arange(len(rows)), intents[rows]]
    rising = [each for each in np.argsort(leads).tolist() if leads[each] >= _LEAD]
    return list({int(rows[each]): every[each] for each in rising}.items())
