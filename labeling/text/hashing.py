"""Words as numbers, so that no model holds a vocabulary or any text it was trained on."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

_TOKEN = re.compile(r"\[\w+\]|\w+|[?!:]")


def tokens(cleaned: str) -> list[str]:
    """Words, markers and the punctuation that says what kind of sentence it is."""
    return _TOKEN.findall(cleaned)


def phrases(cleaned: str) -> list[str]:
    """The tokens, and each pair of neighbours, the start and the end included."""
    found = tokens(cleaned)
    return found + [f"{a} {b}" for a, b in pairwise(["^", *found, "$"]) if found]


def buckets(terms: Iterable[str], size: int) -> list[int]:
    return [zlib.crc32(term.encode(errors="replace")) % size for term in terms]


def count(texts: Iterable[Iterable[str]], size: int) -> sparse.csr_array:
    """(texts, size): how often each text has a term of each bucket."""
    rows = [np.array(buckets(terms, size), dtype=np.int32) for terms in texts]
    columns = np.concatenate([np.empty(0, dtype=np.int32), *rows])
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    ones = np.ones(len(columns), dtype=np.float32)
    counts = sparse.csr_array((ones, columns, starts), shape=(len(rows), size))
    counts.sum_duplicates()
    return counts


def rarity_of(counts: sparse.csr_array, smoothing: int = 1) -> np.ndarray:
    """The inverse document frequency of each bucket."""
    texts_with = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + smoothing) / (texts_with + smoothing)).astype(np.float32)


def tf_idf(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    """Rows of length one."""
    weighted = counts.copy()
    weighted.data = (1 + np.log(counts.data)) * (1 + rarity[counts.indices])
    lengths = np.sqrt(weighted.power(2).sum(axis=1))
    weighted.data /= np.repeat(lengths, np.diff(counts.indptr))
    return weighted


def side_by_side(blocks: Sequence[np.ndarray | sparse.csr_array]) -> sparse.csr_array:
    return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
