"""How many of a text's words an intent's examples use. Words are kept as hashes.

Embeddings put "the meeting room is too cold" beside "book a meeting room". The word that no example
has is then a sign that the text may be about something else.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labeling.examples import Example
from labeling.text.hashing import buckets
from labeling.text.queries import plain_words

_STEM, _SHORTEST = 4, 3


@dataclass(frozen=True)
class FamiliarWords:
    hashes: np.ndarray
    """Of each stem with its intent, and of the words that say nothing."""

    @classmethod
    def fit(cls, examples: Iterable[Example]) -> "FamiliarWords":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        used = {_term(word, e.intent) for e in examples for word in plain_words(e.text)}
        return cls(np.unique(buckets(used | ENGLISH_STOP_WORDS, 2**32)))

    def share_unknown(self, text: str, intent: str) -> float:
        """Of its telling words, those that the intent's texts lack."""
        words = {word for word in plain_words(text) if len(word) >= _SHORTEST or not word.isascii()}
        telling = [word for word in words if not self._knows(word)]
        return sum(not self._knows(_term(word, intent)) for word in telling) / max(len(telling), 1)

    def _knows(self, term: str) -> bool:
        return self._known.issuperset(buckets([term], 2**32))

    @cached_property
    def _known(self) -> frozenset[int]:
        return frozenset(self.hashes.tolist())


def _term(word: str, intent: str) -> str:
    return f"{word[:_STEM]} {intent}"
