"""Reading a file of old messages: each one's text, sender and date."""

import hashlib
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from reprlib import repr as excerpt
from typing import NamedTuple

from storage.db.file_rows import BLANK, DATED, UNREAD, FileRow
from storage.db.values import key_of
from storage.formats.dates import is_dotted, readings_of
from storage.formats.row import Row
from storage.formats.rows import stream_rows
from storage.rasa.datasets import is_rasa_source, read_pool

_SENDER_COLUMNS = ("user_id", "sender_id", "user", "sender")
_TIME_COLUMNS = (
    *("sent_at", "timestamp", "created_at", "created_on", "created_date", "created"),
    *("datetime", "time", "created_time", "date"),
)
_CLOCK_COLUMN_OF = {"date": "time", "created_date": "created_time"}
_DAY_COLUMN_OF = {clock: day for day, clock in _CLOCK_COLUMN_OF.items()}
_YEAR_2000 = 946_684_800
"""A smaller number is more likely a duration, or a spreadsheet's count of days."""
_DAY = 24 * 3600
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")
_DIGIT, _CLOCK = re.compile(r"\d"), re.compile(r"\d\d?:")
_NOBODY = ("", "nan")
_MIDNIGHT = re.compile(r"[T ]00:00(:00)?$")


class Date(NamedTuple):
    """In seconds since 1970. Both are None where it cannot be read, and mostly they are equal."""

    day_first: float | None
    month_first: float | None
    written: str


class Entry(NamedTuple):
    """A row as it is held until the whole file has shown how it writes its dates."""

    place: str
    text: str
    user: str | None
    day_first: float | None = None
    month_first: float | None = None
    written: str = ""
    """Its date or, where it has none, the last one above it."""
    is_blank: bool = True

    @property
    def sent_at(self) -> float:
        """Good enough to tell whether the file begins with its newest."""
        return self.day_first or self.month_first or 0


@dataclass
class _Problem:
    rows: int = 0
    first: str = ""

    def note(self, row: Row, column: str, written: str) -> None:
        if not self.rows:
            self.first = f"Line {row.line} has {excerpt(written)} under {row.own_name(column)}"
        self.rows += 1

    def remark(self, cause: str) -> str:
        which = "That message counts" if self.rows == 1 else f"{self.rows:,} such messages count"
        return (
            f"{self.first}, {cause}. {which} as asked today. To change that, write the dates "
            "like 2026-10-31 or 2026-10-31 09:00, and import the file again."
        )


