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

    def is_unrefuted(self, settings: Settings) -> bool:
        return self.held_out_right >= settings.least_precision * self.held_out_matched

    def holds(self, settings: Settings) -> bool:
        return self.held_out_right > 0 and self.is_unrefuted(settings)


def sample(
    texts: Sequence[str], most_characters: int, seed: int, first: np.ndarray | None = None
) -> np.ndarray:
    """The rows of as many random texts as a search can afford, those flagged `first` first."""
    rows = np.random.default_rng(seed).permutation(len(texts))
    if first is not None:
        rows = rows[np.argsort(~first[rows], kind="stable")]
    return np.sort(rows[np.cumsum([len(texts[row]) for row in rows]) <= most_characters])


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
    `known` patterns come first, on the same terms; no text was used to evolve them.
    """
    rng = Random(seed)
    checkers = np.arange(len(corpus)) if confirmed is None else np.flatnonzero(confirmed)
    hits = {terminal: corpus.hits(terminal) for terminal in terminals}
    positive, everything = corpus.subset(labels), corpus.subset(np.arange(len(corpus)))

    def group_f1(texts: int) -> float:
        return f_beta((texts & positive).bit_count(), texts.bit_count(), positive.bit_count())

    def raises_f1(pattern: Pattern) -> bool:
        return group_f1(covered | corpus.hits(pattern)) > group_f1(covered)

    covered = n_found = failures = 0
    while known and n_found < settings.max_known:
        best = max(known, key=Fitness(corpus, everything & ~covered, positive, settings).of_known)
        known = [pattern for pattern in known if pattern != best]
        ready = _tried(best, corpus, corpus.subset(checkers) & ~covered, positive)
        if ready.holds(settings) and raises_f1(best):
            covered |= corpus.hits(best)
            n_found += 1
            yield ready
    while n_found < settings.max_patterns and failures < settings.patience:
        folds = assign_folds(labels[checkers], settings.held_out_folds, rng.getrandbits(32))
        held_out = corpus.subset(checkers[folds == 0]) & ~covered
        texts = everything & ~covered & ~held_out
        fitness = Fitness(corpus, texts, positive, settings)
        pattern = evolve(fitness, hits, settings, rng)
        found = _checked(pattern, corpus, held_out, positive, settings) if pattern else None
        if found and raises_f1(found.pattern):
            covered |= corpus.hits(found.pattern)
            n_found, failures = n_found + 1, 0
            yield found
        else:
            failures += 1


def _checked(
    pattern: Pattern, corpus: Corpus, held_out: int, positive: int, settings: Settings
) -> Found | None:
    """What holds of the pattern. Each alternative is tried alone, so no bad one rides along."""
    alternatives = pattern.parts if isinstance(pattern, tree.Or) else (pattern,)
    tried = (_tried(part, corpus, held_out, positive) for part in alternatives)
    unrefuted = [found.pattern for found in tried if found.is_unrefuted(settings)]
    if not unrefuted:
        return None
    found = _tried(factor(tree.join(tree.Or, unrefuted)), corpus, held_out, positive)
    return found if found.holds(settings) else None


def _tried(pattern: Pattern, corpus: Corpus, held_out: int, positive: int) -> Found:
    matched = corpus.hits(pattern) & held_out
    return Found(pattern, (matched & positive).bit_count(), matched.bit_count())
