"""Building the lexicon: which lists hold a word, and a short vector of its meaning."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors import safe_open
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeClassifier

from benchmarks.masking_tagger import sources
from labeling.encoder import DEFAULT_ENCODER, INT8, MULTILINGUAL_ENCODER
from labeling.encoder.hub import model_file
from labeling.masking.words import MEANING_SCALE, MEANING_SIZE, WORD, Listed, folded, hashed

_WORDS_OF_OTHER_LANGUAGES = 60_000


def build(dictionary: Path) -> dict[str, np.ndarray]:
    listed = _listed(dictionary.read_text().split())
    meanings: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(MEANING_SIZE))
    english, other = _vocabulary(DEFAULT_ENCODER), _vocabulary(MULTILINGUAL_ENCODER)
    for word, (small, capital) in other[2].items():
        listed[word] |= Listed.OTHER_WORD * (small > capital and len(word) > 1)
    for columns, (words, vectors, _) in ((slice(0, 12), english), (slice(12, 22), other)):
        reduced = _reduced(vectors, [listed[word] for word in words], columns.stop - columns.start)
        for word, vector in zip(words, reduced, strict=True):
            meanings[word][columns] = vector
    for word in other[0]:
        meanings[word][22:] = other[2][word]
    scaled = {w: np.clip(np.round(v * MEANING_SCALE), -127, 127) for w, v in meanings.items()}
    return {
        **_table("listed_words", "listed", {w: [f] for w, f in listed.items() if f}, np.uint8),
        **_table("meaning_words", "meanings", scaled, np.int8),
    }


def _listed(dictionary: list[str]) -> dict[str, int]:
    def every(lists: sources.ByLocale) -> Iterable[str]:
        return chain.from_iterable(lists.values())

    lists = {
        Listed.GIVEN_NAME: every(sources.given_names()),
        Listed.COMMON_GIVEN_NAME: sources.common_given_names(),
        Listed.SURNAME: every(sources.surnames()),
        Listed.PLACE: every(sources.places()),
        Listed.PRODUCT: sources.written()["products"],
        Listed.ENGLISH_WORD: (word for word in dictionary if word.islower()),
        Listed.ENGLISH_PROPER_NOUN: (word for word in dictionary if not word.islower()),
        Listed.OTHER_WORD: chain(
            (word for word in every(sources.other_words()) if word.islower()),
            sources.vocabulary_words(),
        ),
    }
    listed: dict[str, int] = defaultdict(int)
    for flag, entries in lists.items():
        for entry in entries:
            words = WORD.findall(entry)
            # The first sign of a Chinese, Japanese or Korean name says much.
            is_signs = flag in (Listed.GIVEN_NAME, Listed.SURNAME) and entry >= "\u3040"
            if len(words) == 1 or (is_signs and words):
                listed[folded(words[0])] |= int(flag)
    return listed


def _vocabulary(encoder: str) -> tuple[list[str], np.ndarray, dict[str, list[float]]]:
    """Its whole words, their vectors, and how common each is without and with a capital."""
    source = encoder.removeprefix(INT8)
    pieces = json.loads(model_file(source, "tokenizer.json").read_bytes())["model"]["vocab"]
    rows, commonness = {}, defaultdict(lambda: [0.0, 0.0])
    if isinstance(pieces, dict):
        rows = {folded(piece): row for piece, row in pieces.items() if piece.isalpha()}
    else:
        for row, (piece, score) in sorted(enumerate(pieces), key=lambda pair: -pair[1][1]):
            word = piece.removeprefix("▁")
            is_whole = word != piece or word >= "\u3040"
            if is_whole and word.isalpha() and WORD.fullmatch(word):
                if len(rows) < _WORDS_OF_OTHER_LANGUAGES or word.istitle():
                    rows.setdefault(folded(word), row)
                known = commonness[folded(word)]
                known[word[0].isupper()] = max(known[word[0].isupper()], (score + 16) / 4)
    with safe_open(model_file(source, "model.safetensors"), "numpy") as weights:
        vectors = weights.get_tensor("embeddings.word_embeddings.weight")[list(rows.values())]
    return list(rows), vectors / np.linalg.norm(vectors, axis=1, keepdims=True), commonness


def _reduced(vectors: np.ndarray, listed: list[int], size: int) -> np.ndarray:
    """How like a given name, a surname, a place and a product each is, then the main components."""
    flags = np.array(listed)
    is_word = flags & (Listed.ENGLISH_WORD | Listed.OTHER_WORD) > 0
    columns = []
    for kind in (Listed.GIVEN_NAME, Listed.SURNAME, Listed.PLACE, Listed.PRODUCT):
        is_kind = flags & kind > 0
        clear = (flags > 0) & ~(is_kind & is_word)
        probe = RidgeClassifier(alpha=3, class_weight="balanced")
        columns.append(probe.fit(vectors[clear], is_kind[clear]).decision_function(vectors) + 1)
    components = PCA(size - len(columns), whiten=True, random_state=0).fit_transform(vectors)
    return np.column_stack([*columns, components / 2])


def _table(keys: str, values: str, rows: dict, dtype: type) -> dict[str, np.ndarray]:
    by_hash = dict(sorted({hashed(word): row for word, row in rows.items()}.items()))
    return {
        keys: np.array(list(by_hash), dtype=np.uint32),
        values: np.array(list(by_hash.values()), dtype=dtype),
    }