class MessageFile:
    """Take all of its `entries` before you make a `row` of any."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._now = time.time()
        self._columns: set[str] = set()
        self._has_other_columns = False
        self._unread, self._ambiguous = _Problem(), _Problem()
        self._orders: set[str] = set()
        """The orders of day and month that its dates can only be read in."""
        self._is_dotted = False

    def entries(self) -> Iterator[Entry]:
        so_far = hashlib.blake2b(digest_size=12)
        above = Date(None, None, "")
        for text, user, date in self._cells():
            so_far.update(text.encode() + b"\0")
            above = date or above
            yield Entry(f"file:{so_far.hexdigest()}", text, user, *above, date is None)

    def row(self, entry: Entry) -> FileRow:
        place, text, user, day_first, month_first, written, is_blank = entry
        if not written:
            return FileRow(place, text, self._now, user, ())
        seconds = day_first or month_first
        dates: list[tuple[str, float | str | None]]
        if is_blank or not seconds:
            seconds, dates = None, [(BLANK if is_blank else UNREAD, seconds or written)]
        elif not _is_ambiguous(day_first, month_first):
            dates = [(DATED, seconds)]
        elif self._order:
            seconds = getattr(entry, self._order)
            dates = [(DATED, seconds), (UNREAD, day_first)]
        else:
            seconds, dates = None, [(UNREAD, day_first), (DATED, day_first), (DATED, month_first)]
        text_key = key_of(text)
        keys = tuple(kind + _digest(date, text_key) for kind, date in dates)
        return FileRow(place, text, min(seconds or self._now, self._now), user, keys)

    def remarks(self) -> Iterator[str]:
        """A file is not refused for its dates, since its messages are worth having without them."""
        if self._unread.rows:
            cause = "which autolf cannot read as a day from 2000 until today, with its year in full"
            yield self._unread.remark(cause)
        if self._ambiguous.rows and not self._order:
            yield self._ambiguous.remark("and the file does not show which number is the month")
        if self._has_other_columns and self._columns.isdisjoint(_TIME_COLUMNS):
            yield (
                "The messages count as asked today. If a column holds their dates, "
                "name it 'date' and import the file again."
            )
        if self._has_other_columns and self._columns.isdisjoint(_SENDER_COLUMNS):
            yield (
                "If a column says who asked, name it 'user' and import the file again, "
                "so that `autolf purge` can erase one person's messages."
            )

    @property
    def _order(self) -> str | None:
        if not self._orders and self._is_dotted:
            return "day_first"
        return next(iter(self._orders)) if len(self._orders) == 1 else None

    def _cells(self) -> Iterator[tuple[str, str | None, Date | None]]:
        if is_rasa_source(self._path):
            yield from ((text, None, None) for text in read_pool(self._path))
            return
        header = None
        for row in stream_rows(self._path, ("text",), _SENDER_COLUMNS + _TIME_COLUMNS):
            if row.header is not header:  # JSON's objects may each have other names
                header = row.header
                senders = [name for name in _SENDER_COLUMNS if name in row]
                times = [name for name in _TIME_COLUMNS if name in row]
                self._columns.update(senders, times)
                self._has_other_columns |= len(row) > 1 + len(senders) + len(times)
            yield row.text(), _sender(row, senders), self._date(row, times) if times else None

    def _date(self, row: Row, columns: list[str]) -> Date | None:
        cells = list(_time_cells(row, columns))
        for column, written in cells:
            day_first, month_first = map(self._if_possible, readings_of(written))
            if _is_ambiguous(day_first, month_first):
                self._ambiguous.note(row, column, written)
                self._is_dotted |= is_dotted(written)
            elif day_first != month_first:
                self._orders.add("day_first" if day_first else "month_first")
            if day_first or month_first:
                return Date(day_first, month_first, written)
        if not cells:
            return None
        self._unread.note(row, *cells[0])
        return Date(None, None, cells[0][1])

    def _if_possible(self, seconds: float | None) -> float | None:
        """A local time that is taken for UTC may be up to a day ahead."""
        return seconds if seconds and _YEAR_2000 <= seconds <= self._now + _DAY else None


def _is_ambiguous(day_first: float | None, month_first: float | None) -> bool:
    return bool(day_first and month_first and day_first != month_first)


def _time_cells(row: Row, columns: list[str]) -> Iterator[tuple[str, str]]:
    """A cell with no digit, such as n/a, is as good as blank."""
    cells = {name: cell for name in columns if _DIGIT.search(cell := str(row[name]).strip())}
    for name, cell in cells.items():
        if _DAY_COLUMN_OF.get(name) in columns and _CLOCK.match(cell):
            continue
        if _CLOCK.match(clock := cells.get(_CLOCK_COLUMN_OF.get(name, ""), "")):
            yield name, f"{_MIDNIGHT.sub('', cell)} {clock}"
        yield name, cell


def _sender(row: Row, columns: list[str]) -> str | None:
    for name in columns:
        value = row[name]
        if isinstance(value, dict):  # as a ticket system's JSON has it
            value = value.get("id")
        if isinstance(value, str | int | float) and (sender := str(value).strip()) not in _NOBODY:
            # pandas writes a column of numbers so once it has a gap.
            number = _WHOLE_NUMBER.fullmatch(sender)
            return number[1] if number else sender
    return None


def _digest(date: float | str | None, text_key: str) -> str:
    """By the minute, since a spreadsheet drops the seconds when it saves a file."""
    minute = date // 60 if isinstance(date, float) else date
    return hashlib.blake2b(f"{minute} {text_key}".encode(), digest_size=12).hexdigest()
