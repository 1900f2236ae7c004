"""Finding people's names and street addresses, with a small network that ships with autolf.

Each word gets a vector from its spelling, its shape and the lexicon. Four convolutions mix in the
words around it. That is a few matrix products in NumPy, so it needs no download and no worker.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from labeling.errors import InputError
from labeling.masking.words import NAME_LISTS, WORD, Lexicon, Listed, shapes, spelling

WEIGHTS = Path(__file__).parent / "weights"
KINDS = ("", "person", "address")
DILATIONS = (1, 1, 2, 4)

_BEFORE_NAMES = {"name", "named", "surname", "mr", "mrs", "ms", "miss", "dr"}
_SURE = 0.6
_SURE_OF_CAPITALISED = 0.8
_SURE_OF_UNLISTED = 0.93
_SURE_OF_A_WORD = 0.97
_MAYBE = 0.3
"""A span needs one sure word, and takes in the neighbours that may be part of it."""


class Tagged(NamedTuple):
    start: int
    end: int
    kind: str


class Tagger:
    def __init__(self, folder: Path) -> None:
        try:
            self.lexicon = Lexicon(load_file(folder / "lexicon.safetensors"))
            stored = load_file(folder / "tagger.safetensors")
        except (OSError, KeyError, SafetensorError) as error:
            raise InputError(
                f"{folder}: the masker's weights cannot be read ({error}); install autolf again"
            ) from None
        self._weights = {name: array.astype(np.float32) for name, array in stored.items()}
        self._stands_out = lru_cache(maxsize=20_000)(self._may_be_private)
        self._vector = lru_cache(maxsize=20_000)(self._word_vector)

    def find(self, text: str, evidence: Callable[[str], float] | None = None) -> Iterator[Tagged]:
        """`evidence` gives a word's log odds of being a name, from what else is known."""
        words = list(WORD.finditer(text))
        extra = [evidence(word[0]) for word in words] if evidence else []
        if not (any(extra) or any(self._stands_out(word[0], word.start() > 0) for word in words)):
            return
        scores = self._scores(text, words)
        scores[:, KINDS.index("person")] += extra or 0
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        private = 1 - chances[:, 0]
        if private.max() < _SURE:
            return
        kinds = (1 + chances[:, 1:].argmax(axis=1)) * (private >= _MAYBE)
        for kind, run in groupby(range(len(words)), kinds.__getitem__):
            rows = list(run)
            spelled = [words[row] for row in rows if words[row][0][0].isalnum()]
            if kind and spelled and private[rows].max() >= self._needed(KINDS[kind], spelled):
                yield Tagged(spelled[0].start(), spelled[-1].end(), KINDS[kind])

    def _needed(self, kind: str, words: list[re.Match[str]]) -> float:
        """An unknown word is more often a typo than a name, and a known one a room or a product."""
        listed = [self.lexicon.listed(word[0]) for word in words]
        if kind != "person" or any(Listed.COMMON_GIVEN_NAME in lists for lists in listed):
            return _SURE
        if len(words) == 1 and Listed.ENGLISH_WORD in listed[0]:
            return _SURE_OF_A_WORD
        if any(lists & NAME_LISTS for lists in listed):
            return _SURE
        return _SURE_OF_CAPITALISED if words[-1][0].istitle() else _SURE_OF_UNLISTED

    def _may_be_private(self, word: str, is_later: bool) -> bool:
        """Most queries have only everyday words in small letters, and are spared the network."""
        if not word[0].isalnum() or word == "I":
            return False
        listed = self.lexicon.listed(word)
        is_everyday = Listed.ENGLISH_WORD in listed and Listed.COMMON_GIVEN_NAME not in listed
        return not is_everyday or (is_later and not word.islower()) or word.lower() in _BEFORE_NAMES

    def _scores(self, text: str, words: list[re.Match[str]]) -> np.ndarray:
        weights, count, margin = self._weights, len(words), max(DILATIONS)
        padded = np.zeros((count + 2 * margin, weights["shapes"].shape[1]), dtype=np.float32)
        x = padded[margin:-margin]
        x[:] = [self._vector(word[0][:64]) for word in words]
        x += weights["shapes"][shapes(text, words)]
        for layer, reach in enumerate(DILATIONS):
            around = [padded[margin + step : margin + step + count] for step in (-reach, 0, reach)]
            mixed = np.concatenate(around, axis=1) @ weights[f"mix{layer}"]
            x += np.maximum(mixed + weights[f"mix{layer}_bias"], 0)
        return x @ weights["out"] + weights["out_bias"]

    def _word_vector(self, word: str) -> np.ndarray:
        weights = self._weights
        spelled = weights["spellings"][spelling(word)].mean(axis=0)
        known = np.concatenate([spelled, self.lexicon.facts(word)])
        return np.maximum(known @ weights["word"] + weights["word_bias"], 0)


@cache
def shipped_tagger() -> Tagger:
    return Tagger(WEIGHTS)
