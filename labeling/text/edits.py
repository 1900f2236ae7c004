"""Telling an edit that takes something out of a message from one that mends its spelling."""

from difflib import get_close_matches

from labeling.text import WORD

_LEAST_LIKENESS = 0.75


def words_taken_out(before: str, after: str) -> set[str]:
    """In lower case. Any of them may be a secret that no masker would recognise."""
    earlier, later = (set(WORD.findall(text.casefold())) for text in (before, after))
    added = [word for word in later - earlier if word.isalpha()]

    def is_mended(word: str) -> bool:
        alike = [other for other in added if abs(len(other) - len(word)) <= 1]
        return word.isalpha() and bool(get_close_matches(word, alike, 1, _LEAST_LIKENESS))

    return {word for word in earlier - later if not is_mended(word)}


def has_any(text: str, words: set[str]) -> bool:
    return not words.isdisjoint(WORD.findall(text.casefold()))
