"""LFs that fire on words and entity types, and how they are generated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from labeling.errors import InputError
from labeling.intents.training_set import GenerationSet
from labeling.text.queries import Queries, plain_words


@dataclass(frozen=True)
class WordRule:
    """Fires on a text that holds all of the words and all of the entity types."""

    intent: str
    words: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    title: str | None = None
    """A name that it was given in a file."""

    @classmethod
    def of(
        cls, intent: str, text: str, entities: Sequence[str] = (), title: str | None = None
    ) -> "WordRule":
        """From words as a person types them."""
        words = tuple(dict.fromkeys(plain_words(text)))
        if not words and not entities:
            raise InputError(f"a rule needs at least one word, and {text!r} holds none")
        return cls(intent, words, tuple(dict.fromkeys(entities)), title)

    @property
    def name(self) -> str:
        parts = [f"entity:{kind}" for kind in sorted(self.entities)]
        parts += [f"word:{word}" for word in sorted(self.words)]
        return self.title or f"{'+'.join(parts)}->{self.intent}"

    @property
    def lf_type(self) -> str:
        if not self.entities:
            return "ContainsWordLabeller"
        return "EntityWordLabeller" if self.words else "EntityLabeller"

    @property
    def description(self) -> str:
        parts = [f"an entity of type {kind}" for kind in self.entities]
        parts += [f"“{word}”" for word in self.words]
        return f"Votes for {self.intent} when the text has {' and '.join(parts)}"

    def to_json(self) -> dict[str, Any]:
        fields = {"unique_entities": list(self.entities), "unique_words": list(self.words)}
        return {key: terms for key, terms in fields.items() if terms}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "WordRule":
        words, entities = (_strings(fields, key) for key in ("unique_words", "unique_entities"))
        rule = cls.of(fields["class_intent"], " ".join(words), entities)
        title = str(fields.get("lf_name") or rule.name)
        return rule if title == rule.name else cls(rule.intent, rule.words, rule.entities, title)

    @classmethod
    def fire(cls, rules: Sequence["WordRule"], queries: Queries) -> sparse.csr_array:
        held = queries.words.counts.sign() @ queries.words.selector([r.words for r in rules])
        if any(rule.entities for rule in rules):
            held += queries.entities.counts @ queries.entities.selector([r.entities for r in rules])
        needed = np.array([len(rule.words) + len(rule.entities) for rule in rules])
        held.data = held.data == needed[held.indices]
        held.eliminate_zeros()
        return held


def _strings(fields: Mapping[str, Any], key: str) -> Sequence[str]:
    terms = fields.get(key) or []
    if not isinstance(terms, list | tuple) or not all(isinstance(term, str) for term in terms):
        raise InputError(f"{key} must be a list of texts, not {terms!r}")
    return terms


def exclusive_words(generation_set: GenerationSet) -> list[WordRule]:
    return [
        WordRule(intent, (generation_set.vocabulary[word],))
        for intent, word in _exclusive(generation_set, generation_set.word_counts)
    ]


def distinct_entities(generation_set: GenerationSet) -> list[WordRule]:
    types = generation_set.queries.entities
    return [
        WordRule(intent, (), (types.vocabulary[kind],))
        for intent, kind in _exclusive(generation_set, types.counts)
    ]


def entities_with_words(generation_set: GenerationSet) -> list[WordRule]:
    types = generation_set.queries.entities
    return [
        WordRule(intent, (generation_set.vocabulary[word],), (kind,))
        for column, kind in enumerate(types.vocabulary)
        for intent, word in _exclusive(
            generation_set,
            sparse.diags_array(types.counts[:, [column]].toarray()[:, 0])
            @ generation_set.word_counts,
        )
    ]


def _exclusive(
    generation_set: GenerationSet, counts: sparse.csr_array
) -> Iterator[tuple[str, int]]:
    """The intents and terms where the intent has nearly all of the term's occurrences."""
    n_texts = len(generation_set.labels)
    of_intent = sparse.csr_array(
        (np.ones(n_texts), (generation_set.labels, np.arange(n_texts))),
        (len(generation_set.intents), n_texts),
    )
    occurrences = (of_intent @ counts).sorted_indices().tocoo()
    exclusivity = occurrences.data / counts.sum(axis=0)[occurrences.col]
    is_exclusive = exclusivity >= generation_set.exclusivity
    for intent, term in zip(
        occurrences.row[is_exclusive], occurrences.col[is_exclusive], strict=True
    ):
        yield generation_set.intents[intent], term
