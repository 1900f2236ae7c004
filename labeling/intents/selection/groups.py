"""Groups of texts that are approved unread, on the strength of a random sample."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from labeling.examples import Example
from labeling.intents.selection.candidates import Candidate
from labeling.masking.known import is_ordinary_word
from labeling.text import words

SAMPLE_SIZE, SMALLEST_SAMPLE = 20, 10
_TEXTS_A_SAMPLE_READ = 3  # fewer, and a sample saves too little reading
_MOST_MISSES = 1
_CONFIDENCE = 0.95  # of the least sure member, so that a group averages well above it
_SURER_SHARE, _SURE_ENOUGH = 2 / 3, 0.985
_ATYPICAL_SHARE = 0.05
_RARE_SHARE = 0.04  # of the most popular intent's texts, whose strays could outnumber these
_AMPLE = 100  # a group of this size can afford to be choosy
_LEARNT = 0.9  # with this lead the NLU has little to learn from a text
_REPEAT = 0.95  # the similarity at which a text adds nothing to another
# An intent is full at so many times the median intent's read examples, or its own if that is more.
_GROWTH, _OWN_GROWTH = 3, 1.5
_MOST_AT_ONCE = 15  # for each intent, unless they are too few to fill a group
_WELL_STOCKED = 150  # an intent with so many examples takes no text that the NLU has learnt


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
    size = min(SAMPLE_SIZE, len(rows) // _TEXTS_A_SAMPLE_READ)
    if size < SMALLEST_SAMPLE:
        return None
    shuffled = rng.permutation(rows).tolist()
    return Group(tuple(sorted(shuffled[size:])), tuple(shuffled[:size]))


def judge_sample(
    members: Sequence[Guess], sample: Sequence[Guess], answers: Sequence[str | None]
) -> SampleResult:
    """Decide on a group. `answers` are the intents given to the sample, None where none was.

    A miss cuts off every member that is no surer than it, and the two intents it confused. The
    rest is approved if `SMALLEST_SAMPLE` of the sample stand for it. Two misses approve none.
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
    if not approved or len(misses) > _MOST_MISSES or sum(map(stands, sample)) < SMALLEST_SAMPLE:
        return SampleResult("sent back", ())
    return SampleResult("split" if misses else "approved", approved)


def safe_unread(
    candidates: Sequence[Candidate], leads: np.ndarray, examples: Sequence[Example]
) -> list[int]:
    """The surest candidates that need no reader, and hold nothing that could be private."""
    texts = [each.text for each in candidates] + [each.text for each in examples]
    vocabularies = [set(words(text)) for text in texts]
    texts_with = Counter(word for vocabulary in vocabularies for word in vocabulary)
    sizes = Counter(each.label.intent for each in candidates if each.label.status != "unknown")
    rare = _RARE_SHARE * max(sizes.values(), default=0)
    rows = [
        row
        for row, candidate in enumerate(candidates)
        if candidate.label.status == "sure"
        and candidate.label.confidence >= _CONFIDENCE
        and leads[row] > 0
        and sizes[candidate.label.intent] > rare
        and not candidate.needs_reader
        and all(texts_with[word] > 1 or is_ordinary_word(word) for word in vocabularies[row])
    ]
    rows.sort(key=lambda row: -candidates[row].label.confidence)
    sure_enough = sum(candidates[row].label.confidence >= _SURE_ENOUGH for row in rows)
    surer = rows[: max(_AMPLE, int(_SURER_SHARE * len(rows)), sure_enough)]
    # A popular intent draws in other intents' texts. They are the least typical of its own.
    return [
        row
        for same in _by_intent(surer, candidates, leads).values()
        for row in same[int(_ATYPICAL_SHARE * len(same)) :]
    ]


def worth_adding(
    rows: Sequence[int],
    candidates: Sequence[Candidate],
    vectors: np.ndarray,
    leads: np.ndarray,
    examples: Sequence[Example],
    example_vectors: np.ndarray,
) -> list[int]:
    """For each intent that has room, the rows that the NLU knows least well, none like another.

    Those that it has learnt only fill up a small group.
    """
    read = Counter(example.intent for example in examples if example.read)
    if not read:
        return []
    usual_ceiling = max(_GROWTH * np.median(list(read.values())), _AMPLE / len(read))
    at_once = max(_MOST_AT_ONCE, 2 * _AMPLE // len(read))
    waiting, held = _by_intent(rows, candidates, leads), defaultdict(list)
    for row, example in enumerate(examples):
        held[example.intent].append(row)
    new, learnt = [], []
    for intent in sorted(read):
        ceiling = int(max(usual_ceiling, _OWN_GROWTH * read[intent]))
        room = max(0, min(ceiling - len(held[intent]), at_once))
        best = waiting[intent][: 5 * room]
        for position in islice(_unlike(vectors[best], example_vectors[held[intent]]), room):
            row = best[position]
            if leads[row] < _LEARNT or _fell_back(candidates[row]):
                new.append(row)
            elif len(held[intent]) < _WELL_STOCKED:
                learnt.append(row)
    learnt.sort(key=leads.__getitem__)
    return new + learnt[: max(0, _AMPLE - len(new))]


def _by_intent(
    rows: Sequence[int], candidates: Sequence[Candidate], leads: np.ndarray
) -> dict[str | None, list[int]]:
    """The lowest lead first."""
    found = defaultdict(list)
    for row in sorted(rows, key=leads.tolist().__getitem__):
        found[candidates[row].label.intent].append(row)
    return found


def _fell_back(candidate: Candidate) -> bool:
    return candidate.nlu is not None and candidate.nlu.fallback


def _unlike(vectors: np.ndarray, known: np.ndarray) -> Iterator[int]:
    """The positions of vectors that repeat neither a known one nor one given before."""
    repeats = (vectors @ known.T).max(axis=1, initial=-1) > _REPEAT
    for position, vector in enumerate(vectors):
        if not repeats[position]:
            yield position
            repeats |= vectors @ vector > _REPEAT
