"""The Grouper: unlabelled texts that are very like an example take its intent."""

import numpy as np

from labeling.text.vectors import most_similar


def group(unlabelled: np.ndarray, examples: np.ndarray, threshold: float) -> np.ndarray:
    """For each unlabelled vector its most similar example, or -1 if none is over the threshold."""
    best, similarity = most_similar(unlabelled, examples)
    return np.where(similarity > threshold, best, -1)
