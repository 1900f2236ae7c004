"""Dates as people write them, where they can mean only one day. 03/04/2026 can mean two."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_BEFORE_THE_CLOCK = re.compile(r" (?=\d\d?:)")


def seconds_of(written: str) -> float | None:
    """Since 1970. A date that names no offset is in UTC."""
    with suppress(ValueError):
        date = datetime.fromisoformat(written)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    day, *rest = _BEFORE_THE_CLOCK.split(" ".join(written.replace(",", " ").split()), maxsplit=1)
    if (day_read := _read(day, _DAYS)) and (clock := _read("".join(rest) or "0:00", _CLOCKS)):
        return datetime.combine(day_read, clock.time(), UTC).timestamp()
    return None


@lru_cache(4096)
def _read(written: str, forms: tuple[str, ...]) -> datetime | None:
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(written, form)
    return None
