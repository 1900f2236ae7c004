"""An issue, and its text as numbers. No label is involved, so folds can share them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.batches import batched
from labeling.dialogs.cues import FAULT, WISH, cues
from labeling.encoder import Encoder
from labeling.progress import track
from labeling.text.cleanup import clean
from labeling.text.hashing import (
    buckets,
    character_grams,
    count,
    count_phrases,
    join_columns,
    pairs,
    phrases,
    tf_idf,
)
from labeling.text.sentences import split_sentences

BUCKETS = 2**17

_CHARACTERS_READ = 8000
_SENTENCES_READ = 40
_TYPED = re.compile(r"\w+|[^\w\s]+|\n")
_COMMENT = re.compile(r"<!--[\s\S]*?(?:-->|\Z)")
_HEADING = re.compile(r"^(?:#{1,6} .*|\*\*.*\*\*:? *)$", re.MULTILINE)
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Reporter:
    """As things stood when the report was made."""

    is_maintainer: bool = False
    earlier_reports: float = 0
    earlier_messages: float = 0
    days_present: float = 0


@dataclass(frozen=True, slots=True)
class Issue:
    title: str
    body: str
    reporter: Reporter = Reporter()
    detected: float | None = None
    """For a draft, the probability that the dialog detector gave."""
    project: str = ""


@dataclass(frozen=True)
class Texts:
    issues: Sequence[Issue]
    words: sparse.csr_array
    """(issues, BUCKETS) counts over title and body."""
    form: sparse.csr_array | None
    """(issues, features); None for the paper's classifiers, which read words alone."""
    sentences: list[list[str]]
    """Cleaned, the title first."""
    sentence_words: sparse.csr_array
    """(all sentences, BUCKETS) counts."""

    def take(self, rows: np.ndarray) -> "Texts":
        starts = np.cumsum([0, *map(len, self.sentences)])
        return Texts(
            [self.issues[row] for row in rows],
            self.words[rows],
            None if self.form is None else self.form[rows],
            [self.sentences[row] for row in rows],
            self.sentence_words[np.concatenate([np.arange(*starts[r : r + 2]) for r in rows])],
        )

    def matrix(self, rarity: np.ndarray, by_project: bool) -> sparse.csr_array:
        """Stage one's input."""
        words = tf_idf(self.words, rarity)
        if self.form is None:
            return words
        matrix = join_columns([words, self.form])
        return _by_project(matrix, [i.project for i in self.issues]) if by_project else matrix


def read(issues: Sequence[Issue], encoder: Encoder | None) -> Texts:
    sentences = [_sentences(issue) for issue in issues]
    return Texts(
        issues,
        count_phrases((f"{i.title} {_body(i)}".lower() for i in issues), BUCKETS),
        _form_and_meaning(issues, sentences, encoder) if encoder else None,
        sentences,
        count_phrases((sentence for own in sentences for sentence in own), BUCKETS),
    )


def _form_and_meaning(
    issues: Sequence[Issue], sentences: list[list[str]], encoder: Encoder
) -> sparse.csr_array:
    """What word counts miss: the title apart, the template's traces, and embeddings."""
    titles = [issue.title[:_CHARACTERS_READ].lower() for issue in issues]
    bodies = [_body(issue) for issue in issues]
    prose = [" ".join(own[1:]) for own in sentences]
    lines = ({_DIGITS.sub("0", line.strip())[:25] for line in body.split("\n")} for body in bodies)
    views = (
        (map(_typed, titles), 0.6),
        ((set(character_grams(title)) for title in titles), 0.6),
        (map(_typed, bodies), 0.6),
        ((_typed(body, first=20) for body in bodies), 0.4),
        (lines, 0.4),
        ((set(phrases(text)) for text in prose), 0.6),
    )
    ways_of_speaking = [
        [*cues(own[0]), *cues(text), len(text) / 100]
        for own, text in zip(sentences, prose, strict=True)
    ]
    leads = [" ".join(" ".join(own).split()[:64])[:400] for own in sentences]
    vectors = [
        np.hstack([encoder.encode(column) for column in zip(*batch, strict=True)])
        for batch in batched(track(list(zip(titles, leads, strict=True)), "Embedding"), 128)
    ]
    return join_columns(
        [
            *(tf_idf(count(view, BUCKETS)) * weight for view, weight in views),
            np.log1p(ways_of_speaking, dtype=np.float32) / 8,
            np.vstack(vectors) * 0.5,
        ]
    )


def _by_project(features: sparse.csr_array, projects: Sequence[str]) -> sparse.csr_array:
    """The features twice: shared, and moved to columns of the project's own (Daumé III, 2007)."""
    width = features.shape[1]
    shifts = np.repeat(np.array(buckets(projects, width), np.int32), np.diff(features.indptr))
    moved = (features.data, (features.indices + shifts) % width, features.indptr)
    return join_columns([features * 0.7, sparse.csr_array(moved, shape=features.shape) * 0.7])


def _body(issue: Issue) -> str:
    return issue.body[:_CHARACTERS_READ].replace("\r\n", "\n")


def _sentences(issue: Issue) -> list[str]:
    """The reporter's own, without a template's headings and hints."""
    written = _HEADING.sub("", _COMMENT.sub("", _body(issue)))
    found = [issue.title, *split_sentences(written)[:_SENTENCES_READ]]
    return [clean(sentence[:_CHARACTERS_READ]) for sentence in found]


def _typed(text: str, first: int | None = None) -> set[str]:
    """Words and punctuation as typed, alone and in pairs: a template shows in its marks."""
    found = _TYPED.findall(text)[:first]
    return {*found, *pairs(["^", *found, "$"])}


def perplexity(chances: np.ndarray) -> float:
    """How much the bug probability jumps between neighbours; 0 when it never moves.

    The paper averages log(next - previous), which is undefined whenever the probability falls or
    stays. This averages log(1 + |next - previous|).
    """
    return float(np.log1p(np.abs(np.diff(chances))).sum() / len(chances))


def summarize(chances: np.ndarray) -> list[float]:
    """The paper's sentence features, from each sentence's probability of being about a bug."""
    is_bug = chances >= 0.5
    changes = np.diff(is_bug).sum()
    counts = np.array([len(chances), chances.argmin(), is_bug.sum(), (~is_bug).sum(), changes])
    return [chances.max(), 1 - chances.min(), perplexity(chances), *np.log1p(counts)]


def is_confused(sentences: Sequence[str], chances: np.ndarray) -> bool:
    """One sentence tells of a fault, and another of a wish.

    The paper asks only that two sentences lean different ways, as they do in most long texts.
    """
    wishes = [WISH.search(sentence) is not None for sentence in sentences]
    return any(wishes) and any(
        not is_wish and chance >= (0.4 if FAULT.search(sentence) else 0.8)
        for sentence, chance, is_wish in zip(sentences, chances, wishes, strict=True)
    )
