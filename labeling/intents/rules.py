"""A maintainer's choices about labeling functions."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    off: frozenset[str] = frozenset()
