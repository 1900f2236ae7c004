"""Logging a file's rows, each once however many files hold it.

A row has no id. It is taken for a message from an earlier file when the two share a date key, or
share a place and their dates do not differ. Nor may their senders. No key is made from a sender,
since keys outlast an erasure.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from storage.db import Database, erasing, messages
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
_COLUMNS = "value, m.id, user, coalesce(date_key, ''), text_id IS NULL"


class FileLog:
    """One import of one file. An earlier message stands for at most one of its rows."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._last_id: int = db.value("SELECT coalesce(max(id), 0) FROM messages")
        self._is_taken = bytearray(self._last_id + 1)
        self.new = 0
        self.of_forgotten = 0
        """Rows that were left out because their sender was purged."""

    def log(self, rows: Sequence[FileRow]) -> dict[int, float]:
        """Returns the dates that these rows give to earlier messages that had none, by id."""
        with self._db.transaction():
            # A file's dates may be missing or rough, so a row may be from before any purge.
            forgotten = erasing.purged_at(self._db, (row.user for row in rows))
            by_place = self._earlier(
                "origin BETWEEN value AND value || ';'", {r.place for r in rows}
            )
            by_date = self._earlier("date_key = value", {k for r in rows for k in r.date_keys})
            matches = self._match(rows, _by_key_and_sender(by_place + by_date), forgotten)
            at_place = Counter(earlier.key for earlier in by_place)
            new = (
                _message(row, at_place.get(row.place, 0))
                for number, row in enumerate(rows)
                if number not in matches and row.user not in forgotten
            )
            self.new += messages.log_all(self._db, new)
            self.of_forgotten += sum(row.user in forgotten for row in rows)
            return self._fill_in([(rows[number], found) for number, found in matches.items()])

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
                if number not in matches and (
                    earlier := next(self._free(row, sender, found), None)
                ):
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
        # Had its date been the same, one with a key of such a kind would have been found above.
        kinds = tuple(key[0] for key in row.date_keys if key[0] != BLANK)
        for earlier in found.get((row.place, sender), ()):
            if not self._is_taken[earlier.id] and not earlier.date_key.startswith(kinds):
                yield earlier

    def _fill_in(self, pairs: Sequence[tuple[FileRow, _Earlier]]) -> dict[int, float]:
        """Give messages the sender and the date key that their first file lacked."""
        self._db.write_many(
            "UPDATE messages SET user = ? WHERE id = ?",
            ((row.user, e.id) for row, e in pairs if row.user and not (e.user or e.is_erased)),
        )
        better = [(row, e.id) for row, e in pairs if row.date_keys and e.date_key[:1] != DATED]
        self._db.write_many(
            "UPDATE messages SET date_key = ? WHERE id = ?",
            ((row.date_keys[0], id_) for row, id_ in better),
        )
        return {id_: row.sent_at for row, id_ in better if row.date_keys[0].startswith(DATED)}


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
