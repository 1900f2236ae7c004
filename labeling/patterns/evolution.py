"""Genetic programming for one pattern: random patterns, their children and their fitness."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from labeling.patterns import tree
from labeling.patterns.corpus import Corpus
from labeling.patterns.tree import Pattern, join, simplify

_DEPTHS = (1, 2)
_GAPS = (tree.ANY, tree.Repeat(tree.ANY, 0, 1), tree.Repeat(tree.ANY, 0, 3), tree.GAP)
PATTERN_BETA = 0.3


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


@dataclass(frozen=True)
class Settings:
    generations: int = 6
    """The budget for one pattern."""
    population: int = 100
    tournament: int = 4
    elite: int = 4
    crossover: float = 0.4
    """The share of children with two parents; the rest are mutants."""
    recommended: int = 150
    max_size: int = 3
    """In terminals. Larger patterns fit the examples better, and new texts no better."""
    terminal_cost: float = 1.0
    """The positive examples that a terminal must add to earn its place."""
    max_patterns: int = 15
    max_known: int = 13
    """How many of them may be ready-made."""
    patience: int = 10
    """The search ends after this many patterns in a row were not kept."""
    held_out_folds: int = 2
    """One of this many parts of the confirmed examples checks a pattern."""
    least_precision: float = 0.45
    """What a pattern must reach on the held-out examples that no earlier pattern matches."""


def f_beta(right: float, matched: int, positives: int, beta: float = 1.0) -> float:
    return (1 + beta**2) * right / (beta**2 * positives + matched) if matched else 0.0


class Fitness:
    """F-beta on a set of texts, less a charge for each terminal."""

    def __init__(self, corpus: Corpus, texts: int, positive: int, settings: Settings) -> None:
        self.positive = positive & texts
        self._n_positive = self.positive.bit_count()
        self._corpus = corpus
        self._texts = texts
        self._settings = settings
        self._scored: dict[Pattern, float] = {}

    def __call__(self, pattern: Pattern) -> float:
        fitness = self._scored.get(pattern)
        if fitness is None:
            size = tree.size(pattern)
            is_allowed = size <= self._settings.max_size and not tree.can_be_empty(pattern)
            fitness = self.of_hits(self._corpus.hits(pattern), size) if is_allowed else -np.inf
            self._scored[pattern] = fitness
        return fitness

    def of_hits(self, hits: int, size: int = 0) -> float:
        right = (hits & self.positive).bit_count() - self._settings.terminal_cost * size
        return f_beta(right, (hits & self._texts).bit_count(), self._n_positive, PATTERN_BETA)

    def of_known(self, pattern: Pattern) -> float:
        """A pattern that was not fitted to these texts pays nothing for its size."""
        return self.of_hits(self._corpus.hits(pattern))


def evolve(
    fitness: Fitness, hits: Mapping[Pattern, int], settings: Settings, rng: Random
) -> Pattern | None:
    """The fittest pattern found, simplified. `hits` holds the texts that each terminal matches."""
    support = {term: (texts & fitness.positive).bit_count() for term, texts in hits.items()}
    shared = [term for term, count in support.items() if count > 1]
    if not shared:
        return None
    telling = sorted(shared, key=lambda term: -fitness.of_hits(hits[term], tree.size(term)))
    common = sorted(shared, key=lambda term: -support[term])
    breeder = Breeder(telling[: settings.recommended], common[: settings.recommended], rng)

    def ranked(patterns: Iterable[Pattern]) -> list[Pattern]:
        return sorted(dict.fromkeys(patterns), key=fitness, reverse=True)

    def winner(population: Sequence[Pattern]) -> Pattern:
        best_draw = min(rng.random() for _ in range(settings.tournament))
        return population[int(best_draw * len(population))]

    population = ranked(breeder.first_generation(settings.population))
    for _ in range(settings.generations):
        children = [
            breeder.cross(winner(population), winner(population))
            if rng.random() < settings.crossover
            else breeder.mutate(winner(population))
            for _ in range(settings.population - settings.elite)
        ]
        population = ranked(population[: settings.elite] + children)
    return simplify(population[0], fitness)
