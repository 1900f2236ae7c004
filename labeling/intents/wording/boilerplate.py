"""Greetings and signatures that many texts share. They are kept as hashes, and cut off."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np

from labeling.encoder import Encoder
from labeling.text.vectors import most_similar

_WORD = re.compile(r"[^\s,.!?;:，。！？；：]+[\s,.!?;:，。！？；：]*")
_CLOSES = re.compile(r"[\n,.!?;:，。！？；：]\s*$|^[-–—]+\s*$")
_FEWEST_WORDS, _MOST_WORDS = 2, 80
_WORDS_WITHOUT_A_BREAK = 5
_FEWEST_TEXTS = 5
_MOST_TRIED, _TEXTS_TRIED = 6, 12
_LEAST_GAIN = 0.02
_MOST_OF_ONE_INTENT = 0.75


def _chain(words: Sequence[str], seed: int) -> Iterator[int]:
    """A hash of the first word, of the first two, and so on."""
    for word in words[:_MOST_WORDS]:
        yield (seed := crc32(word.strip().lower().encode(errors="replace") + b" ", seed))


class _End(NamedTuple):
    side: int
    """0 for an opening, and 1 for an ending, which is read backwards."""
    chain: list[int]
    rows: list[int]
    """The texts that share it."""


@dataclass(frozen=True)
class Boilerplate:
    starts: tuple[int, ...] = ()
    """Hashes of the beginnings of known openings and endings, so that a search can stop early."""
    wholes: tuple[int, ...] = ()

    @classmethod
    def fit(
        cls, texts: Sequence[str], examples: np.ndarray, labels: np.ndarray, encoder: Encoder
    ) -> "Boilerplate":
        """Words are boilerplate if the texts that share them fit the examples better without."""
        found = _shared_ends([_WORD.findall(text) for text in texts])
        candidates = sorted(found, key=lambda end: -len(end.chain) * len(end.rows))[:_MOST_TRIED]
        kept: list[_End] = []
        for end in candidates:
            tried = [texts[row] for row in end.rows[:: 1 + (len(end.rows) - 1) // _TEXTS_TRIED]]
            # With its signature left on, a text would gain nothing by losing its greeting.
            others = kept + [each for each in candidates if each.side != end.side]
            (_, before), (nearest, after) = (
                most_similar(encoder.encode(cls._of(ends).cut(tried)), examples)
                for ends in (others, [*others, end])
            )
            is_varied = np.bincount(labels[nearest]).max() <= _MOST_OF_ONE_INTENT * len(tried)
            is_long = len(end.chain) >= _WORDS_WITHOUT_A_BREAK
            if np.mean(after - before) >= _LEAST_GAIN and (is_varied or is_long):
                kept.append(end)
        return cls._of(kept)

    @classmethod
    def _of(cls, ends: Sequence[_End]) -> "Boilerplate":
        starts = {each for end in ends for each in end.chain}
        return cls(tuple(sorted(starts)), tuple(end.chain[-1] for end in ends))

    def cut(self, texts: Sequence[str]) -> Sequence[str]:
        """A text that is nothing else stays whole."""
        return [self._cut(text) for text in texts] if self.wholes else texts

    def _cut(self, text: str) -> str:
        words = _WORD.findall(text)
        opening, ending = self._length(words, 0), self._length(words[::-1], 1)
        if not 0 < opening + ending < len(words):
            return text
        return "".join(words[opening : len(words) - ending]).strip()

    def _length(self, words: Sequence[str], side: int) -> int:
        starts, wholes = self._sets
        longest = 0
        for length, each in enumerate(_chain(words, side), start=1):
            if each not in starts:
                break
            longest = length if each in wholes else longest
        return longest

    @cached_property
    def _sets(self) -> tuple[frozenset[int], frozenset[int]]:
        return frozenset(self.starts), frozenset(self.wholes)


def _shared_ends(split: Sequence[list[str]]) -> Iterator[_End]:
    """The openings and endings after which texts part ways."""
    for side, ordered in enumerate((split, [words[::-1] for words in split])):
        growing: list[tuple[list[int], list[int]]] = [([], list(range(len(split))))]
        while growing:
            chain, rows = growing.pop()
            length, branches = len(chain), defaultdict(list)
            for row in rows if length < _MOST_WORDS else ():
                if len(ordered[row]) > length + 1:
                    branches[ordered[row][length].strip().lower()].append(row)
            shared = [(word, same) for word, same in branches.items() if len(same) >= _FEWEST_TEXTS]
            growing += [
                ([*chain, *_chain([w], chain[-1] if chain else side)], s) for w, s in shared
            ]
            if length < _FEWEST_WORDS or any(len(same) > len(rows) / 2 for _, same in shared):
                continue
            # The word before the cut: an opening's last, or the last before an ending.
            breaks = [bool(_CLOSES.search(ordered[row][length - 1 + side])) for row in rows]
            inner = any(_CLOSES.search(word) for word in ordered[rows[0]][side:length])
            if np.mean(breaks) > 0.5 or inner or (side and length >= _WORDS_WITHOUT_A_BREAK):
                yield _End(side, chain, rows)
