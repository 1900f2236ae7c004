"""Patterns as labeling functions of the intent labeler."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from labeling.encoder import DEFAULT_ENCODER, encoder_for
from labeling.errors import InputError
from labeling.examples import TrainingData
from labeling.patterns import tree
from labeling.patterns.corpus import Gazetteer, match
from labeling.patterns.gazetteer import from_training_data, validated
from labeling.patterns.parser import parse
from labeling.patterns.tree import Pattern
from labeling.text.queries import Queries


@dataclass(frozen=True)
class PatternRule:
    intent: str
    pattern: str
    types: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The terms of each gazetteer type that it names, as they were when it was made."""

    lf_type = "PatternLabeller"

    @classmethod
    def of(cls, intent: str, source: str, data: TrainingData | None = None) -> "PatternRule":
        """From a pattern as a person types it. `data` gives the types and the language."""
        data = data or TrainingData()
        gazetteer = from_training_data(data)
        english = encoder_for(data.language) == DEFAULT_ENCODER
        return cls.using(intent, parse(source, gazetteer, english=english), gazetteer)

    @classmethod
    def using(cls, intent: str, pattern: Pattern, gazetteer: Gazetteer) -> "PatternRule":
        types = tuple((name, tuple(gazetteer[name])) for name in tree.types_in([pattern]))
        return cls(intent, str(pattern), types)

    @cached_property
    def parsed(self) -> Pattern:
        return parse(self.pattern)

    @property
    def name(self) -> str:
        return f"pattern:{self.pattern}->{self.intent}"

    @property
    def description(self) -> str:
        return f"Votes for {self.intent} when the text matches the pattern {self.pattern}"

    def to_json(self) -> dict[str, Any]:
        gazetteer = {name: list(terms) for name, terms in self.types}
        return {"pattern": self.pattern} | ({"gazetteer": gazetteer} if gazetteer else {})

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "PatternRule":
        if not isinstance(fields.get("pattern"), str):
            raise InputError("pattern must be a text")
        gazetteer = validated(fields.get("gazetteer") or {})
        return cls.using(fields["class_intent"], parse(fields["pattern"], gazetteer), gazetteer)

    @classmethod
    def fire(cls, rules: Sequence["PatternRule"], queries: Queries) -> np.ndarray:
        fired = np.zeros((len(queries), len(rules)), dtype=bool)
        for gazetteer, columns in _by_gazetteer(rules):
            patterns = [rules[column].parsed for column in columns]
            fired[:, columns] = match(patterns, queries.texts, gazetteer)
        return fired


def _by_gazetteer(rules: Sequence[PatternRule]) -> Iterator[tuple[Gazetteer, list[int]]]:
    """Rules share one pass over the texts, unless they hold different terms for one type."""
    waiting = list(range(len(rules)))
    while waiting:
        gazetteer: dict[str, tuple[str, ...]] = {}
        agreeing, others = [], []
        for column in waiting:
            types = rules[column].types
            if all(gazetteer.get(name, terms) == terms for name, terms in types):
                gazetteer.update(types)
                agreeing.append(column)
            else:
                others.append(column)
        yield gazetteer, agreeing
        waiting = others
