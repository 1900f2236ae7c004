"""Matching a pattern against many texts at once, with bit sets.

The texts' tokens lie end to end, with one spare place after each text, and a set of places is a
Python integer. A pattern moves the set of places where a match may go on: one token is an AND and
a shift, and a run of tokens is one addition, whose carry crosses the run. So the time is the
pattern's size times the texts' length, whatever either holds.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import takewhile
from operator import and_, or_

import numpy as np

from labeling.patterns import tree
from labeling.patterns.tokens import tag, tokenize
from labeling.patterns.tree import Pattern

Gazetteer = Mapping[str, Sequence[str]]
"""The terms of each type."""

_SPARE = ""
_TEXTS_AT_ONCE = 1000


def _to_bits(flags: np.ndarray) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


@lru_cache(maxsize=64)
def _terms_by_first_token(terms: tuple[str, ...]) -> dict[str, set[tuple[str, ...]]]:
    index: dict[str, set[tuple[str, ...]]] = {}
    for tokens in filter(None, map(tokenize, terms)):
        index.setdefault(tokens[0], set()).add(tuple(tokens))
    return index


class Corpus:
    """Texts, indexed for matching. A set of texts is the set of their spare places."""

    def __init__(self, texts: Iterable[str], gazetteer: Gazetteer | None = None) -> None:
        self.gazetteer = gazetteer or {}
        self.tokens = [tokenize(text) for text in texts]
        self._flat = [token for tokens in self.tokens for token in (*tokens, _SPARE)]
        self._numbers: dict[str, int] = {}
        numbered = [self._numbers.setdefault(token, len(self._numbers)) for token in self._flat]
        self._numbered = np.array(numbered, dtype=np.int32)
        self._spare_places = np.flatnonzero(self._is_one_of([_SPARE]))
        self._spares = self._places(self._spare_places)
        self._everywhere = (1 << len(self._flat)) - 1
        self._filled = self._everywhere ^ self._spares
        self._terminals: dict[Pattern, int] = {tree.ANY: self._filled}
        self._terms: dict[str, dict[int, int]] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def tags(self) -> list[list[str | None]]:
        return [tag(tokens) for tokens in self.tokens]

    def hits(self, pattern: Pattern) -> int:
        """The set of texts in which the pattern occurs."""
        ends = self._advance(pattern, self._everywhere)
        return (((ends & self._filled) + self._filled) | ends) & self._spares

    def subset(self, rows: np.ndarray) -> int:
        """The set of these texts, given as indexes or as flags."""
        return self._places(self._spare_places[rows])

    def flags(self, texts: int) -> np.ndarray:
        """(texts,) booleans for a set of texts."""
        packed = np.frombuffer(texts.to_bytes(len(self._flat) // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, bitorder="little")[self._spare_places].astype(bool)

    def matches(self, patterns: Sequence[Pattern]) -> np.ndarray:
        """(texts, patterns) booleans."""
        fired = np.zeros((len(self), len(patterns)), dtype=bool)
        for column, pattern in enumerate(patterns):
            fired[:, column] = self.flags(self.hits(pattern))
        return fired

    def _advance(self, pattern: Pattern, starts: int) -> int:
        """Where the matches end that begin at these places."""
        if isinstance(pattern, tree.Seq):
            for part in pattern.parts:
                starts = starts and self._advance(part, starts)
            return starts
        if isinstance(pattern, tree.Or):
            return reduce(or_, [self._advance(part, starts) for part in pattern.parts])
        if isinstance(pattern, tree.Repeat):
            return self._repeat(pattern, starts)
        if isinstance(pattern, tree.Maybe):
            return starts | self._advance(pattern.part, starts)
        if isinstance(pattern, tree.Type):
            terms = self._term_starts(pattern.name).items()
            return reduce(or_, [(starts & places) << length for length, places in terms], 0)
        return (starts & self._meeting(pattern)) << 1

    def _repeat(self, pattern: tree.Repeat, starts: int) -> int:
        meeting = self._meeting(pattern.part)
        for _ in range(pattern.least):
            starts = (starts & meeting) << 1
        if pattern.most is None:
            return (((starts & meeting) + meeting) ^ meeting) | starts
        for _ in range(pattern.most - pattern.least):
            starts |= (starts & meeting) << 1
        return starts

    def _meeting(self, condition: Pattern) -> int:
        """The tokens that meet a one-token condition."""
        if isinstance(condition, tree.Not):
            return self._filled ^ self._meeting(condition.part)
        if isinstance(condition, (tree.And, tree.Or)):
            combine = and_ if isinstance(condition, tree.And) else or_
            return reduce(combine, map(self._meeting, condition.parts))
        places = self._terminals.get(condition)
        if places is None:
            places = self._terminals[condition] = self._find(condition)
        return places

    def _find(self, terminal: Pattern) -> int:
        if isinstance(terminal, tree.Literal):
            return _to_bits(self._is_one_of([terminal.token]))
        if isinstance(terminal, tree.Prefix):
            return _to_bits(self._is_one_of(self._beginning_with(terminal.start)))
        if isinstance(terminal, tree.Tag):
            return _to_bits(self._flat_tags == terminal.name)
        assert isinstance(terminal, tree.Type)
        terms = self._term_starts(terminal.name).items()
        return reduce(or_, [places << i for length, places in terms for i in range(length)], 0)

    @cached_property
    def _flat_tags(self) -> np.ndarray:
        return np.array([name or "" for tags in self.tags for name in (*tags, None)], dtype=str)

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(self._numbers)

    def _beginning_with(self, start: str) -> Iterator[str]:
        from_there = range(bisect_left(self._vocabulary, start), len(self._vocabulary))
        words = (self._vocabulary[i] for i in from_there)
        return takewhile(lambda word: word.startswith(start), words)

    def _term_starts(self, name: str) -> dict[int, int]:
        """Where a type's terms begin, by their length."""
        if name not in self._terms:
            index = _terms_by_first_token(tuple(self.gazetteer.get(name, ())))
            lengths = {
                first: {len(term) for term in index[first]}
                for first in index.keys() & self._numbers.keys()
            }
            found: dict[int, list[int]] = {}
            for place in np.flatnonzero(self._is_one_of(lengths)).tolist():
                first = self._flat[place]
                for length in lengths[first]:
                    if tuple(self._flat[place : place + length]) in index[first]:
                        found.setdefault(length, []).append(place)
            self._terms[name] = {length: self._places(at) for length, at in found.items()}
        return self._terms[name]

    def _is_one_of(self, tokens: Iterable[str]) -> np.ndarray:
        numbers = [self._numbers[token] for token in tokens if token in self._numbers]
        if len(numbers) == 1:
            return self._numbered == numbers[0]
        wanted = np.zeros(len(self._numbers), dtype=bool)
        wanted[numbers] = True
        return wanted[self._numbered]

    def _places(self, places: np.ndarray | list[int]) -> int:
        flags = np.zeros(len(self._flat), dtype=bool)
        flags[places] = True
        return _to_bits(flags)


def match(
    patterns: Sequence[Pattern], texts: Sequence[str], gazetteer: Gazetteer | None = None
) -> np.ndarray:
    """(texts, patterns) booleans: which patterns occur in which texts."""
    fired = np.zeros((len(texts), len(patterns)), dtype=bool)
    for start in range(0, len(texts) if patterns else 0, _TEXTS_AT_ONCE):
        rows = slice(start, start + _TEXTS_AT_ONCE)
        fired[rows] = Corpus(texts[rows], gazetteer).matches(patterns)
    return fired
