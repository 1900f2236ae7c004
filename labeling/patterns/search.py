"""Sequential covering: a group of patterns that together match a class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from labeling.folds import assign_folds
from labeling.patterns import tree
from labeling.patterns.corpus import Corpus
from labeling.patterns.evolution import Fitness, Settings, evolve, f_beta
from labeling.patterns.simplify import factor
from labeling.patterns.tree import Pattern


@dataclass(frozen=True)
class Found:
    pattern: Pattern
    held_out_right: int
    held_out_matched: int
    """Of the examples that it was not evolved on and that no earlier pattern matches."""


def search(
    corpus: Corpus,
    labels: np.ndarray,
    terminals: Sequence[Pattern],
    settings: Settings,
    seed: int = 0,
    *,
    confirmed: np.ndarray | None = None,
    known: Sequence[Pattern] = (),
) -> Iterator[Found]:
    """Patterns for the texts whose label is true, each as it is found.

    Each is evolved without a fresh share of the confirmed texts, and kept if it holds on those and
    raises the group's F1. Labels that are not `confirmed` are guesses: they teach but never check.
    `known` patterns are offered to the search whole, and must earn their place like any other.
    """
    rng = Random(seed)
    checkers = np.arange(len(corpus)) if confirmed is None else np.flatnonzero(confirmed)
    hits = {terminal: corpus.hits(terminal) for terminal in (*known, *terminals)}
    positive, everything = corpus.subset(labels), corpus.subset(np.arange(len(corpus)))

    def group_f1(texts: int) -> float:
        return f_beta((texts & positive).bit_count(), texts.bit_count(), positive.bit_count())

    covered = n_found = failures = 0
    while n_found < settings.max_patterns and failures < settings.patience:
        folds = assign_folds(labels[checkers], settings.held_out_folds, rng.getrandbits(32))
        held_out = corpus.subset(checkers[folds == 0]) & ~covered
        texts = everything & ~covered & ~held_out
        fitness = Fitness(corpus, texts, positive, frozenset(known), settings)
        pattern = evolve(fitness, hits, settings, rng)
        found = pattern and _checked(pattern, corpus, held_out, positive, settings.least_precision)
        if found and group_f1(covered | corpus.hits(found.pattern)) > group_f1(covered):
            covered |= corpus.hits(found.pattern)
            n_found, failures = n_found + 1, 0
            yield found
        else:
            failures += 1


def _checked(
    pattern: Pattern, corpus: Corpus, held_out: int, positive: int, least_precision: float
) -> Found | None:
    """What holds of the pattern. Each alternative is tried alone, so no bad one rides along."""

    def tried(part: Pattern) -> Found:
        matched = corpus.hits(part) & held_out
        return Found(part, (matched & positive).bit_count(), matched.bit_count())

    def is_precise(found: Found) -> bool:
        return found.held_out_right >= least_precision * found.held_out_matched

    alternatives = pattern.parts if isinstance(pattern, tree.Or) else (pattern,)
    unrefuted = [part for part in alternatives if is_precise(tried(part))]
    if not unrefuted:
        return None
    found = tried(factor(tree.join(tree.Or, unrefuted)))
    return found if found.held_out_right and is_precise(found) else None
