"""Words, word pairs and character n-grams as a short vector: TF-IDF, then truncated SVD.

Terms are kept as hashes, so that a saved labeler holds no word of the pool.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from zlib import crc32

import numpy as np
from scipy import sparse

from labeling.text.hashing import character_grams, count_columns, pairs, rarity_of, tf_idf
from labeling.text.queries import Queries

_DIMENSIONS = 160
_MAX_TERMS = 12_000
_GRAM_LENGTHS = (3, 4, 5)

Hashed = tuple[np.ndarray, sparse.csr_array]
"""The hashes of some terms, and (texts, terms) weights."""


def _hashed(terms_of_rows: Sequence[Sequence[str]]) -> Hashed:
    every = map(crc32, map(str.encode, chain.from_iterable(terms_of_rows)))
    hashes, columns = np.unique(np.fromiter(every, np.int64), return_inverse=True)
    return hashes, count_columns(columns, map(len, terms_of_rows), len(hashes))


def _views(queries: Queries) -> tuple[Hashed, Hashed]:
    """Which words and pairs of words each text holds, and which n-grams."""
    terms, counts = _hashed([words + pairs(words) for words in queries.tokens])
    grams, grams_of_words = _hashed(
        [character_grams(word, _GRAM_LENGTHS) for word in queries.words.vocabulary]
    )
    gram_counts = queries.words.counts @ grams_of_words
    counts.data[:], gram_counts.data[:] = 1, 1
    return (terms, counts), (grams, gram_counts)


@dataclass(frozen=True)
class Vocabulary:
    hashes: np.ndarray
    """Sorted, and ending with one that no term has: it stands for all unknown terms."""
    rarity: np.ndarray
    """One more than the inverse document frequency."""

    @classmethod
    def fit(cls, view: Hashed) -> "Vocabulary":
        hashes, present = view
        frequency = present.sum(axis=0)
        kept = np.sort(np.argsort(-frequency, kind="stable")[:_MAX_TERMS])
        unknown = np.log((present.shape[0] + 1) / 2)  # as rare as a term of one text
        rarity = 1 + np.append(rarity_of(present)[kept], unknown)
        return cls(np.append(hashes[kept], 2**32), rarity.astype(np.float32))

    def weigh(self, view: Hashed) -> sparse.csr_array:
        """(texts, known terms). Unknown terms count in a text's length, and are then dropped."""
        hashes, present = view
        unknown = len(self.hashes) - 1
        found = np.searchsorted(self.hashes, hashes)
        columns = np.where(self.hashes[found] == hashes, found, unknown)
        # A text's two views have length one together.
        weights = tf_idf(present, self.rarity[columns] - 1).data * np.float32(0.5**0.5)
        # Dropped here, since for one text slicing a matrix costs more than all the rest.
        places = columns[present.indices]
        known = np.flatnonzero(places != unknown)
        cells = weights[known], places[known], np.searchsorted(known, present.indptr)
        return sparse.csr_array(cells, (present.shape[0], unknown))


def _weighed(vocabularies: Sequence[Vocabulary], views: Sequence[Hashed]) -> list[sparse.csr_array]:
    return [known.weigh(view) for known, view in zip(vocabularies, views, strict=True)]


@dataclass(frozen=True)
class Spelling:
    vocabularies: tuple[Vocabulary, ...]
    projection: np.ndarray
    """(terms, dimensions)"""

    @classmethod
    def fit(cls, queries: Queries, seed: int) -> "Spelling":
        from sklearn.utils.extmath import randomized_svd

        views = _views(queries)
        vocabularies = tuple(map(Vocabulary.fit, views))
        weights = sparse.hstack(_weighed(vocabularies, views), format="csr")
        if not weights.nnz:
            return cls(vocabularies, np.zeros((weights.shape[1], 1), np.float32))
        dimensions = min(_DIMENSIONS, *weights.shape)
        axes = randomized_svd(weights, dimensions, n_iter=2, random_state=seed)[2]
        return cls(vocabularies, np.ascontiguousarray(axes.T, dtype=np.float32))

    def spelt(self, tokens: Iterable[list[str]]) -> dict[int, str]:
        """The words and word pairs of these texts that say something, by their columns."""
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        def says_something(word: str) -> bool:
            return word not in ENGLISH_STOP_WORDS and (len(word) > 2 or not word.isascii())

        terms = {term for words in tokens for term in words + pairs(words)}
        by_hash = {crc32(t.encode()): t for t in terms if any(map(says_something, t.split()))}
        hashes = self.vocabularies[0].hashes.tolist()
        return {column: by_hash[each] for column, each in enumerate(hashes) if each in by_hash}

    def weigh(self, queries: Queries) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The weights of all features, and of just the words and word pairs."""
        terms, grams = _weighed(self.vocabularies, _views(queries))
        return sparse.hstack([terms, grams], format="csr"), terms
