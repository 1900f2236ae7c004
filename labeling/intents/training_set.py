"""The labeler's training set: examples, answers and a sample of the pool, each text once."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse

from labeling.examples import Entity, TrainingData
from labeling.intents.feedback import Feedback
from labeling.text import normalize
from labeling.text.entities import EntityFinder
from labeling.text.queries import Entities, Queries

UNLABELLED, NO_INTENT = -1, -2

_MAX_READ = 20_000
"""Each text is compared with all the others, so their number needs a limit."""


@dataclass(frozen=True)
class TrainingSet:
    intents: list[str]
    queries: Queries
    keys: list[str]
    labels: np.ndarray
    """(texts,) a position in `intents`, `UNLABELLED` or `NO_INTENT`."""
    read: np.ndarray
    """(texts,) whether a person labelled, dismissed or rejected it. Only these may grade."""
    starting: np.ndarray
    """(texts,) whether it is an example that was not picked for review."""
    exemplary: np.ndarray
    """(texts,) whether it is a read example, or an unread one of an intent that has no other."""
    ruled_out: np.ndarray
    """(texts, intents) the suggestions that were rejected."""
    corrected: np.ndarray
    """(texts, intents) those, and the suggestions that got any other answer."""
    drawn: np.ndarray
    """(texts,) whether it was answered as a spot check."""
    traffic: np.ndarray
    """(texts,) how much of the sampled traffic it stands for."""


class _Row(NamedTuple):
    key: str
    text: str
    label: int
    entities: Sequence[Entity] | None = None


def build_training_set(
    data: TrainingData,
    pool: Sequence[str],
    entities: Entities | None,
    feedback: Feedback,
    pool_size: int,
    seed: int,
) -> TrainingSet:
    intents = data.intents
    position = {intent: number for number, intent in enumerate(intents)}
    read, unread = _examples(data, position)
    taken = {row.key for row in chain(read, unread)}
    last_answers, rejections = feedback.last_answers, feedback.rejections
    read += [
        _Row(key, answer.text, NO_INTENT if answer.fits_no_intent else UNLABELLED)
        for key, answer in last_answers.items()
        if answer.intent is None and key not in taken
    ]
    taken.update(row.key for row in read)
    logged = _distinct(pool, entities, taken)
    with_read_example = {row.label for row in read}
    sole = [row for row in unread if row.label not in with_read_example]
    logged += [row for row in unread if row.label in with_read_example]

    # By hash, so that the sample changes little as the pool does, and not at all with its order.
    sample = heapq.nsmallest(
        pool_size, logged, key=lambda row: (crc32(row.key.encode(errors="replace"), seed), row.key)
    )
    read, sole = _evenly(read), _evenly(sole)
    rows = read + sole + sample
    part = np.repeat(["read", "sole", "sample"], [len(read), len(sole), len(sample)])
    labels = np.array([row.label for row in rows], dtype=np.int64)
    answered = np.array([row.key in last_answers for row in rows], dtype=bool) & (part == "read")
    ruled_out = np.zeros((len(rows), len(intents)), dtype=bool)
    for number in np.flatnonzero(answered & (labels == UNLABELLED)):
        ruled_out[number] = [intent in rejections[rows[number].key] for intent in intents]
    corrected, drawn = ruled_out.copy(), np.zeros(len(rows), dtype=bool)
    for number in np.flatnonzero(answered):
        answer = last_answers[rows[number].key]
        drawn[number] = answer.drawn
        if answer.suggested in position and position[answer.suggested] != labels[number]:
            corrected[number, position[answer.suggested]] = True
    sampled_share = len(sample) / max(len(logged), 1)
    return TrainingSet(
        intents=intents,
        queries=Queries([r.text for r in rows], [r.entities for r in rows], EntityFinder.of(data)),
        keys=[row.key for row in rows],
        labels=labels,
        read=part == "read",
        starting=(part == "read") & ~answered,
        exemplary=(part != "sample") & (labels >= 0),
        ruled_out=ruled_out,
        corrected=corrected,
        drawn=drawn,
        traffic=((part == "sample") + answered * sampled_share).astype(np.float32),
    )


def _examples(data: TrainingData, position: dict[str, int]) -> tuple[list[_Row], list[_Row]]:
    """The read and the unread ones, without repeats."""
    found: dict[bool, dict[tuple[str, int], _Row]] = {True: {}, False: {}}
    for example in data.examples:
        row = _Row(normalize(example.text), example.text, position[example.intent])
        found[example.read].setdefault((row.key, row.label), row)
    read = list(found[True].values())
    return read, [row for pair, row in found[False].items() if pair not in found[True]]


def _distinct(pool: Sequence[str], entities: Entities | None, taken: set[str]) -> list[_Row]:
    rows: dict[str, _Row] = {}
    for text, spans in zip(pool, entities or [None] * len(pool), strict=True):
        key = normalize(text)
        if key and key not in taken and key not in rows:
            rows[key] = _Row(key, text, UNLABELLED, spans)
    return list(rows.values())


def _evenly(rows: list[_Row]) -> list[_Row]:
    """Past the limit, the largest intents lose their oldest examples."""
    if len(rows) <= _MAX_READ:
        return rows
    by_label = defaultdict(list)
    for row in reversed(rows):
        by_label[row.label].append(row)
    return [row for turn in zip_longest(*by_label.values()) for row in turn if row][:_MAX_READ]


@dataclass(frozen=True)
class GenerationSet:
    """What LFs are generated from. The Pruner's texts are not in it."""

    queries: Queries
    labels: np.ndarray
    """(texts,) positions in `intents`."""
    intents: list[str]
    data: TrainingData
    """For its lookups and language. Its examples include the Pruner's, so leave them alone."""
    exclusivity: float
    min_support: int
    seed: int

    @cached_property
    def vocabulary(self) -> list[str]:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        words = self.queries.words.vocabulary
        return sorted(word for word in words if len(word) > 1 and word not in ENGLISH_STOP_WORDS)

    @cached_property
    def word_counts(self) -> sparse.csr_array:
        return self.queries.words.counts_of(self.vocabulary)
