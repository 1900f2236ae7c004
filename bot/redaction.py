"""Keeping secrets out of what is logged, printed or stored."""

import os
import re

_SECRET_NAMES = ("TOKEN", "SECRET", "PASSWORD")
# Replacing a shorter value wherever it occurs would garble ordinary words.
_SHORTEST_SECRET = 8
_SLACK_TOKEN = re.compile(r"\b(?:xox[a-z]|xapp)-[\w-]+")


def redacted(text: str) -> str:
    """Other libraries' errors may quote a request, with its token."""
    for name, value in os.environ.items():
        if name.endswith(_SECRET_NAMES) and len(value.strip()) >= _SHORTEST_SECRET:
            text = text.replace(value.strip(), f"[{name}]")
    return _SLACK_TOKEN.sub("[token]", text)
