"""Groups of texts that are approved unread, on the strength of a random sample."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.text import words

SAMPLE_SIZE = 20
SMALLEST_GROUP = 3 * SAMPLE_SIZE
_CONFIDENCE = 0.95  # of the least sure member, so that a group averages well above it
_LEARNT = 0.9  # with this lead the NLU has nothing to learn from a text
_REPEAT = 0.95  # the similarity at which a text adds nothing to another
_GROWTH = 3  # an intent is full at so many times the median intent's read examples
_MOST_AT_ONCE = 10  # for each intent


@dataclass(frozen=True)
class Group:
    members: tuple[int, ...]
    """The candidates that nobody will read."""
    sample: tuple[int, ...]
    """The candidates that stand for them. None of these is a member."""


@dataclass(frozen=True, slots=True)
class Guess:
    """A suggestion as it stood when its group was drawn."""

    intent: str
    confidence: float


@dataclass(frozen=True)
class SampleResult:
    outcome: Literal["approved", "split", "sent back"]
    approved: tuple[int, ...]
    """Positions among the members."""


def draw_sample(rows: Sequence[int], rng: np.random.Generator) -> Group | None:
    """None when a sample would save too little reading."""
    if len(rows) < SMALLEST_GROUP:
        return None
    shuffled = rng.permutation(rows).tolist()
    return Group(tuple(sorted(shuffled[SAMPLE_SIZE:])), tuple(shuffled[:SAMPLE_SIZE]))


def judge_sample(
    members: Sequence[Guess], sample: Sequence[Guess], answers: Sequence[str | None]
) -> SampleResult:
    """Decide on a group. `answers` are the intents given to the sample, None where none was.

    A miss cuts off every member that is no surer than it, and the two intents it confused. The
    rest is approved if half of the sample stands for it.
    """
    misses = [
        (guess, answer)
        for guess, answer in zip(sample, answers, strict=True)
        if guess.intent != answer
    ]
    cut = max((guess.confidence for guess, _ in misses), default=-1.0)
    confused = {intent for guess, answer in misses for intent in (guess.intent, answer)}

    def stands(guess: Guess) -> bool:
        return guess.confidence > cut and guess.intent not in confused

    approved = tuple(row for row, guess in enumerate(members) if stands(guess))
    if not approved or sum(map(stands, sample)) < SAMPLE_SIZE // 2:
        return SampleResult("sent back", ())
    return SampleResult("split" if misses else "approved", approved)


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
        if _is_useful(candidates[row], leads[row]):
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


def _is_useful(candidate: Candidate, lead: float) -> bool:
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
