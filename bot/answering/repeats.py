"""Finding the examples that a question repeats, but for punctuation, politeness and asides."""

import re

from labeling.text.queries import plain_words
from storage.db import Database, examples
from storage.db.values import key_of

_ASIDE = re.compile(r"\([^()]*\)")
_FILLERS = frozenset(("a", "an", "the", "please", "pls", "hi", "hello", "hey", "thanks"))
_SIGNS = re.compile(r"[+#$€£%<>=]")


def keys_repeated_by(db: Database, text: str) -> set[str]:
    """The question may leave out what an example has in brackets. Its own brackets count."""
    gist = _gist(text)
    word = max(filter(str.isascii, gist), key=len, default="")
    if not word:
        return set()
    return {
        key_of(example)
        for example in examples.holding(db, word)
        if gist in (_gist(example), _gist(_ASIDE.sub(" ", example)))
    }


def _gist(text: str) -> list[str]:
    """Signs stay, since they tell C++ from C."""
    return [word for word in plain_words(text) if word not in _FILLERS] + _SIGNS.findall(text)
