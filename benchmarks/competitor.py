"""The ten lines to beat: logistic regression on MiniLM embeddings."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def _model() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, device="cpu")


def embed(texts: Sequence[str]) -> np.ndarray:
    return _model().encode(list(texts), batch_size=64, normalize_embeddings=True)


def fit(vectors: np.ndarray, intents: Sequence[str]) -> LogisticRegression:
    return LogisticRegression(C=100, max_iter=1000).fit(vectors, intents)
