"""A maintainer's choices about labeling functions. They outlast regeneration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labeling import votes
from labeling.examples import TrainingData
from labeling.intents.lfs.kinds import rule_from_json, rule_to_json
from labeling.intents.lfs.words import WordRule
from labeling.text.entities import EntityFinder
from labeling.text.queries import Queries
from labeling.votes import Rule


@dataclass(frozen=True)
class Rules:
    off: tuple[str, ...] = ()
    """The names of LFs that must not vote."""
    pinned: tuple[Rule, ...] = ()
    """Rules, written or generated, that vote whatever the Pruner thinks of them."""
    python_file: Path | None = None
    """Its Snorkel LFs vote too. The path is never saved, so that loading runs no code."""

    def switch_off(self, name: str) -> "Rules":
        return replace(self, off=tuple(sorted({*self.off, name})))

    def switch_on(self, name: str) -> "Rules":
        return replace(self, off=tuple(other for other in self.off if other != name))

    def pin(self, rule: Rule) -> "Rules":
        others = self.unpin(rule.name).pinned
        return replace(self.switch_on(rule.name), pinned=(*others, rule))

    def unpin(self, name: str) -> "Rules":
        return replace(self, pinned=tuple(rule for rule in self.pinned if rule.name != name))

    def to_json(self) -> dict[str, Any]:
        return {"off": list(self.off), "pinned": [rule_to_json(rule) for rule in self.pinned]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], python_file: Path | None = None) -> "Rules":
        pinned = tuple(map(rule_from_json, stored.get("pinned", ())))
        return cls(tuple(stored.get("off", ())), pinned, python_file)


def matches(rule: Rule, texts: Sequence[str], data: TrainingData | None = None) -> list[int]:
    """The positions of the texts that the rule fires on. `data` defines the entities."""
    queries = Queries(texts, None, EntityFinder.of(data or TrainingData()))
    return votes.apply([rule], queries, [rule.intent]).nonzero()[0].tolist()


def holds_words(rule: Rule, texts: Sequence[str]) -> bool:
    """Whether some text has the rule's words, whatever entities the rule also asks for."""
    if isinstance(rule, WordRule):
        return not rule.words or bool(matches(replace(rule, entities=()), texts))
    return bool(matches(rule, texts))
