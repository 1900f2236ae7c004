"""The texts that may be approved without being read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.text import words

_CONFIDENCE = 0.95  # of the least sure member, so that a group averages well above it
_LEARNT = 0.9  # with this lead the NLU has nothing to learn from a text
_REPEAT = 0.95  # the similarity at which a text adds nothing to another
_GROWTH = 3  # an intent is full at so many times the median intent's read examples
_MOST_AT_ONCE = 10  # for each intent


def safe_unread(candidates: Sequence[Candidate], examples: Sequence[Example]) -> list[int]:
    """The sure candidates that hold nothing private, and need no context and no annotation."""
    annotated = {example.intent for example in examples if example.entities}
    texts = [each.text for each in candidates] + [each.text for each in examples]
    vocabularies = [set(words(text)) for text in texts]
    texts_with = Counter(word for vocabulary in vocabularies for word in vocabulary)
    lone_words = {word for word, count in texts_with.items() if count == 1}
    return [
        row
        for row, candidate in enumerate(candidates)
        if candidate.label.status == "sure"
        and not candidate.needs_reader
        and candidate.label.intent not in annotated
        and lone_words.isdisjoint(vocabularies[row])
    ]


def worth_adding(
    rows: Sequence[int],
    candidates: Sequence[Candidate],
    vectors: np.ndarray,
    leads: np.ndarray,
    examples: Sequence[Example],
    example_vectors: np.ndarray,
) -> list[int]:
    """For each intent that has room, the rows that the NLU knows least well, none like another."""
    read = Counter(example.intent for example in examples if example.read)
    ceiling = int(_GROWTH * np.median(list(read.values()) or [0]))
    waiting = defaultdict(list)
    for row in sorted(rows, key=leads.tolist().__getitem__):
        if _teaches(candidates[row], leads[row]):
            waiting[candidates[row].label.intent].append(row)
    held = defaultdict(list)
    for row, example in enumerate(examples):
        held[example.intent].append(row)
    chosen = []
    for intent in sorted(read):
        room = min(ceiling - len(held[intent]), _MOST_AT_ONCE)
        if room > 0:
            best = waiting[intent][: 5 * _MOST_AT_ONCE]
            fresh = _unlike(vectors[best], example_vectors[held[intent]])
            chosen += [best[position] for position in islice(fresh, room)]
    return chosen


def _teaches(candidate: Candidate, lead: float) -> bool:
    nlu = candidate.nlu
    nlu_failed = nlu is not None and (nlu.fallback or candidate.disputed)
    is_reliable = candidate.label.confidence >= _CONFIDENCE
    return is_reliable and (lead < _LEARNT or nlu_failed)


def _unlike(vectors: np.ndarray, known: np.ndarray) -> Iterator[int]:
    """The positions of vectors that repeat neither a known one nor one given before."""
    repeats = (vectors @ known.T).max(axis=1, initial=-1) > _REPEAT
    for position, vector in enumerate(vectors):
        if not repeats[position]:
            yield position
            repeats |= vectors @ vector > _REPEAT
