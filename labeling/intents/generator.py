"""The Generator: candidate LFs from what sets each intent's texts apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.examples import TrainingData
from labeling.functions import WordRule
from labeling.intents.recipe import Recipe
from labeling.queries import Queries
from labeling.word_classifiers import WordClassifier, fit_word_classifiers


@dataclass(frozen=True)
class Material:
    """What LFs are generated from. The Pruner's texts are not in it."""

    queries: Queries
    labels: np.ndarray
    """(texts,) positions in `intents`."""
    intents: list[str]
    data: TrainingData
    """For its lookups and language. Its examples include the Pruner's, so leave them alone."""
    recipe: Recipe
    seed: int

    @cached_property
    def vocabulary(self) -> list[str]:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        words = self.queries.words.vocabulary
        return sorted(word for word in words if len(word) > 1 and word not in ENGLISH_STOP_WORDS)

    @cached_property
    def word_counts(self) -> sparse.csr_array:
        return self.queries.words.counts_of(self.vocabulary)


def exclusive_words(material: Material) -> list[WordRule]:
    return [
        WordRule(intent, (material.vocabulary[word],))
        for intent, word in _exclusive(material, material.word_counts)
    ]


def distinct_entities(material: Material) -> list[WordRule]:
    types = material.queries.entities
    return [
        WordRule(intent, (), (types.vocabulary[kind],))
        for intent, kind in _exclusive(material, types.counts)
    ]


def entities_with_words(material: Material) -> list[WordRule]:
    types = material.queries.entities
    return [
        WordRule(intent, (material.vocabulary[word],), (kind,))
        for column, kind in enumerate(types.vocabulary)
        for intent, word in _exclusive(
            material,
            sparse.diags_array(types.counts[:, [column]].toarray()[:, 0]) @ material.word_counts,
        )
    ]


def classifiers(material: Material) -> list[WordClassifier]:
    return fit_word_classifiers(
        material.queries, material.vocabulary, material.labels, len(material.intents), material.seed
    )


def _exclusive(material: Material, counts: sparse.csr_array) -> Iterator[tuple[str, int]]:
    """The intents and terms where the intent has nearly all of the term's occurrences."""
    n_texts = len(material.labels)
    of_intent = sparse.csr_array(
        (np.ones(n_texts), (material.labels, np.arange(n_texts))), (len(material.intents), n_texts)
    )
    occurrences = (of_intent @ counts).sorted_indices().tocoo()
    exclusivity = occurrences.data / counts.sum(axis=0)[occurrences.col]
    is_exclusive = exclusivity >= material.recipe.exclusivity
    for intent, term in zip(
        occurrences.row[is_exclusive], occurrences.col[is_exclusive], strict=True
    ):
        yield material.intents[intent], term
