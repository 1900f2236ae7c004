"""Annotations for a new example. Without them it would teach Rasa that its entities are none."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from labeling.examples import Entity, Example, TrainingData
from labeling.text import normalize
from labeling.text.entities import EntityFinder
from labeling.text.tokens import UNSPACED, token_pattern
from storage.rasa.markup import annotated

# Rasa's tokenizer drops punctuation around a word, and parts words at some, such as `'`.
_JOINED = re.compile(r"[-.@/_#&+:]{1,3}(\w)")
_CONTEXT = 40


class EntityProposer:
    """Proposes only the types that an intent's own examples annotate. Exclude Duckling's."""

    def __init__(self, data: TrainingData, excluded: Collection[str] = ()) -> None:
        self._finder = EntityFinder.of(data)
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        self._examples: dict[str, list[Example]] = defaultdict(list)
        self._habits: dict[str, _Habits] = {}
        for example in data.examples:
            self._examples[example.intent].append(example)
            self._types[example.intent].update(
                {entity.entity for entity in example.entities} - set(excluded)
            )

    def usually_annotated(self, intent: str) -> list[str]:
        """The types that most of the intent's examples have."""
        half = len(self._examples[intent]) / 2
        return sorted(name for name, count in self._types[intent].items() if count > half)

    def propose(
        self, text: str, intent: str, predicted: Iterable[Entity] = ()
    ) -> tuple[Entity, ...]:
        """Entities that can be written into `text`, which is `as_written`.

        `predicted` is what the NLU found in this same text: it knows values that the data lacks.
        """
        types = self._types[intent]
        if not types:
            return ()
        habits = self._habits_of(intent)
        found = [habits.with_role(text, entity) for entity in self._finder.find(text)]
        # The value is left to the project's synonyms, which is where the NLU got it from.
        found += [replace(entity, value=text[entity.start : entity.end]) for entity in predicted]
        candidates = [
            entity
            for entity in found
            if entity.entity in types and _is_on_tokens(text, entity) and habits.score(entity) >= 0
        ]
        candidates.sort(key=lambda e: (e.start - e.end, -habits.score(e), -types[e.entity]))
        return _writable(Example(text, intent, _apart(candidates, len(text))))

    def leaves_no_doubt(self, example: Example) -> bool:
        """Whether a text with its proposed annotations can be trusted unread.

        Its entities must be those of some example, and be readable in no other way. Any other
        word must be one that the examples leave plain, or it could be a value that they lack.
        """
        types, text = self._types[example.intent], example.text
        if not types:
            return True
        habits = self._habits_of(example.intent)
        plain = self._plain_anywhere if example.entities else habits.plain_words
        readings = {
            (e.start, e.end, e.entity) for e in self._finder.find(text) if e.entity in types
        }
        rivals = readings - {(e.start, e.end, e.entity) for e in example.entities}
        return (
            _kinds(example, types) in habits.kinds
            and _plain_words(example) <= plain
            and all(habits.has_one_role(text, entity) for entity in example.entities)
            and not any(
                e.start < end and start < e.end
                for start, end, _ in rivals
                for e in example.entities
            )
        )

    def _habits_of(self, intent: str) -> "_Habits":
        if intent not in self._habits:
            self._habits[intent] = _Habits(
                self._examples[intent], self._types[intent], self._finder
            )
        return self._habits[intent]

    @cached_property
    def _plain_anywhere(self) -> set[str]:
        return {word for same in self._examples.values() for e in same for word in _plain_words(e)}


class _Habits:
    """How one intent's examples are annotated."""

    def __init__(
        self, examples: Sequence[Example], types: Collection[str], finder: EntityFinder
    ) -> None:
        self._scores: Counter[tuple[str, str]] = Counter()
        self._roles: dict[tuple[str, str | None], Counter[str | None]] = defaultdict(Counter)
        self.plain_words = {word for example in examples for word in _plain_words(example)}
        self.kinds = {_kinds(example, types) for example in examples}
        for example in examples:
            for entity in example.entities:
                self._scores[entity.entity, normalize(example.text[entity.start : entity.end])] += 1
                for before in (None, _word_before(example.text, entity)):
                    self._roles[entity.entity, before][entity.role] += 1
            for found in finder.find(example.text):
                if not any(e.start < found.end and found.start < e.end for e in example.entities):
                    self._scores[found.entity, normalize(found.value)] -= 1

    def score(self, entity: Entity) -> int:
        """How much more often these words are annotated so than left plain."""
        return self._scores[entity.entity, normalize(entity.value)]

    def with_role(self, text: str, entity: Entity) -> Entity:
        """The role that the type has after the same word, or the only one it ever has."""
        after_word = self._roles[entity.entity, _word_before(text, entity)]
        anywhere = self._roles[entity.entity, None]
        roles = after_word or (anywhere if len(anywhere) == 1 else Counter())
        return replace(entity, role=roles.most_common(1)[0][0]) if roles else entity

    def has_one_role(self, text: str, entity: Entity) -> bool:
        after_word = self._roles[entity.entity, _word_before(text, entity)]
        return len(after_word or self._roles[entity.entity, None]) == 1


def _kinds(example: Example, types: Collection[str]) -> tuple[tuple[str, str, str], ...]:
    kept = (e for e in example.entities if e.entity in types)
    return tuple(sorted((e.entity, e.role or "", e.group or "") for e in kept))


def _plain_words(example: Example) -> set[str]:
    return {
        normalize(word[0])
        for word in token_pattern().finditer(example.text)
        if not any(e.start < word.end() and word.start() < e.end for e in example.entities)
    }


def _word_before(text: str, entity: Entity) -> str:
    before = text[max(0, entity.start - _CONTEXT) : entity.start]
    return normalize("".join(token_pattern().findall(before)[-1:]))


def _is_on_tokens(text: str, entity: Entity) -> bool:
    if not (0 <= entity.start < entity.end <= len(text) and entity.value == entity.value.strip()):
        return False
    start = max(0, entity.start - _CONTEXT)
    tokens = token_pattern().finditer(text, start, entity.end + _CONTEXT)
    if any(t.start() < edge < t.end() for t in tokens for edge in (entity.start, entity.end)):
        return False
    joins = _JOINED.match(text[start : entity.start][::-1]), _JOINED.match(text, entity.end)
    return not any(join and not UNSPACED.match(join[1]) for join in joins)


def _apart(best_first: Iterable[Entity], length: int) -> tuple[Entity, ...]:
    taken, chosen = bytearray(length), []
    for entity in best_first:
        if taken.find(1, entity.start, entity.end) < 0:
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            chosen.append(entity)
    return tuple(sorted(chosen, key=lambda entity: entity.start))


def _writable(example: Example) -> tuple[Entity, ...]:
    try:
        annotated(example)
    except ValueError:
        return ()
    return example.entities
