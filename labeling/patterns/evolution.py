"""Genetic programming for one pattern."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from labeling.patterns import tree
from labeling.patterns.breeding import Breeder
from labeling.patterns.corpus import Corpus
from labeling.patterns.simplify import simplify
from labeling.patterns.tree import Pattern

PATTERN_BETA = 0.3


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
