"""LFs that mend the embedding LFs' mistakes by words which a maintainer can read.

One kind tells two intents apart, where the embedding LFs hesitate between just those two. The other
votes against an intent, by the words of texts for which people said that it was wrong.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from labeling.intents.lfs.kinds import AGAINST_WORDS, PAIR_WORDS
from labeling.intents.lfs.reports import Report
from labeling.intents.training_set import TrainingSet
from labeling.models.linear import softmax
from labeling.votes import ABSTAIN, Record

PAIR_WEIGHT, AGAINST_WEIGHT = 0.4, 1.0
_LEAST_CONFUSION, _PAIRS_AN_INTENT = 0.3, 3
"""How many texts a pair's intents must be expected to take from each other."""
_FEWEST_EXAMPLES, _FEWEST_MISTAKES = 3, 2
_MOST_WORDS = 8
_BEFORE_WORDS = ": “"


def without_words(description: str) -> str:
    """What may be kept of an LF's description when the messages behind it may be erased."""
    return description.partition(_BEFORE_WORDS)[0]


class _Draft(NamedTuple):
    report: Report
    intents: tuple[int, int]
    """The two that it tells apart, or the one that it is against and `ABSTAIN`."""
    terms: tuple[Sequence[int], Sequence[int]]
    """The columns of the words for each."""


