"""Private details in a text, replaced by harmless stand-ins before it is shown or written."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import re2

from labeling.errors import InputError
from labeling.examples import Example
from labeling.masking.rules import RULES

Patterns = Iterable[str] | Mapping[str, str]
"""RE2 patterns for whatever else is private; as a mapping, each with its own stand-in."""

_MAX_ROUNDS = 8
_HINTS = tuple(dict.fromkeys(rule.hint for rule in RULES))
_STAND_INS = frozenset(stand_in for rule in RULES for stand_in in rule.stand_ins)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Span(NamedTuple):
    """A stand-in's place in the masked text."""

    start: int
    end: int
    kind: str
    """email, phone, card, account, password, code, token, credentials, mention or pattern."""


class Masked(NamedTuple):
    text: str
    spans: tuple[Span, ...]


class _Found(NamedTuple):
    start: int
    end: int
    kind: str
    stand_in: str


def mask(text: str, patterns: Patterns = ()) -> Masked:
    """Replace what is private. Masking the result again leaves its text as it is.

    A built-in stand-in depends on nothing but its kind and its turn in the text. What one of
    `patterns` matches, or its group `(?P<mask>...)`, keeps its shape: `AB-71` becomes `XX-00`.
    """
    spans: dict[tuple[int, int], str] = {}
    for step in _steps(text, patterns):
        text = step.text
        earlier = {step.moved(*place): kind for place, kind in spans.items()}
        spans = {step.moved(found.start, found.end): found.kind for found in step.found} | earlier
    return Masked(text, tuple(_apart(Span(*place, kind) for place, kind in spans.items())))


def mask_example(example: Example, patterns: Patterns = ()) -> Example:
    """`mask`, with each entity moved to its words or to their stand-in."""
    for step in _steps(example.text, patterns):
        entities = []
        for entity in example.entities:
            start, end = step.moved(entity.start, entity.end)
            words = step.text[start:end]
            value = entity.value if words == example.text[entity.start : entity.end] else words
            entities.append(replace(entity, start=start, end=end, value=value))
        example = replace(example, text=step.text, entities=tuple(entities))
    return example


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> Any:
    """Raises `InputError` for a pattern that RE2 does not take."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise InputError(f"the masking pattern `{pattern}` is not valid RE2: {cause}") from None


class _Step:
    """One round of replacements, and where it moves the rest of the text."""

    def __init__(self, text: str, found: Sequence[_Found]) -> None:
        self.found = found
        self._ends = [item.end for item in found]
        self._shifts = [0]
        pieces, done = [], 0
        for start, end, _, stand_in in found:
            pieces += [text[done:start], stand_in]
            self._shifts.append(self._shifts[-1] + len(stand_in) - (end - start))
            done = end
        self.text = "".join(pieces) + text[done:]

    def moved(self, start: int, end: int) -> tuple[int, int]:
        """A span's new place, widened to take in any stand-in that it cuts."""
        first, last = bisect_right(self._ends, start), bisect_right(self._ends, end)
        if first < len(self.found):
            start = min(start, self.found[first].start)
        if last < len(self.found) and self.found[last].start < end:
            end, last = self.found[last].end, last + 1
        return start + self._shifts[first], end + self._shifts[last]


def _steps(text: str, patterns: Patterns) -> Iterator[_Step]:
    """Rounds until nothing changes: a stand-in can bring two words close enough to match."""
    own = dict(patterns) if isinstance(patterns, Mapping) else dict.fromkeys(patterns, "")
    for _ in range(_MAX_ROUNDS):
        taken = bytearray(len(text))
        found = sorted([*_built_in(text, taken), *_configured(text, own, taken)])
        if not found:
            return
        step = _Step(text, found)
        yield step
        if step.text == text:
            return
        text = step.text


def _built_in(text: str, taken: bytearray) -> Iterator[_Found]:
    lower = text.lower()
    hinted = {hint for hint in _HINTS if hint.search(lower)}
    if not hinted:
        return
    turns: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for rule in RULES:
        for match in rule.pattern.finditer(text) if rule.hint in hinted else ():
            start, end = match.span("it")
            if taken.find(1, start, end) >= 0 or not rule.check(match):
                continue
            taken[start:end] = b"\1" * (end - start)
            value, seen = match["it"], turns[rule.stand_ins]
            turn = seen.setdefault(value, len(seen)) % len(rule.stand_ins)
            yield _Found(
                start, end, rule.kind, value if value in _STAND_INS else rule.stand_ins[turn]
            )


def _configured(text: str, patterns: Mapping[str, str], taken: bytearray) -> Iterator[_Found]:
    """What the patterns match, outside what is masked already."""
    searched = _SURROGATE.sub("?", text) if patterns else text
    for pattern, stand_in in patterns.items():
        compiled = compile_pattern(pattern)
        for match in compiled.finditer(searched):
            start, end = match.span(compiled.groupindex.get("mask", 0))
            for free in re.finditer(b"\0+", bytes(taken[start:end])):
                first, last = start + free.start(), start + free.end()
                taken[first:last] = b"\1" * (last - first)
                whole = stand_in if (first, last) == (start, end) else ""
                yield _Found(
                    first, last, "pattern", whole or "".join(map(_blank, text[first:last]))
                )


def _blank(character: str) -> str:
    if character.isdigit():
        return "0"
    if character.isalnum():
        return "X" if character.isupper() else "x"
    return character


def _apart(spans: Iterable[Span]) -> Iterator[Span]:
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            done = span.end
            yield span
