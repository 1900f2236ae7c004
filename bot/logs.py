"""Logging to standard error, with secrets kept out of what is logged, printed or stored."""

import logging
import os
import re
import sqlite3
import traceback

from labeling.errors import InputError

_LEVELS = ("debug", "info", "warning", "error")
_SECRET_NAMES = ("TOKEN", "SECRET", "PASSWORD")
# Replacing a shorter value wherever it occurs would garble ordinary words.
_SHORTEST_SECRET = 8
_QUOTING_NOBODY = (OSError, ImportError, NameError, ArithmeticError, sqlite3.IntegrityError)
_SLACK_TOKEN = re.compile(r"\b(?:xox[a-z]|xapp)-[\w-]+")


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if error is None:
            return redacted(super().format(record))
        plain = logging.makeLogRecord(vars(record) | {"exc_info": None, "exc_text": None})
        # Libraries put the error's words into their own line too.
        line = super().format(plain)
        if str(error) and not isinstance(error, _QUOTING_NOBODY):
            line = line.replace(str(error), type(error).__name__)
        return redacted(f"{line}\n{_traceback(error)}")


def _traceback(error: BaseException) -> str:
    """Without the error's own words, which may quote a message that is erased later."""
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    said = f": {error}" if isinstance(error, _QUOTING_NOBODY) else ""
    frames = "".join(traceback.format_tb(error.__traceback__))
    own = f"Traceback (most recent call last):\n{frames}{type(error).__name__}{said}"
    return f"{_traceback(earlier)}\n{own}" if earlier else own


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
