"""Predictions for rows that the predicting model never saw."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np


def assign_folds(
    labels: Sequence[Hashable] | np.ndarray,
    n_folds: int,
    seed: int,
    groups: Sequence[Hashable] | None = None,
) -> np.ndarray:
    """A fold for each row, with every label spread evenly however rare it is.

    Rows of one group, such as repeats of a text, share a fold.
    """
    keys = range(len(labels)) if groups is None else groups
    label_of_group = dict(zip(keys, labels, strict=True))
    by_label: dict[Hashable, list[Hashable]] = {}
    for group, label in label_of_group.items():
        by_label.setdefault(label, []).append(group)
    rng = np.random.default_rng(seed)
    shuffled = [same[i] for same in by_label.values() for i in rng.permutation(len(same))]
    fold_of_group = {group: turn % n_folds for turn, group in enumerate(shuffled)}
    return np.array([fold_of_group[key] for key in keys], dtype=np.int64)


def out_of_fold(
    folds: np.ndarray, predict: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """Stack `predict(training_rows, held_out_rows)` over the folds, in the rows' order."""
    held_out = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    parts = [predict(np.flatnonzero(folds != folds[rows[0]]), rows) for rows in held_out]
    return np.concatenate(parts)[np.argsort(np.concatenate(held_out))]
