"""Words as numbers, so that no model holds a vocabulary or any text it was trained on."""

import re
import zlib
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from labeling.text.vectors import unit_length

_TOKEN = re.compile(r"\[\w+\]|\w+|[?!:]")


def tokens(cleaned: str) -> list[str]:
    """Words, markers and the punctuation that says what kind of sentence it is.

    Shipped and saved weights are fitted to just these tokens.
    """
    return _TOKEN.findall(cleaned)


def pairs(words: Iterable[str]) -> list[str]:
    return list(map(" ".join, pairwise(words)))


def character_grams(word: str, lengths: Sequence[int] = (4,)) -> list[str]:
    padded = f" {word} "
    return [padded[at : at + n] for n in lengths for at in range(len(padded) - n + 1)]


def phrases(cleaned: str) -> list[str]:
    """The tokens, and each pair of neighbours, the start and the end included."""
    found = tokens(cleaned)
    return found + pairs(["^", *found, "$"]) if found else []


def buckets(terms: Iterable[str], size: int) -> list[int]:
    return [zlib.crc32(term.encode(errors="replace")) % size for term in terms]


def count_columns(columns: np.ndarray, lengths: Iterable[int], width: int) -> sparse.csr_array:
    """(texts, width) counts, from the columns of all texts' terms and how many each text has."""
    # scikit-learn's SVMs take 32-bit indices only.
    starts = np.cumsum([0, *lengths], dtype=np.int32)
    cells = np.ones(len(columns), dtype=np.float32), columns.astype(np.int32), starts
    counts = sparse.csr_array(cells, shape=(len(starts) - 1, width))
    counts.sum_duplicates()
    return counts


def count(texts: Iterable[Iterable[str]], size: int) -> sparse.csr_array:
    """(texts, size): how often each text has a term of each bucket."""
    rows = [np.array(buckets(terms, size), dtype=np.int32) for terms in texts]
    return count_columns(np.concatenate([np.empty(0, dtype=np.int32), *rows]), map(len, rows), size)


def count_phrases(cleaned: Iterable[str], size: int) -> sparse.csr_array:
    return count(map(phrases, cleaned), size)


def rarity_of(counts: sparse.csr_array, smoothing: int = 1) -> np.ndarray:
    """The inverse document frequency of each bucket."""
    texts_with = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log((counts.shape[0] + smoothing) / (texts_with + smoothing)).astype(np.float32)


def tf_idf(counts: sparse.csr_array, rarity: np.ndarray | None = None) -> sparse.csr_array:
    """Rows of length one. Without `rarity`, all terms weigh alike.

    It gives what scikit-learn's sublinear TF-IDF does, which a saved labeler would have to import.
    """
    weighted = counts.copy()
    weighted.data = 1 + np.log(counts.data)
    if rarity is not None:
        weighted.data *= 1 + rarity[counts.indices]
    return unit_length(weighted, in_place=True)


def join_columns(blocks: Sequence[np.ndarray | sparse.csr_array]) -> sparse.csr_array:
    return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
