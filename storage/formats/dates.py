"""Dates as people write them. 03/04/2026 can mean two days, and is never guessed."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, time
from functools import lru_cache

_DAYS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
# `fromisoformat` takes a bare +02:00 for the clock, and the 30 of 09.30 for part of a second.
_MISREAD = re.compile(r"\d{4}-\d\d-\d\d(?:[+-]|.\d\d[.,])")
_PARTS = re.compile(
    r"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\ )? (?P<day>.*?)
    (?:\ (?:at\ )? (?P<hour>\d\d?) (?P<rest>:\d\d[\d:.]*) \ ?(?P<half>[ap]m)?)?
    (?:\ (?:utc|gmt))? (?(hour)\ ?(?P<offset>[+-][\d:]+)?)""",
    re.IGNORECASE | re.VERBOSE,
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
    if not parts or not (clock := _clock(parts)):
        return None, None
    day_first, month_first = (
        datetime.combine(day, clock, clock.tzinfo or UTC).timestamp() if day else None
        for day in (_day(parts["day"], "%d %m %Y"), _day(parts["day"], "%m %d %Y"))
    )
    return day_first, month_first


def _clock(parts: re.Match[str]) -> time | None:
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    with suppress(ValueError):
        return time.fromisoformat(f"{hour:02}{parts['rest'] or ''}{parts['offset'] or ''}")
    return None


@lru_cache(4096)
def _day(written: str, in_numbers: str) -> datetime | None:
    for form in (*_DAYS, in_numbers):
        with suppress(ValueError):
            return datetime.strptime(written.translate(_SEPARATORS), form)
    return None
