"""Generating pattern LFs, for the intents that single words serve badly."""

import numpy as np

from labeling import votes
from labeling.intents.lfs.words import exclusive_words
from labeling.intents.training_set import GenerationSet
from labeling.patterns import search as terminals
from labeling.patterns import tree
from labeling.patterns.corpus import Corpus
from labeling.patterns.evolution import Settings
from labeling.patterns.functions import PatternRule
from labeling.patterns.gazetteer import from_training_data
from labeling.patterns.search import sample, search

# These bound the work, however many examples and intents there are.
_MOST_INTENTS = 20
_MOST_CHARACTERS = 200_000
_SETTINGS = Settings(
    generations=5,
    population=60,
    recommended=30,
    max_size=5,
    terminal_cost=0.4,
    max_patterns=3,
    patience=2,
    held_out_folds=4,
    least_precision=0.7,
)

_FEWEST_TEXTS = 4
_WELL_SERVED = 0.7


def generate_patterns(generation_set: GenerationSet) -> list[PatternRule]:
    """They name no part of speech, so labelling never waits for the tagger."""
    intents = _badly_served(generation_set)
    if not intents:
        return []
    rows = sample(generation_set.queries.texts, _MOST_CHARACTERS, generation_set.seed)
    gazetteer = from_training_data(generation_set.data)
    corpus = Corpus(generation_set.queries.take(rows).texts, gazetteer)
    rules = []
    for intent in intents:
        labels = generation_set.labels[rows] == intent
        pieces = terminals.class_terminals(corpus, labels, tagged=False)
        rules += [
            PatternRule.using(generation_set.intents[intent], found.pattern, gazetteer)
            for found in search(corpus, labels, pieces, _SETTINGS, generation_set.seed)
            if not isinstance(found.pattern, tree.Literal)
        ]
    return rules


def _badly_served(generation_set: GenerationSet) -> list[int]:
    """The intents with too few texts under a word rule, those with the most left over first."""
    labels, n_intents = generation_set.labels, len(generation_set.intents)
    if not len(labels):
        return []
    cast = votes.apply(
        exclusive_words(generation_set), generation_set.queries, generation_set.intents
    )
    backed = [
        record.correct >= generation_set.min_support for record in votes.records(cast, labels)
    ]
    served = votes.majority_vote(cast[:, np.flatnonzero(backed)], n_intents) == labels
    texts = np.bincount(labels, minlength=n_intents)
    left = np.bincount(labels[~served], minlength=n_intents)
    is_needy = (texts >= _FEWEST_TEXTS) & (left > (1 - _WELL_SERVED) * texts)
    return [int(i) for i in np.argsort(-left, kind="stable") if is_needy[i]][:_MOST_INTENTS]
