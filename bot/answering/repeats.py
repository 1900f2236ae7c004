"""Finding the examples that a question repeats, but for punctuation, politeness and asides."""

import re
from functools import lru_cache

from labeling.text import normalize, without_accents
from labeling.text.tokens import token_pattern
from storage.db import Database, examples
from storage.db.values import key_of

_ASIDE = re.compile(r"\([^()]*\)")
_FILLERS = frozenset(("a", "an", "the", "please", "pls", "hi", "hello", "hey", "thanks"))
_SIGNS = re.compile(r"[+#$€£%<>=]")


def keys_repeated_by(db: Database, text: str) -> set[str]:
    """The question may leave out what an example has in brackets. Its own brackets count."""
    gist = _gist(text)
    if not gist:
        return set()
    word = max(filter(str.isascii, gist), key=len, default="")
    return {key_of(example) for example in examples.may_hold(db, word) if gist in _gists(example)}


@lru_cache(maxsize=50_000)
def _gists(example: str) -> set[tuple[str, ...]]:
    """Cached, because outside English every example is compared with every question."""
    return set(map(_gist, {example, _ASIDE.sub(" ", example)}))


def _gist(text: str) -> tuple[str, ...]:
    """Signs stay, since they tell C++ from C, and so do the vowel signs of Hindi or Thai."""
    words = token_pattern().findall(normalize(without_accents(text)))
    return (*(word for word in words if word not in _FILLERS), *_SIGNS.findall(text))
