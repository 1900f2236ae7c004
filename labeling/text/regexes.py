"""Regular expressions from users, run by RE2, whose time is linear in the text."""

from functools import lru_cache
from typing import Any

import re2

from labeling.errors import InputError
from labeling.text import well_formed

_MAX_INSTRUCTIONS = 20_000


@lru_cache(maxsize=1024)
def compile_regex(source: str) -> Any:
    """Raises `InputError`. The expression matches in any letter case."""
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    options.never_capture = True
    try:
        compiled = re2.compile(well_formed(source), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise InputError(
            f"the regular expression {source!r} cannot be used: {cause}. "
            "Back-references and look-arounds are refused, because they can hang."
        ) from None
    if compiled.programsize > _MAX_INSTRUCTIONS:
        raise InputError(f"the regular expression {source!r} is too large to run quickly")
    if compiled.search("") and compiled.search("\0"):
        raise InputError(f"the regular expression {source!r} needs no text, so it matches any")
    return compiled


def occurs(source: str, text: str) -> bool:
    return compile_regex(source).search(well_formed(text)) is not None


def spans(source: str, text: str) -> list[tuple[int, int]]:
    return [match.span() for match in compile_regex(source).finditer(well_formed(text))]
