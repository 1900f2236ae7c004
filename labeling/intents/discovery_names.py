"""Key phrases: what most texts of a cluster say, and few other texts do."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from labeling.text import words

_EMPTY_WORDS = ENGLISH_STOP_WORDS - {"top", "bill", "call", "name", "amount", "interest"} | {
    *("ve", "ll", "don", "didn", "doesn", "isn", "just", "want", "need", "help", "tell", "know")
}
_PHRASES = 3
_LONGEST_PHRASE = 3
_LONGEST_WORD = 30
_TEXTS_COMPARED = 20_000


def key_phrases(texts: Sequence[str], clusters: Sequence[np.ndarray]) -> list[tuple[str, ...]]:
    """Up to three phrases for each cluster of rows, no two of which share a word."""
    compared = texts[:: 1 + len(texts) // _TEXTS_COMPARED]
    overall = Counter(phrase for text in compared for phrase in _phrases(text))
    named = []
    for rows in clusters:
        inside = Counter(phrase for row in rows for phrase in _phrases(texts[row]))
        weights = {
            phrase: count * math.log(2 + len(compared) / (1 + overall[phrase])) * len(phrase) ** 0.6
            for phrase, count in inside.items()
            # What a single message says may be private, and describes no cluster.
            if count >= max(2, len(rows) / 5)
        }
        chosen: list[tuple[str, ...]] = []
        for phrase in sorted(weights, key=lambda phrase: (-weights[phrase], phrase)):
            if len(chosen) < _PHRASES and all(set(phrase).isdisjoint(other) for other in chosen):
                chosen.append(phrase)
        named.append(tuple(" ".join(phrase) for phrase in chosen) or ("unnamed",))
    return named


def _phrases(text: str) -> set[tuple[str, ...]]:
    tokens = [word[:_LONGEST_WORD] for word in words(text)]
    telling = [len(word) > 1 and not word.isdigit() and word not in _EMPTY_WORDS for word in tokens]
    return {
        tuple(tokens[start : end + 1])
        for start in range(len(tokens))
        for end in range(start, min(start + _LONGEST_PHRASE, len(tokens)))
        if telling[start] and telling[end]
    }
