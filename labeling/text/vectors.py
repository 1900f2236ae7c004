"""Texts' vectors, a row each: scaling them, and finding the most similar ones.

scikit-learn has some of this, but takes a second to import, and answering must not wait for it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

_CELLS_AT_ONCE = 2_000_000


def unit_length(rows: Any, *, in_place: bool = False) -> Any:
    """Dense or CSR rows, scaled to length one. A row of zeros stays so."""
    if isinstance(rows, np.ndarray):
        squares = np.einsum("ij,ij->i", rows, rows)
    else:
        squares = _row_sums(rows.data**2, rows.indptr)
    return _divided(rows, np.sqrt(squares).clip(min=1e-6), in_place)


def shares(rows: Any) -> Any:
    """Dense or CSR rows, scaled to sum to one. A row of zeros stays so."""
    sums = rows.sum(axis=1) if isinstance(rows, np.ndarray) else _row_sums(rows.data, rows.indptr)
    return _divided(rows, sums.clip(min=1e-30), in_place=False)


def _row_sums(cells: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """SciPy's own sum makes two more matrices, which for one text is most of the work."""
    sums = np.zeros(len(starts) - 1, cells.dtype)
    filled = np.flatnonzero(np.diff(starts))
    sums[filled] = np.add.reduceat(cells, starts[filled])
    return sums


def _divided(rows: Any, divisors: np.ndarray, in_place: bool) -> Any:
    if isinstance(rows, np.ndarray):
        return np.divide(rows, divisors[:, None], out=rows if in_place else None)
    divided = rows if in_place else rows.copy()
    divided.data /= np.repeat(divisors, np.diff(rows.indptr))
    return divided


def similarities(vectors: np.ndarray, others: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Some rows of `vectors @ others.T` at a time, so that memory stays flat."""
    step = max(_CELLS_AT_ONCE // max(len(others), 1), 256)
    for start in range(0, len(vectors), step):
        rows = slice(start, start + step)
        yield rows, vectors[rows] @ others.T


def most_similar(vectors: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each vector, the row of `others` most like it and their similarity; -1 if it has none."""
    best, similarity = np.full(len(vectors), -1), np.full(len(vectors), -1.0)
    for rows, block in similarities(vectors, others) if len(others) else ():
        best[rows], similarity[rows] = block.argmax(axis=1), block.max(axis=1)
    return best, similarity
