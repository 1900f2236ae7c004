"""The fast encoder: a BERT-type model in int8 on ONNX Runtime."""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tokenizers import Tokenizer

from labeling.atomic import checksum
from labeling.batches import batched
from labeling.cores import usable_cores
from labeling.encoder.distinct import encode_distinct
from labeling.encoder.hub import cache_path
from labeling.encoder.runtime import open_session, overflows
from labeling.errors import InputError
from labeling.progress import track
from labeling.text.hashing import count_columns
from labeling.text.vectors import unit_length

T = TypeVar("T")
U = TypeVar("U")

_FILES_VERSION = 2
"""Raise this with any change to the conversion."""
_VECTORS_VERSION = 1
"""Raise this too if the change moves the vectors."""

_TOKENS_A_BATCH = 1024
_TEXTS_A_ROUND = 8192
_TEXTS_TO_TOKENISE = 256


class Int8Encoder:
    """Batches hold texts of one length, so nothing is padded, and each runs on one thread."""

    def __init__(self, name: str, source: str) -> None:
        self.name = name
        folder = cache_path(source).with_suffix(f".int8-{_FILES_VERSION}")
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # our threads do that
        try:
            self._open(folder)
        except Exception:  # tokenizers and onnxruntime raise nothing narrower
            # It is not converted yet, or the files are damaged.
            from labeling.encoder.convert import convert

            convert(source, folder)
            self._open(folder)

    def _open(self, folder: Path) -> None:
        facts = _checked_facts(folder)
        self.identity = f"int8-{_VECTORS_VERSION}-{facts['digest']}"
        self._max_tokens = facts["max_tokens"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # Mapped, so that only the rows of tokens that occur take memory.
        self._words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))
        widen = overflows(str(folder / "probe.onnx"))
        self._session = open_session(str(folder / "model.onnx"), widen)
        self._layers = [output.name for output in self._session.get_outputs()]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        last = partial(self._encode, self._layers[-1:])
        return unit_length(encode_distinct(texts, self._max_tokens, last)[:, 0], in_place=True)

    def encode_layers(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, layers, dimensions), not normalised. Inner layers keep tense and mood."""
        return encode_distinct(texts, self._max_tokens, partial(self._encode, self._layers))

    def word_vectors(self, texts: Sequence[str]) -> np.ndarray:
        """The mean of each text's words before any layer, of length one. It costs little."""
        return unit_length(encode_distinct(texts, self._max_tokens, self._sum_of_words))

    def knows(self, word: str) -> bool:
        """Whether the word is in its vocabulary whole."""
        return self._tokenizer.token_to_id(word) is not None

    def _encode(self, layers: list[str], texts: list[str]) -> np.ndarray:
        vectors = np.empty((len(texts), len(layers), self._words.shape[1]), dtype=np.float32)
        starts = range(0, len(texts), _TEXTS_A_ROUND)
        for start in track(starts, "Encoding") if len(starts) > 1 else starts:
            end = start + _TEXTS_A_ROUND
            self._encode_into(vectors[start:end], layers, texts[start:end])
        return vectors

    def _encode_into(self, vectors: np.ndarray, layers: list[str], texts: list[str]) -> None:
        tokenised = _on_threads(self._tokenise, list(batched(texts, _TEXTS_TO_TOKENISE)))
        ids = list(chain.from_iterable(tokenised))

        def run(rows: list[int]) -> None:
            tokens = np.array([ids[row] for row in rows]).T
            vectors[rows] = np.stack(self._session.run(layers, {"words": self._words[tokens]}), 1)

        _on_threads(run, list(_equal_length_batches(ids)))

    def _sum_of_words(self, texts: list[str]) -> np.ndarray:
        ids = [tokens[1:-1] for tokens in self._tokenise(texts)]  # less the start and end marks
        used, columns = np.unique(np.fromiter(chain(*ids), np.int64), return_inverse=True)
        counts = count_columns(columns, map(len, ids), len(used))
        return counts @ self._words[used].astype(np.float32)

    def _tokenise(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]


def _checked_facts(folder: Path) -> dict[str, Any]:
    """A changed byte among the weights would load, and give wrong vectors."""
    facts = json.loads((folder / "facts.json").read_bytes())
    # A conversion by the first release has none, and its model may be out of reach by now.
    for name, expected in facts.pop("crc32", {}).items():
        is_file = name != "facts"
        found = checksum(folder / name) if is_file else zlib.crc32(json.dumps(facts).encode())
        if found != expected:
            raise InputError(f"{folder}: {name} has changed since it was written")
    return facts


def _equal_length_batches(ids: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    rows_by_length = defaultdict(list)
    for row, tokens in enumerate(ids):
        rows_by_length[len(tokens)].append(row)
    for length, rows in rows_by_length.items():
        yield from batched(rows, max(1, _TOKENS_A_BATCH // length))


def _on_threads(work: Callable[[T], U], items: list[T]) -> list[U]:
    threads = min(usable_cores(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
