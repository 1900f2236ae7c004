"""The LF that tells intents apart by words and word pairs, which embeddings blur.

It is naive Bayes on the examples and on the pool as the other LFs label it, so it learns words that
no example has. A word also counts against an intent that was wrongly suggested for it.
"""

import numpy as np
from scipy import sparse

_EXAMPLE_WEIGHT = 2
_DISCOUNT = 0.075
"""Taken off every count from the pool, so that a lone guess hardly vouches for itself."""
_AGAINST = 2.0


def fit_telling_words(
    terms: sparse.csr_array, read: np.ndarray, guessed: np.ndarray, wrong: np.ndarray
) -> sparse.csr_array:
    """(terms, intents) log odds.

    The arrays are (texts, intents): what people confirmed, the guesses, and what people corrected.
    """
    counts = np.maximum(terms.T @ guessed - _DISCOUNT, 0)
    counts += _EXAMPLE_WEIGHT * (terms.T @ sparse.csr_array(read)).toarray()
    sizes = guessed.sum(axis=0) + 7 * read.sum(axis=0) + 1
    weights = np.log1p(counts * (sizes.sum() / sizes))
    against = (terms.T @ sparse.csr_array(wrong)).tocoo()
    weights[against.coords] -= _AGAINST * np.log1p(against.data / (counts[against.coords] + 0.1))
    return sparse.csr_array(weights, dtype=np.float32)
