"""Logging to standard error, with secrets kept out of what is logged, printed or stored."""

import logging
import os
import re

from labeling.errors import InputError

_LEVELS = ("debug", "info", "warning", "error")
_SECRET_NAMES = ("TOKEN", "SECRET", "PASSWORD")
# Replacing a shorter value wherever it occurs would garble ordinary words.
_SHORTEST_SECRET = 8
_SLACK_TOKEN = re.compile(r"\b(?:xox[a-z]|xapp)-[\w-]+")


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record))


def start_logging() -> None:
    """AUTOLF_LOG sets autolf's level alone: the libraries' debug lines quote users' messages."""
    level = os.environ.get("AUTOLF_LOG") or "info"
    if level.lower() not in _LEVELS:
        raise InputError(f"AUTOLF_LOG is {level}; use one of {', '.join(_LEVELS)}")
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("bot").setLevel(level.upper())
    # It warns of every request that has to wait for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


def redacted(text: str) -> str:
    """Other libraries' errors may quote a request, with its token."""
    for name, value in os.environ.items():
        if name.endswith(_SECRET_NAMES) and len(value.strip()) >= _SHORTEST_SECRET:
            text = text.replace(value.strip(), f"[{name}]")
    return _SLACK_TOKEN.sub("[token]", text)
