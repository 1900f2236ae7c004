"""One SQLite file, shared by threads and processes."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from labeling.batches import batched
from labeling.errors import InputError
from storage.db import migrations

if TYPE_CHECKING:
    import sqlite_utils

_APPLICATION_ID = int.from_bytes(b"auLF")
_BUSY_SECONDS = 30
_SECONDS_BETWEEN_TRIES = 0.003
_ROWS_A_STATEMENT = 500
_BULK_CACHE_KB = 128_000

Parameters = Sequence[Any] | Mapping[str, Any]

# By SQLite's primary result code. Any other error is a fault of ours.
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "another program has held it for too long; close that and try again",
    sqlite3.SQLITE_FULL: "make room on its disk",
    sqlite3.SQLITE_IOERR: "its disk may be full",
    sqlite3.SQLITE_CANTOPEN: "check who owns it and its folder, and that the disk has room",
    sqlite3.SQLITE_READONLY: "check who owns it and its folder",
    sqlite3.SQLITE_CORRUPT: "restore it from a backup",
}


class DatabaseUnavailable(OSError):
    """The disk is full, the file is locked, or the like."""


class Database:
    def __init__(self, path: Path) -> None:
        """Open the file, creating it or bringing its format up to date."""
        self.path = path
        self.last_failure: str | None = None
        """Why this process could not use the file, until it has written to it again."""
        self._local = threading.local()
        # SQLite's own waiting sleeps and retries; between threads a lock is quicker and fair.
        self._writer = threading.Lock()
        if not path.exists():
            path.touch(mode=0o600)
        try:
            self._migrate()
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: cannot be opened as autolf's database ({error})") from None

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            # Erased text must not linger in free pages.
            connection.execute("PRAGMA secure_delete = ON")
            # An ack promises that the message outlives a power cut.
            connection.execute("PRAGMA synchronous = FULL")
            self._local.connection = connection
        return self._local.connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction, it is part of that one."""
        try:
            connection = self._connection
            if connection.in_transaction:
                yield
                return
            changes = connection.total_changes
            with self._writer, connection:
                # A deferred BEGIN fails at once if another writer gets in after our first read.
                self._in_turn("BEGIN IMMEDIATE")
                yield
            if connection.total_changes > changes:
                self.last_failure = None
        except sqlite3.DatabaseError as error:
            self._explain(error)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            self._explain(error)

    def row(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, parameters)), None)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        return next(iter(self.column(sql, parameters)), None)

    def write(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns how many rows changed."""
        with self.transaction():
            return self._connection.execute(sql, parameters).rowcount

    def write_many(self, sql: str, parameters: Iterable[Parameters]) -> None:
        with self.transaction():
            self._connection.executemany(sql, parameters)

    def write_values(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """The rows stand where `sql` has `{values}`. Many to a statement take half the time."""
        with self.transaction():
            for some in batched(rows, _ROWS_A_STATEMENT):
                row = f"({', '.join('?' * len(some[0]))})"
                values = "VALUES " + ", ".join([row] * len(some))
                self._connection.execute(sql.format(values=values), list(chain(*some)))

    @contextmanager
    def writing_much(self) -> Iterator[None]:
        """Keeps the indexes, whose keys come in no order, in memory."""
        pragmas = {"cache_size": -_BULK_CACHE_KB, "temp_store": "MEMORY"}
        before = {name: self.value(f"PRAGMA {name}") for name in pragmas}
        self._set(pragmas)
        try:
            yield
        finally:
            self._set(before)

    def _set(self, pragmas: Mapping[str, object]) -> None:
        for name, value in pragmas.items():
            self.rows(f"PRAGMA {name} = {value}")

    def insert(self, table: str, **values: Any) -> int:
        """Returns the new row's id."""
        names, marks = ", ".join(values), ", ".join("?" * len(values))
        with self.transaction():
            sql = f"INSERT INTO {table} ({names}) VALUES ({marks}) RETURNING rowid"
            return self.value(sql, list(values.values()))

    @contextmanager
    def utils(self) -> Iterator["sqlite_utils.Database"]:
        """This thread's connection as sqlite-utils wraps it, for schema changes and exports.

        It is imported only here, because it loads pandas wherever that is installed.
        """
        import sqlite_utils

        try:
            yield sqlite_utils.Database(
                self._connection, recursive_triggers=False, execute_plugins=False
            )
        except sqlite3.DatabaseError as error:
            self._explain(error)

    def close(self) -> None:
        """Close this thread's connection."""
        self._connection.close()
        del self._local.connection

    def _explain(self, error: sqlite3.DatabaseError) -> NoReturn:
        if remedy := _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            self.last_failure = f"{self.path}: {error}; {remedy}"
            raise DatabaseUnavailable(self.last_failure) from None
        raise error

    def _version(self) -> int:
        # One statement, or another process could finish making the file between the reads.
        [(version, owner, tables)] = self.rows(
            """SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
            FROM pragma_user_version, pragma_application_id"""
        )
        if owner != _APPLICATION_ID and tables:
            raise InputError(f"{self.path}: belongs to another program")
        if version > len(migrations.FORMATS):
            raise InputError(
                f"{self.path}: written by a newer autolf (format {version}, and this one knows "
                f"{len(migrations.FORMATS)}); upgrade autolf"
            )
        return version

    def _migrate(self) -> None:
        is_current = self._version() == len(migrations.FORMATS)
        # A copy made by another program may have lost the mode.
        self._in_turn("PRAGMA journal_mode = WAL")
        if is_current:
            return
        # SQLite changes a table by building it anew, and dropping the old one would cascade.
        self.rows("PRAGMA foreign_keys = OFF")
        with self.transaction():
            for step in migrations.steps_after(self._version()):
                self._apply(step)
            self.write(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.write(f"PRAGMA user_version = {len(migrations.FORMATS)}")
        self.rows("PRAGMA foreign_keys = ON")

    def _in_turn(self, sql: str) -> None:
        """Try until no other process is writing.

        SQLite's own waiting looks ten times a second, and so misses the gaps between an import's
        batches. When two processes switch to the write-ahead log at once, it does not wait at all.
        """
        connection, deadline = self._connection, time.monotonic() + _BUSY_SECONDS
        connection.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    connection.execute(sql).fetchall()
                    return
                except sqlite3.OperationalError as error:
                    is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                    if not is_busy or time.monotonic() > deadline:
                        self._explain(error)
                    time.sleep(_SECONDS_BETWEEN_TRIES)
        finally:
            connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000:.0f}")

    def _apply(self, step: Path) -> None:
        try:
            with self.utils() as db:
                migrations.apply(db, step)
        except sqlite3.DatabaseError as error:
            cause = f"the upgrade {step.parent.name}/{step.stem} failed ({error})"
            raise InputError(f"{self.path}: {cause}, and nothing was changed") from None