@dataclass(frozen=True)
class Contrasts:
    reports: tuple[Report, ...]
    idle: tuple[Report, ...]
    intents: np.ndarray
    """(LFs, 2), as in `_Draft`."""
    signs: sparse.csr_array
    """(terms, LFs) 1 for a word of the first intent, and -1 for one of the second."""

    @classmethod
    def fit(
        cls,
        training: TrainingSet,
        terms: sparse.csr_array,
        spelt: dict[int, str],
        scores: np.ndarray,
        kinds: Sequence[str],
        off: Sequence[str],
    ) -> "Contrasts":
        """`terms` and `scores` have a row for each text. `spelt` gives the read texts' terms."""
        n_intents, is_spelt = len(training.intents), np.isin(np.arange(terms.shape[1]), list(spelt))
        held = (terms.sign() * is_spelt).T.tocsr()
        of_intent = (training.labels[:, None] == np.arange(n_intents)) & training.read[:, None]
        shown = (held @ sparse.csr_array(of_intent)).T.toarray()
        drafts: list[_Draft] = []
        if PAIR_WORDS in kinds:
            drafts += _pairs(training, shown, of_intent.sum(axis=0), spelt, scores)
        if AGAINST_WORDS in kinds:
            mistakes = (held @ sparse.csr_array(training.corrected)).T.toarray()
            drafts += _objections(training.intents, mistakes * (shown == 0), spelt)
        voting = [draft for draft in drafts if draft.report.name not in off]
        cells = [
            (sign, term, column)
            for column, draft in enumerate(voting)
            for sign, side in zip((1, -1), draft.terms, strict=True)
            for term in side
        ]
        signs, *places = np.array(cells, dtype=np.int32).reshape(-1, 3).T
        return cls(
            tuple(draft.report for draft in voting),
            tuple(replace(d.report, state="off") for d in drafts if d.report.name in off),
            np.array([draft.intents for draft in voting], dtype=np.int64).reshape(-1, 2),
            sparse.csr_array((signs.astype(np.float32), places), (terms.shape[1], len(voting))),
        )

    def vote(
        self, terms: sparse.csr_array, scores: np.ndarray
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """The votes for intents, and (texts, intents) flags for the votes against.

        A matrix of votes has no way to hold the latter, so their LFs' columns stay empty.
        """
        cast = terms.sign() @ self.signs
        rows = np.repeat(np.arange(len(scores)), np.diff(cast.indptr))
        first, second = self.intents[cast.indices].T
        against = np.zeros(scores.shape, dtype=bool)
        against[rows[second == ABSTAIN], first[second == ABSTAIN]] = True
        likeliest = _likeliest_two(scores)[rows]
        applies = (first == likeliest[:, 0]) & (second == likeliest[:, -1]) & (cast.data != 0)
        cast.data = (applies * (np.where(cast.data > 0, first, second) + 1)).astype(np.int32)
        cast.eliminate_zeros()
        return cast.sorted_indices(), against

    def unworded(self) -> "Contrasts":
        reports = (replace(r, description=without_words(r.description)) for r in self.reports)
        return replace(self, reports=tuple(reports), idle=())


def _likeliest_two(scores: np.ndarray) -> np.ndarray:
    """(texts, 2) in the order of the intents."""
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    others = scores.copy()
    others[rows, best] = -np.inf
    return np.sort(np.column_stack([best, others.argmax(axis=1)]))


def _pairs(
    training: TrainingSet,
    shown: np.ndarray,
    sizes: np.ndarray,
    spelt: dict[int, str],
    scores: np.ndarray,
) -> Iterator[_Draft]:
    names, two = training.intents, _likeliest_two(scores)
    confusion = np.zeros((len(names), len(names)))
    np.add.at(confusion, tuple(two.T), np.take_along_axis(softmax(scores), two, 1).min(axis=1))
    rows, wrong = np.nonzero(training.corrected & (training.labels >= 0)[:, None])
    np.add.at(confusion, tuple(np.sort([training.labels[rows], wrong], axis=0)), 1)
    confusion = np.triu(confusion, 1)
    frequent = [np.flatnonzero(counts >= _FEWEST_EXAMPLES) for counts in shown]

    def telling(own: int, other: int) -> list[int]:
        counts = shown[own, frequent[own]]
        # A word's absence says little where the other intent has too few examples to show it.
        is_missed = (shown[other, frequent[own]] == 0) & (counts * sizes[other] >= sizes[own])
        return _commonest(frequent[own][is_missed], shown[own], spelt)

    falling = np.argsort(-confusion, axis=None, kind="stable")
    for cell in falling[: _PAIRS_AN_INTENT * len(names)].tolist():
        one, other = divmod(cell, len(names))
        terms = telling(one, other), telling(other, one)
        if confusion[one, other] < _LEAST_CONFUSION or not any(terms):
            continue
        sides = [(side, names[n]) for side, n in zip(terms, (one, other), strict=True) if side]
        report = Report(
            f"between:{names[one]}|{names[other]}",
            "PairWordsLabeller",
            f"Tells {names[one]} from {names[other]}, when they are the two likeliest, by words: "
            + "; ".join(f"{_listed(side, spelt)} for {name}" for side, name in sides),
            "generated",
            Record(),
            int(sizes[one] + sizes[other]),
            PAIR_WEIGHT,
        )
        yield _Draft(report, (one, other), terms)


def _objections(names: list[str], mistakes: np.ndarray, spelt: dict[int, str]) -> Iterator[_Draft]:
    """`mistakes` is (intents, terms), without the terms that an intent's examples have."""
    for intent, counts in enumerate(mistakes):
        if terms := _commonest(np.flatnonzero(counts >= _FEWEST_MISTAKES), counts, spelt):
            report = Report(
                f"against:{names[intent]}",
                "AgainstWordsLabeller",
                f"Votes against {names[intent]} when the text has a word that it was wrongly "
                f"suggested for: {_listed(terms, spelt)}",
                "generated",
                Record(),
                int(counts.max()),
                AGAINST_WEIGHT,
            )
            yield _Draft(report, (intent, ABSTAIN), (terms, ()))


def _commonest(terms: np.ndarray, counts: np.ndarray, spelt: dict[int, str]) -> list[int]:
    """Without a word pair that holds one of the words."""
    words = {spelt[term] for term in terms.tolist() if " " not in spelt[term]}
    falling = terms[np.argsort(-counts[terms], kind="stable")].tolist()
    new = [t for t in falling if spelt[t] in words or words.isdisjoint(spelt[t].split())]
    return new[:_MOST_WORDS]


def _listed(terms: Sequence[int], spelt: dict[int, str]) -> str:
    return ", ".join(f"“{spelt[term]}”" for term in terms)
