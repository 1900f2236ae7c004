"""The Grouper: unlabelled texts that are very like an example take its intent."""

import numpy as np

from labeling.intents.lfs.embedding.space import similarities


def group(unlabelled: np.ndarray, examples: np.ndarray, threshold: float) -> np.ndarray:
    """For each unlabelled vector its most similar example, or -1 if none is over the threshold."""
    matches = np.full(len(unlabelled), -1)
    for rows, block in similarities(unlabelled, examples):
        matches[rows] = np.where(block.max(axis=1) > threshold, block.argmax(axis=1), -1)
    return matches
