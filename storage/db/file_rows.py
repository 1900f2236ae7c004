"""Logging a file's rows, each once however many files hold it.

A row has no id. It is taken for a message from an earlier file when the two share a date key, or
share a place and their dates do not differ. Nor may their senders. No key is made from a sender,
since keys outlast an erasure.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import NamedTuple

from storage.db import Database, erasing, messages, predictions
from storage.db.messages import Message
from storage.db.values import as_list

DATED, UNREAD, BLANK = "d", "u", "b"
"""A date key's first letter: the row has a date, has one that cannot be read, or has none."""


class FileRow(NamedTuple):
    place: str
    """A digest of all texts up to it, which stays the same when the file grows at its end."""
    text: str
    sent_at: float
    user: str | None
    date_keys: tuple[str, ...]
    """Digests of its text and date: its own, and then those that another file may have given it."""


class _Earlier(NamedTuple):
    key: str
    id: int
    user: str | None
    date_key: str
    is_erased: bool


class _Sender(Enum):
    ANY, ERASED = range(2)


_Found = dict[tuple[str, str | _Sender | None], list[_Earlier]]
_Pair = tuple[FileRow, _Earlier]
_AT_PLACE = "origin BETWEEN value AND value || ';'"
_COLUMNS = "value, m.id, user, coalesce(date_key, ''), text_id IS NULL"


@dataclass
class Counts:
    read: int = 0
    new: int = 0
    completed: int = 0
    """Earlier messages that got a date or a sender."""
    of_forgotten: int = 0
    """Rows that were left out because their sender was purged."""
    erased: int = 0
    """Earlier messages that turned out to be of such a sender."""


class FileLog:
    """One import of one file. An earlier message stands for at most one of its rows."""

    def __init__(self, db: Database, threshold: float, left_out: Container[str]) -> None:
        self._db = db
        self._count_in_weeks = partial(
            predictions.count_again, db, threshold=threshold, left_out=left_out
        )
        self._last_id: int = db.value("SELECT coalesce(max(id), 0) FROM messages")
        self._is_taken = bytearray(self._last_id + 1)
        self.counts = Counts()

    def log(self, rows: Sequence[FileRow]) -> erasing.Erased:
        with self._db.transaction():
            # A file's dates may be missing or rough, so a row may be from before any purge.
            forgotten = erasing.purges_of(self._db, (row.user for row in rows))
            by_place = self._earlier(_AT_PLACE, {row.place for row in rows})
            by_date = self._earlier("date_key = value", {k for r in rows for k in r.date_keys})
            found = _by_key_and_sender(by_place + by_date)
            matches = self._match(rows, found, forgotten)
            at_place = Counter(earlier.key for earlier in by_place)
            new = (
                _message(row, at_place.get(row.place, 0))
                for number, row in enumerate(rows)
                if number not in matches and row.user not in forgotten
            )
            self.counts.read += len(rows)
            self.counts.new += messages.log_all(self._db, new)
            self.counts.of_forgotten += sum(row.user in forgotten for row in rows)
            pairs = [(rows[number], earlier) for number, earlier in matches.items()]
            kept = [(row, e) for row, e in pairs if row.user not in forgotten]
            self._complete(kept)
            doubles = self._doubles([(row, e) for row, e in kept if not e.is_erased], found)
            self._count_in_weeks(doubles, each_as=-1)
            purged = [(row, e) for row, e in pairs if row.user in forgotten]
            theirs = [e.id for _, e in purged if not e.is_erased] + self._doubles(purged, found)
            self.counts.erased += len(theirs)
            return erasing.erase_messages(self._db, theirs + doubles)

    def _earlier(self, condition: str, keys: set[str]) -> list[_Earlier]:
        # The plus keeps SQLite from going by the range of ids.
        sql = f"""SELECT {_COLUMNS} FROM json_each(?) CROSS JOIN messages m
            WHERE {condition} AND +m.id <= ?"""
        return list(map(_Earlier._make, self._db.rows(sql, [as_list(sorted(keys)), self._last_id])))

    def _match(
        self, rows: Sequence[FileRow], found: _Found, forgotten: Container[str | None]
    ) -> dict[int, _Earlier]:
        """By row number. Equal senders choose first, so that nobody takes another's message."""
        matches: dict[int, _Earlier] = {}
        if not found:
            return matches
        equal = [_Sender.ERASED if row.user in forgotten else row.user for row in rows]
        possible = [None if row.user else _Sender.ANY for row in rows]
        for senders in (equal, possible):
            for number, (row, sender) in enumerate(zip(rows, senders, strict=True)):
                if number in matches:
                    continue
                if earlier := next(self._free(row, sender, found), None):
                    matches[number] = earlier
                    self._is_taken[earlier.id] = True
        return matches

    def _free(
        self, row: FileRow, sender: str | _Sender | None, found: _Found
    ) -> Iterator[_Earlier]:
        for key in row.date_keys:
            alike = found.get((key, sender))
            while alike:
                if not self._is_taken[(earlier := alike.pop()).id]:
                    yield earlier
        yield from self._free_at_place(row, sender, found)

    def _free_at_place(
        self, row: FileRow, sender: str | _Sender | None, found: _Found
    ) -> Iterator[_Earlier]:
        # Had its date been the same, one with a key of such a kind would be found by that key.
        kinds = tuple(key[0] for key in row.date_keys if key[0] != BLANK)
        for earlier in found.get((row.place, sender), ()):
            if not self._is_taken[earlier.id] and not earlier.date_key.startswith(kinds):
                yield earlier

    def _doubles(self, pairs: Sequence[_Pair], found: _Found) -> list[int]:
        """Second copies, logged while a file's dates could not show that it overlaps another."""
        ids = []
        for row, match in pairs:
            if match.key.startswith(DATED):
                for double in self._free_at_place(row, _Sender.ANY, found):
                    if double.user in (row.user, None) and not double.is_erased:
                        self._is_taken[double.id] = True
                        ids.append(double.id)
        return ids

    def _complete(self, pairs: Sequence[_Pair]) -> None:
        """Give messages the sender and the date that their first file lacked."""
        senders = {e.id: row.user for row, e in pairs if row.user and not (e.user or e.is_erased)}
        better = {e.id: row for row, e in pairs if row.date_keys and e.date_key[:1] != DATED}
        dates = {id_: row.sent_at for id_, row in better.items() if row.date_keys[0][0] == DATED}
        self._set("user", senders)
        self._set("date_key", {id_: row.date_keys[0] for id_, row in better.items()})
        self._count_in_weeks(dates, each_as=-1)
        self._set("sent_at", dates)
        self._count_in_weeks(dates, each_as=1)
        self.counts.completed += len(senders.keys() | dates.keys())

    def _set(self, column: str, by_id: Mapping[int, object]) -> None:
        self._db.write_many(f"UPDATE messages SET {column} = ?2 WHERE id = ?1", by_id.items())


def _by_key_and_sender(earlier: Sequence[_Earlier]) -> _Found:
    found: _Found = defaultdict(list)
    for each in earlier:
        found[each.key, each.user].append(each)
        found[each.key, _Sender.ANY].append(each)
        if each.is_erased:
            found[each.key, _Sender.ERASED].append(each)
    return found


def _message(row: FileRow, others_at_its_place: int) -> Message:
    origin = f"{row.place}:{others_at_its_place}" if others_at_its_place else row.place
    date_key = row.date_keys[0] if row.date_keys else None
    return Message(origin, "file", row.text, row.sent_at, row.user, date_key=date_key)
