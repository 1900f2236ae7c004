"""Shorter patterns that do as well."""

from collections.abc import Callable, Iterator

from labeling.patterns import tree
from labeling.patterns.tree import Pattern, join


def simplify(pattern: Pattern, fitness: Callable[[Pattern], float]) -> Pattern:
    """Drop parts for as long as that costs no fitness."""
    while True:
        shorter = max(_with_a_part_dropped(pattern), key=fitness, default=None)
        if shorter is None or fitness(shorter) < fitness(pattern):
            return pattern
        pattern = shorter


def _with_a_part_dropped(pattern: Pattern) -> Iterator[Pattern]:
    parts = list(tree.children(pattern))
    for i, part in enumerate(parts):
        yield tree.with_children(pattern, parts[:i] + parts[i + 1 :]) if len(parts) > 1 else part
        for shorter in _with_a_part_dropped(part):
            yield tree.with_children(pattern, [*parts[:i], shorter, *parts[i + 1 :]])


def factor(pattern: Pattern) -> Pattern:
    """The same matches in fewer words: `(a b|a c)` is `a (b|c)`. Alternatives are sorted."""
    pattern = tree.with_children(pattern, [factor(part) for part in tree.children(pattern)])
    if not isinstance(pattern, tree.Or):
        return pattern
    alternatives = sorted(set(pattern.parts), key=str)
    return join(tree.Or, _sharing(_sharing(alternatives, first=True), first=False))


def _sharing(alternatives: list[Pattern], first: bool) -> list[Pattern]:
    """Merge the sequences that have the same first, or else last, part."""
    others = [part for part in alternatives if not isinstance(part, tree.Seq)]
    rests: dict[Pattern, list[Pattern]] = {}
    for part in alternatives:
        if isinstance(part, tree.Seq):
            end, *rest = part.parts if first else part.parts[::-1]
            rests.setdefault(end, []).append(join(tree.Seq, rest if first else rest[::-1]))
    merged = ([end, join(tree.Or, choices)] for end, choices in rests.items())
    return others + [join(tree.Seq, parts if first else parts[::-1]) for parts in merged]
