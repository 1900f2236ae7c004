"""Private details in a text, replaced by harmless stand-ins before it is shown or written."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import re2

from labeling.errors import InputError
from labeling.examples import Entity, Example
from labeling.masking import stand_ins
from labeling.masking.known import NOTHING, Known, annotated_things, may_be_an_address
from labeling.masking.rules import RULES
from labeling.masking.rules.rule import searchable
from labeling.masking.stand_ins import StandIns, blanked

Patterns = Iterable[str] | Mapping[str, str]
"""RE2 patterns for whatever else is private; as a mapping, each with its own stand-in."""

_MAX_ROUNDS = 8
_HINTS = tuple(dict.fromkeys(rule.hint for rule in RULES))
_STAND_INS = {"person": stand_ins.person, "address": stand_ins.address, "picked": stand_ins.picked}
_WORDS = re.compile(r"\w(?:.*[^\s,.:;(-])?", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Span(NamedTuple):
    """A stand-in's place in the masked text."""

    start: int
    end: int
    kind: str
    """person, address, email, phone, card, account, national_id, birth_date, ip, password, code,
    token, credentials, mention, pattern or picked."""
    original: str


class Masked(NamedTuple):
    text: str
    spans: tuple[Span, ...]


class _Found(NamedTuple):
    start: int
    end: int
    kind: str
    stand_in: str


@dataclass(frozen=True, eq=False)
class Masker:
    """Replaces what is private. Masking the result again leaves its text as it is.

    A built-in stand-in depends on nothing but the value's kind, shape and turn in the text. What
    one of `patterns` matches, or its group `(?P<mask>...)`, keeps its shape: `AB-71` is `XX-00`.
    """

    patterns: Patterns = ()
    known: Known = NOTHING
    kept: Collection[str] = ()
    """Values that a person has put back."""
    hidden: Collection[str] = ()
    """Words that a person wants masked too."""

    def mask(self, text: str, entities: Sequence[Entity] = ()) -> Masked:
        spans: list[Span] = []
        for step in self._steps(text, entities):
            spans = list(_followed(spans, text, step))
            text = step.text
        return Masked(text, tuple(spans))

    def mask_example(self, example: Example) -> Example:
        """With each entity moved to its words or to their stand-in."""
        for step in self._steps(example.text, example.entities):
            entities: list[Entity] = []
            for entity in example.entities:
                start, end = step.moved(entity.start, entity.end)
                words = step.text[start:end]
                value = entity.value if words == example.text[entity.start : entity.end] else words
                # A whole name may have been annotated in two parts.
                if not entities or start >= entities[-1].end or start < entities[-1].start:
                    entities.append(replace(entity, start=start, end=end, value=value))
            example = replace(example, text=step.text, entities=tuple(entities))
        return example

    def _steps(self, text: str, entities: Sequence[Entity]) -> Iterator["_Step"]:
        """Rounds until nothing changes: a stand-in can bring two words close enough to match."""
        patterns, things = self.patterns, annotated_things(text, entities)
        own = dict(patterns) if isinstance(patterns, Mapping) else dict.fromkeys(patterns, "")
        for _ in range(_MAX_ROUNDS):
            taken = bytearray(len(text))
            for start, end in _places(text, self.kept):
                taken[start:end] = b"\1" * (end - start)
            found = sorted([*self._built_in(text, things, taken), *_configured(text, own, taken)])
            if not found:
                return
            step = _Step(text, found)
            yield step
            if step.text == text:
                return
            text = step.text

    def _built_in(self, text: str, things: set[str], taken: bytearray) -> Iterator[_Found]:
        turns: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        words = chain(
            self.known.names_and_addresses(text, things),
            ((start, end, "picked") for start, end in _places(text, self.hidden)),
        )
        for start, end, kind, choose in chain(_by_rules(text, taken), _rest(text, words, taken)):
            taken[start:end] = b"\1" * (end - start)
            value = text[start:end]
            choices = choose(value)
            turn = turns[choices].setdefault(value, len(turns[choices])) % len(choices)
            yield _Found(start, end, kind, value if value in choices else choices[turn])


def mask(text: str, patterns: Patterns = ()) -> Masked:
    """Where no project's vocabulary is at hand."""
    return Masker(patterns).mask(text)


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


def _followed(spans: Sequence[Span], text: str, step: _Step) -> Iterator[Span]:
    """The stand-ins of `text` and those of its next round, where that round puts them."""
    new = (Span(start, end, kind, text[start:end]) for start, end, kind, _ in step.found)
    groups: list[list[Span]] = []
    for span in sorted([*spans, *new], key=lambda span: span.start):
        if not groups or span.start >= max(other.end for other in groups[-1]):
            groups.append([])
        groups[-1].append(span)
    earlier = set(spans)
    for group in groups:
        start, end = group[0].start, max(span.end for span in group)
        original, done = "", start
        for span in (span for span in dict.fromkeys(group) if span in earlier):
            original, done = original + text[done : span.start] + span.original, span.end
        yield Span(*step.moved(start, end), group[0].kind, original + text[done:end])


def _places(text: str, values: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where these stand as whole words."""
    for value in values:
        for match in re.finditer(
            rf"(?<![^\W_]){re.escape(searchable(value))}(?![^\W_])", searchable(text)
        ):
            yield match.span()


def _by_rules(text: str, taken: bytearray) -> Iterator[tuple[int, int, str, StandIns]]:
    text = searchable(text)
    lower = text.lower()
    hinted = {hint for hint in _HINTS if hint.search(lower)}
    for rule in RULES if hinted else ():
        for start, end in rule.places(text, taken) if rule.hint in hinted else ():
            if taken.find(1, start, end) < 0:
                yield start, end, rule.kind, rule.stand_ins


def _rest(
    text: str, words: Iterable[tuple[int, int, str]], taken: bytearray
) -> Iterator[tuple[int, int, str, StandIns]]:
    """What the rules have left of these words."""
    for start, end, kind in words:
        for first, last in _free(taken, start, end):
            part = _WORDS.search(text, first, last)
            if part and (kind != "address" or may_be_an_address(part[0])):
                yield *part.span(), kind, _STAND_INS[kind]


def _free(taken: bytearray, start: int, end: int) -> list[tuple[int, int]]:
    return [
        (start + run.start(), start + run.end()) for run in re.finditer(b"\0+", taken[start:end])
    ]


def _configured(text: str, patterns: Mapping[str, str], taken: bytearray) -> Iterator[_Found]:
    """What the patterns match, outside what is masked already."""
    searched = _SURROGATE.sub("?", text) if patterns else text
    for pattern, stand_in in patterns.items():
        compiled = compile_pattern(pattern)
        for match in compiled.finditer(searched):
            start, end = match.span(compiled.groupindex.get("mask", 0))
            for first, last in _free(taken, start, end):
                taken[first:last] = b"\1" * (last - first)
                whole = stand_in if (first, last) == (start, end) else ""
                yield _Found(first, last, "pattern", whole or blanked(text[first:last]))
