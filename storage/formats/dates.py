"""Dates as people write them. 03/04/2026 can mean two days, and is never guessed."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

_DAYS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y",), ("%m %d %Y",)
_CLOCKS = tuple(
    clock + offset
    for offset in ("", "%z", " %z")
    for clock in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p")
)
# `fromisoformat` takes a bare +02:00 for the clock, and the 30 of 09.30 for part of a second.
_MISREAD = re.compile(r"\d{4}-\d\d-\d\d(?:[+-]|.\d\d[.,])")
_PARTS = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* )?(.*?)(?: (?:at )?(\d\d?:.*?))?(?: (?:utc|gmt))?",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"\d\d?\.\d\d?\.\d{4}\b")
_SEPARATORS = str.maketrans("/.-", "   ")
_LEAST_MILLISECONDS = 1e11
"""As seconds it would be the year 5138."""


def seconds_of(written: str) -> float | None:
    """Since 1970, where it can mean one time only. Dots put the day first."""
    day_first, month_first = readings_of(written)
    return day_first if day_first == month_first or is_dotted(written) else None


def is_dotted(written: str) -> bool:
    return bool(_DOTTED.match(written))


def readings_of(written: str) -> tuple[float | None, float | None]:
    """The seconds since 1970 if the day stands before the month, and if it stands after it.

    A number counts seconds or milliseconds. A date that names no offset is in UTC.
    """
    with suppress(ValueError):
        if math.isfinite(number := float(written)):
            seconds = number / 1000 if number >= _LEAST_MILLISECONDS else number
            return seconds, seconds
    with suppress(ValueError):
        if not _MISREAD.match(written):
            date = datetime.fromisoformat(written)
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
            return seconds, seconds
    parts = _PARTS.fullmatch(" ".join(written.replace(",", " ").split()))
    if not parts or not (clock := _read(parts[2] or "0:00", _CLOCKS)):
        return None, None
    day = parts[1].translate(_SEPARATORS)
    return (
        _combine(_read(day, _DAYS + _DAY_FIRST), clock),
        _combine(_read(day, _DAYS + _MONTH_FIRST), clock),
    )


def _combine(day: datetime | None, clock: datetime) -> float | None:
    return datetime.combine(day, clock.time(), clock.tzinfo or UTC).timestamp() if day else None


@lru_cache(4096)
def _read(written: str, forms: tuple[str, ...]) -> datetime | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(written, form)
    return None
