"""What one training file holds, whatever its format."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from labeling.examples import Example
from storage.rasa.source import Source
from storage.rasa.yaml_tree import Node


class Entry(NamedTuple):
    """An example and the span of its file that it takes."""

    example: Example
    start: int
    end: int


class Block(NamedTuple):
    """One `- intent:` item of a YAML file."""

    intent: str
    node: Node
    entries: list[Entry]


def _named_lists() -> dict[str, list[str]]:
    return defaultdict(list)


@dataclass(eq=False)
class NluFile:
    source: Source
    root: Node | None = None
    """The YAML tree; None for JSON."""
    entries: list[Entry] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    regexes: dict[str, list[str]] = field(default_factory=_named_lists)
    lookups: dict[str, list[str]] = field(default_factory=_named_lists)
    synonyms: dict[str, list[str]] = field(default_factory=_named_lists)
