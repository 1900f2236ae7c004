"""Random patterns, and children of patterns."""

from collections.abc import Callable, Sequence
from random import Random

from labeling.patterns import tree
from labeling.patterns.tree import Pattern, join

_DEPTHS = (1, 2)
_GAPS = (tree.ANY, tree.Repeat(tree.ANY, 0, 1), tree.Repeat(tree.ANY, 0, 3), tree.GAP)


class Breeder:
    """Every pattern it makes is valid: AND, NOT and Repetition get one-token conditions only."""

    def __init__(
        self, recommended: Sequence[Pattern], context: Sequence[Pattern], rng: Random
    ) -> None:
        """`recommended` terminals mark the class, best first; `context` may stand beside them."""
        self._recommended = recommended
        self._context = [*filter(tree.is_condition, context), tree.ANY]
        self._rng = rng

    def first_generation(self, size: int) -> list[Pattern]:
        """The best terminals alone, then ramped half-and-half: each depth, full and grown."""
        best = list(self._recommended[: size // 4])
        return best + [
            self._tree(_DEPTHS[i // 2 % len(_DEPTHS)], full=i % 2 == 0)
            for i in range(size - len(best))
        ]

    def cross(self, mother: Pattern, father: Pattern) -> Pattern:
        """Put a subtree of the father in place of, or as an alternative to, one of the mother."""
        graft = self._rng.choice(list(tree.nodes(father)))
        if self._rng.random() < 0.5:
            return self._change(mother, lambda _: graft)
        return self._change(mother, lambda node: join(tree.Or, [node, graft]))

    def mutate(self, pattern: Pattern) -> Pattern:
        changes = [self._widen, self._widen, self._extend, self._restrict, self._cut, self._regrow]
        return self._change(pattern, self._rng.choice(changes))

    def _change(self, pattern: Pattern, change: Callable[[Pattern], Pattern]) -> Pattern:
        """Change one node, found by a random walk from the root."""
        parts = list(tree.children(pattern))
        if not parts or self._rng.random() < 0.4:
            return change(pattern)
        chosen = self._rng.randrange(len(parts))
        parts[chosen] = self._change(parts[chosen], change)
        takes_anything = isinstance(pattern, (tree.Seq, tree.Or, tree.Maybe))
        if takes_anything or tree.is_condition(parts[chosen]):
            return tree.with_children(pattern, parts)
        return pattern

    def _tree(self, depth: int, full: bool) -> Pattern:
        if depth == 0 or (not full and self._rng.random() < 0.4):
            return self._terminal()
        first = self._tree(depth - 1, full)
        if self._rng.random() < 0.6:
            return join(tree.Or, [first, self._tree(depth - 1, full)])
        return self._rng.choice([self._extend, self._restrict])(first)

    def _terminal(self) -> Pattern:
        return self._favouring_the_first(self._recommended)

    def _neighbour(self) -> Pattern:
        return self._favouring_the_first(self._context) if self._rng.random() < 0.9 else tree.ANY

    def _favouring_the_first(self, patterns: Sequence[Pattern]) -> Pattern:
        return patterns[int(len(patterns) * self._rng.random() ** 2)]

    def _widen(self, node: Pattern) -> Pattern:
        return join(tree.Or, [node, self._terminal()])

    def _extend(self, node: Pattern) -> Pattern:
        parts = [node, self._neighbour() if self._rng.random() < 0.7 else self._terminal()]
        if self._rng.random() < 0.5:
            parts.insert(1, self._rng.choice(_GAPS))
        return join(tree.Seq, parts if self._rng.random() < 0.5 else parts[::-1])

    def _restrict(self, node: Pattern) -> Pattern:
        other = self._neighbour()
        if not tree.is_condition(node):
            return join(tree.Seq, self._rng.sample([node, tree.Not(other)], 2))
        return self._rng.choice(
            [
                join(tree.And, [node, other]),
                join(tree.And, [node, tree.Not(other)]),
                join(tree.Seq, [tree.Not(other), node]),
                tree.Repeat(node, 2, None),
            ]
        )

    def _cut(self, node: Pattern) -> Pattern:
        parts = list(tree.children(node))
        if len(parts) < 2:
            return parts[0] if parts else self._terminal()
        del parts[self._rng.randrange(len(parts))]
        return tree.with_children(node, parts)

    def _regrow(self, node: Pattern) -> Pattern:
        return self._tree(1, full=False)
