"""Distant supervision: patterns label the unlabelled texts, and a linear SVM learns from both."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from labeling.errors import InputError
from labeling.patterns import terminals, tree
from labeling.patterns.corpus import Corpus, Gazetteer, match
from labeling.patterns.evolution import Settings
from labeling.patterns.features import Described, Features
from labeling.patterns.feedback import KINDS, cues
from labeling.patterns.gazetteer import grow
from labeling.patterns.reader import Reader
from labeling.patterns.search import Found, sample, search
from labeling.patterns.svm import Svms, choose_threshold
from labeling.patterns.tree import Pattern
from labeling.progress import track

PATTERN_LABEL_WEIGHT = 0.03
"""Beside a confirmed label's 1. With more, the SVM learns the patterns' blind spots."""

_LEAST_SCORE_TO_GUESS = 0.15
_MOST_CHARACTERS_TO_SEARCH = 1_000_000


@dataclass(frozen=True)
class Group:
    """Patterns for one class, with the gazetteer types that they name."""

    found: Sequence[Found]
    gazetteer: Gazetteer

    @property
    def patterns(self) -> list[Pattern]:
        return [one.pattern for one in self.found]

    def match(self, texts: Sequence[str]) -> np.ndarray:
        return match(self.patterns, texts, self.gazetteer)


@dataclass(frozen=True)
class PatternClassifier:
    group: Group
    features: Features
    svms: Svms
    threshold: float

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: Sequence[bool],
        pool: Sequence[str],
        reader: Reader,
        gazetteer: Gazetteer | None = None,
        *,
        settings: Settings | None = None,
        seed: int = 0,
    ) -> "PatternClassifier":
        if not any(labels) or all(labels):
            raise InputError(f"there is no {'negative' if any(labels) else 'positive'} example")
        seen = set(texts)
        unlabelled = [text for text in dict.fromkeys(pool) if text.strip() and text not in seen]
        everything = [*texts, *unlabelled]
        features, described = Features.fit(everything, reader)
        guesses = first_guesses(features, described, np.array(labels, dtype=bool))
        group = find_patterns(
            everything, guesses, reader, gazetteer or {}, settings or Settings(), seed
        )

        guessed, confirmed = guesses.labels, guesses.confirmed
        # Where the patterns and the first SVM differ, either may be wrong: the text is left out.
        agreed = group.match(everything).any(axis=1) == guessed
        weights = np.where(confirmed, 1.0, PATTERN_LABEL_WEIGHT * agreed)
        svms = Svms.fit(described, guessed, weights)
        pool_scores = svms.scores(described)[~confirmed]
        threshold = choose_threshold(described, guessed, weights, pool_scores, seed)
        return cls(group, features, svms, threshold)

    def label(self, texts: Sequence[str]) -> np.ndarray:
        """(texts,) booleans. An empty text is negative."""
        is_positive = self.svms.scores(self.features.describe(texts)) > self.threshold
        return is_positive & np.array([bool(text.strip()) for text in texts])


@dataclass(frozen=True)
class Guesses:
    labels: np.ndarray
    confirmed: np.ndarray
    """Which of the labels are no guess."""
    direction: np.ndarray
    """Towards the class, among the first encoder's vectors."""


def first_guesses(features: Features, texts: Described, labels: np.ndarray) -> Guesses:
    """An SVM on the labelled texts, which come first, guesses the rest.

    A hundred positive examples are too few to tell a rare sign of the class from chance.
    """
    n_texts = texts.of_texts.shape[0]
    confirmed = np.arange(n_texts) < len(labels)
    padded = np.pad(labels, (0, n_texts - len(labels)))
    svms = Svms.fit(texts, padded, confirmed.astype(float))
    guessed = np.where(confirmed, padded, svms.scores(texts) > _LEAST_SCORE_TO_GUESS)
    return Guesses(guessed, confirmed, features.of_first_encoder(svms.whole.weights))


def find_patterns(
    texts: Sequence[str],
    guesses: Guesses,
    reader: Reader,
    gazetteer: Gazetteer,
    settings: Settings,
    seed: int,
) -> Group:
    rows = sample(texts, _MOST_CHARACTERS_TO_SEARCH, seed, first=guesses.confirmed)
    texts = [texts[row] for row in rows]
    labels, confirmed = guesses.labels[rows], guesses.confirmed[rows]
    encoder, english = reader.encoders[0], reader.feedback is not None
    gazetteer = grow(gazetteer, texts, compress(texts, labels & confirmed), encoder)
    corpus = Corpus(texts, gazetteer)
    pieces = terminals.of_class(corpus, labels, tagged=english)
    pieces = terminals.by_meaning(pieces, gazetteer, guesses.direction, encoder)
    known = [cue for kind in KINDS for cue in cues(kind)] if english else []
    steps = search(corpus, labels, pieces, settings, seed, confirmed=confirmed, known=known)
    found = list(track(steps, "Evolving patterns", settings.max_patterns))
    named = tree.types_in(one.pattern for one in found)
    return Group(found, {name: gazetteer[name] for name in named})
