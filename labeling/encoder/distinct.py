"""Encoding each distinct text once."""

from collections.abc import Callable, Sequence

import numpy as np

from labeling.text import well_formed

_CHARACTERS_A_TOKEN = 32
"""Generous, so that cutting a long text before it is tokenised drops nothing the model reads."""


def encode_distinct(
    texts: Sequence[str], max_tokens: int, encode: Callable[[list[str]], np.ndarray]
) -> np.ndarray:
    """A row for each text, from one call of `encode` on the distinct ones."""
    limit = max_tokens * _CHARACTERS_A_TOKEN
    row_of: dict[str, int] = {}
    rows = [row_of.setdefault(text.strip()[:limit], len(row_of)) for text in texts]
    # Half a surrogate pair, which JSON lets through, is no text to a tokenizer.
    vectors = encode([well_formed(text) for text in row_of])
    return vectors if len(row_of) == len(rows) else vectors[rows]
