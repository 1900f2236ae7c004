"""When two texts are the same, and what their words are."""

import re
import unicodedata
from collections.abc import Sequence

MAX_TEXT_LENGTH = 40_000
"""Slack's own limit for a message."""

WORD = re.compile(r"\w+")
_LATIN_ACCENTS = re.compile(r"(?<=[a-zA-Z])[\u0300-\u036f]+")


def one_line(text: str) -> str:
    return " ".join(text.split())


def well_formed(text: str) -> str:
    """Half of a surrogate pair is valid JSON, but SQLite, RE2 and tokenizers refuse it."""
    return text.encode(errors="replace").decode()


def normalize(text: str) -> str:
    """The key under which repeats of a text count as one: case and spacing do not matter."""
    return one_line(unicodedata.normalize("NFKC", text).casefold())


def without_accents(text: str) -> str:
    """Those on Latin letters, which people often leave out."""
    return text if text.isascii() else _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text))


def words(text: str) -> list[str]:
    """Use this unless punctuation matters, as it does to patterns and to the models of chat."""
    return WORD.findall(normalize(text))


def some_of(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
