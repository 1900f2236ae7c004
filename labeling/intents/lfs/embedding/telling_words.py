"""The LF that tells intents apart by words and word pairs, which embeddings blur.

It is naive Bayes on the examples and on the pool as the other LFs label it, so it learns words that
no example has.
"""

import numpy as np
from scipy import sparse

from labeling.intents.lfs.embedding.model import as_sparse

_EXAMPLE_WEIGHT = 2
_DISCOUNT = 0.075
"""Taken off every count from the pool, so that a lone guess hardly vouches for itself."""


def fit_telling_words(
    terms: sparse.csr_array, read: np.ndarray, guessed: np.ndarray
) -> sparse.csr_array:
    """(terms, intents) log odds.

    The arrays are (texts, intents): what people confirmed, and the guesses.
    """
    counts = terms.T @ guessed
    counts -= _DISCOUNT
    of_examples = (terms.T @ as_sparse(read)).tocsr()
    weights = as_sparse(np.maximum(counts, 0, out=counts)) + _EXAMPLE_WEIGHT * of_examples
    sizes = guessed.sum(axis=0) + 7 * read.sum(axis=0) + 1
    weights.data = np.log1p(weights.data * (sizes.sum() / sizes)[weights.indices], dtype=np.float32)
    return weights
