"""A text's words as the tagger sees them: their spelling, and what is known of each."""

import re
import unicodedata
import zlib
from collections.abc import Mapping
from enum import IntFlag, auto

import numpy as np

BUCKETS = 1 << 14
MEANING_SIZE = 24
MEANING_SCALE = 32
"""Meanings are stored as int8, multiplied by this."""

SIGNS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W{SIGNS}\u0e00-\u0e7f]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
WORD = re.compile(
    r"(?:https?://|www\.)[!-~]++|(?<![!-~])[!-~][!-?A-~]{0,64}+@[\w.-]++"
    rf"|{_LETTER}++|[\u0e00-\u0e7f]++|\n|\S"
)
"""Chinese, Japanese and Korean are read sign by sign."""


class Listed(IntFlag):
    """The word lists that hold a word."""

    GIVEN_NAME = auto()
    COMMON_GIVEN_NAME = auto()
    SURNAME = auto()
    PLACE = auto()
    PRODUCT = auto()
    ENGLISH_WORD = auto()
    ENGLISH_PROPER_NOUN = auto()
    OTHER_WORD = auto()


NAME_LISTS = Listed.GIVEN_NAME | Listed.COMMON_GIVEN_NAME | Listed.SURNAME
FACTS = len(Listed) + MEANING_SIZE


def folded(word: str) -> str:
    """Without case and accents, which people leave out in chat."""
    if word.isascii():
        return word.lower()
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))
    return unicodedata.normalize("NFC", plain)


def hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def spelling(word: str) -> list[int]:
    """The buckets of its runs of two to four letters."""
    marked = "<" + re.sub(r"\d", "0", folded(word[:24])) + ">"
    runs = [marked[at : at + n] for n in (3, 4) for at in range(len(marked) - n + 1)]
    return [hashed(run) % BUCKETS for run in (marked[:2], marked[-2:], f"={marked}", *runs)]


SHAPES = 8 * 2 * 2


def shape(word: str, is_joined: bool, text_has_case: bool) -> int:
    if word.isdigit():
        kind = 0
    elif not word[0].isalnum():
        kind = 1
    elif not word.isalpha() and re.search(r"[\d_@/]", word):
        kind = 2
    else:
        kinds = (word.islower(), word.istitle(), word.isupper(), word == word.lower(), True)
        kind = 3 + kinds.index(True)
    return kind * 4 + is_joined * 2 + text_has_case


def shapes(text: str, words: list[re.Match[str]]) -> list[int]:
    has_case = not (text[1:].islower() or text.isupper())
    return [
        shape(word[0], bool(text[word.start() - 1 : word.start()].strip()), has_case)
        for word in words
    ]


class Lexicon:
    """Holds hashes, and no word."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._listed = arrays["listed_words"], arrays["listed"]
        self._meanings = arrays["meaning_words"], arrays["meanings"]

    def facts(self, word: str) -> np.ndarray:
        key = np.uint32(hashed(folded(word)))
        listed = np.unpackbits(_look_up(*self._listed, key), bitorder="little")
        meaning = _look_up(*self._meanings, key) / MEANING_SCALE
        return np.concatenate([listed, meaning], dtype=np.float32)

    def listed(self, word: str) -> Listed:
        return Listed(int(_look_up(*self._listed, np.uint32(hashed(folded(word))))[0]))


def _look_up(keys: np.ndarray, rows: np.ndarray, key: np.uint32) -> np.ndarray:
    at = min(int(keys.searchsorted(key)), len(keys) - 1)
    return rows[at] * (keys[at] == key)
