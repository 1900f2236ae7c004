"""When two texts are the same, and what their words are."""

import re
import unicodedata

MAX_TEXT_LENGTH = 40_000
"""Slack's own limit for a message."""

WORD = re.compile(r"\w+")


def one_line(text: str) -> str:
    return " ".join(text.split())


def well_formed(text: str) -> str:
    """Half of a surrogate pair is valid JSON, but SQLite, RE2 and tokenizers refuse it."""
    return text.encode(errors="replace").decode()


def normalize(text: str) -> str:
    """The key under which repeats of a text count as one: case and spacing do not matter."""
    return one_line(unicodedata.normalize("NFKC", text).casefold())


def words(text: str) -> list[str]:
    """Use this unless punctuation matters, as it does to patterns and to the models of chat."""
    return WORD.findall(normalize(text))
