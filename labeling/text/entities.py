"""Entities in text that no NLU has parsed, found from what the training data defines."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from labeling.errors import InputError
from labeling.examples import Entity, TrainingData
from labeling.text import WORD, normalize
from labeling.text.regexes import compile_regex, spans
from labeling.text.tokens import token_pattern

_log = logging.getLogger(__name__)


def _shape(word: str) -> str:
    """All numbers are alike: one annotated number stands for any."""
    return "0" if word.isdigit() else normalize(word)


@dataclass(frozen=True)
class EntityFinder:
    values: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The entity types of each known value."""
    regexes: tuple[tuple[str, str], ...] = ()
    """Pairs of an entity type and an expression."""
    in_tokens: bool = False
    """Whether the values are parted by `token_pattern`. A saved labeler's may be plain words."""

    @classmethod
    def of(cls, data: TrainingData) -> "EntityFinder":
        named = {(kind, value) for kind, values in data.lookups.items() for value in values}
        for example in data.examples:
            for span in example.entities:
                written = example.text[span.start : span.end]
                for value in (written, span.value, *data.synonyms.get(span.value, ())):
                    named.add((span.entity, value))
        values = defaultdict(set)
        for kind, value in named:
            values[" ".join(map(_shape, token_pattern().findall(value)))].add(kind)
        return cls(
            {value: tuple(sorted(values[value])) for value in sorted(values) if value},
            tuple(
                (kind, source)
                for kind, sources in data.regexes.items()
                for source in sources
                if _is_usable(kind, source)
            ),
            in_tokens=True,
        )

    def find(self, text: str) -> list[Entity]:
        """Every match, in the order of the text. They may overlap."""
        found = {(*span, kind) for kind, source in self.regexes for span in spans(source, text)}
        word_pattern = token_pattern() if self.in_tokens else WORD
        words = list(word_pattern.finditer(text)) if self.values else []
        shapes = [_shape(word[0]) for word in words]
        for first, shape in enumerate(shapes):
            for length in self._lengths.get(shape, ()):
                run = slice(first, first + length)
                for kind in self.values.get(" ".join(shapes[run]), ()):
                    found.add((words[first].start(), words[run][-1].end(), kind))
        return [Entity(start, end, kind, text[start:end]) for start, end, kind in sorted(found)]

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """How many words the values have that start with a word."""
        lengths = defaultdict(set)
        for value in self.values:
            lengths[value.partition(" ")[0]].add(value.count(" ") + 1)
        return lengths


def _is_usable(kind: str, source: str) -> bool:
    # The project is valid for its NLU, and loses at most an entity LF: no reason to stop.
    try:
        compile_regex(source)
    except InputError as error:
        _log.warning("Entity %r is looked for without one expression: %s", kind, error)
        return False
    return True
