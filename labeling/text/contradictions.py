"""Texts that stand under more than one intent."""

from collections.abc import Iterable

from labeling.examples import Example
from labeling.text import normalize


def contradictions(examples: Iterable[Example]) -> list[list[Example]]:
    """For each text that stands under several intents, one example of each."""
    by_text: dict[str, dict[str, Example]] = {}
    for example in examples:
        by_text.setdefault(normalize(example.text), {}).setdefault(example.intent, example)
    return [list(rivals.values()) for rivals in by_text.values() if len(rivals) > 1]
