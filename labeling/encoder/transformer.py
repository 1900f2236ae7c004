"""Any sentence-transformers model, on a GPU when there is one."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial

import numpy as np
from sentence_transformers import SentenceTransformer
from transformers.utils import logging as transformers_logging

from labeling.batches import batched
from labeling.encoder.distinct import encode_distinct
from labeling.encoder.hub import cache_path, unavailable
from labeling.progress import track
from labeling.text.vectors import unit_length

_TEXTS_A_ROUND = 2048


class TransformerEncoder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._model = _load(name)
        self._dimensions = len(self._model.encode(""))

    @cached_property
    def identity(self) -> str:
        model = self._model
        pooling = [getattr(module, "pooling_mode", type(module).__name__) for module in model]
        digest = hashlib.sha256(repr((model.max_seq_length, pooling)).encode())
        for weights in model.parameters():
            digest.update(weights.detach().float().cpu().contiguous().numpy())
        return f"float-{digest.hexdigest()[:16]}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        max_tokens = min(self._model.max_seq_length or 512, 8192)
        return unit_length(encode_distinct(texts, max_tokens, self._encode), in_place=True)

    def _encode(self, texts: list[str]) -> np.ndarray:
        parts = [np.empty((0, self._dimensions))]
        rounds = list(batched(texts, _TEXTS_A_ROUND))
        for batch in track(rounds, "Encoding") if len(rounds) > 1 else rounds:
            parts.append(self._model.encode(batch, batch_size=64, show_progress_bar=False))
        return np.concatenate(parts, dtype=np.float32)


def _load(name: str) -> SentenceTransformer:
    transformers_logging.disable_progress_bar()
    load = partial(SentenceTransformer, name, trust_remote_code=False)
    # Offline, a partly downloaded model loads too, and wrongly. So note which ones are whole.
    downloaded = cache_path(name).with_suffix(".downloaded")
    if downloaded.exists():
        with suppress(OSError, ValueError):  # the hub's cache was emptied since
            return load(local_files_only=True)
    try:
        model = load()
    except Exception as error:  # what is raised depends on which file is missing
        raise unavailable(name, error) from None
    with suppress(OSError):  # a read-only cache
        downloaded.parent.mkdir(parents=True, exist_ok=True)
        downloaded.touch()
    return model
