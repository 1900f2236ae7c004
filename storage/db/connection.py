"""One SQLite file, shared by threads and processes."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labeling.errors import InputError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))

_APPLICATION_ID = int.from_bytes(b"auLF")
_BUSY_SECONDS = 30

Parameters = Sequence[Any] | Mapping[str, Any]


class Database:
    def __init__(self, path: Path) -> None:
        """Open the file, creating it or bringing its format up to date."""
        self.path = path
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
        if self._connection.in_transaction:
            yield
            return
        with self._writer, self._connection:
            # A deferred BEGIN fails at once if another writer gets in after our first read.
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def rows(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        return self._connection.execute(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, parameters)), None)

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self._connection.execute(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        return next(iter(self.column(sql, parameters)), None)

    def write(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns how many rows changed."""
        with self.transaction():
            return self._connection.execute(sql, parameters).rowcount

    def write_many(self, sql: str, parameters: Iterable[Parameters]) -> None:
        with self.transaction():
            self._connection.executemany(sql, parameters)

    def insert(self, table: str, **values: Any) -> int:
        """Returns the new row's id."""
        names, marks = ", ".join(values), ", ".join("?" * len(values))
        with self.transaction():
            sql = f"INSERT INTO {table} ({names}) VALUES ({marks}) RETURNING rowid"
            return self.value(sql, list(values.values()))

    def close(self) -> None:
        """Close this thread's connection."""
        self._connection.close()
        del self._local.connection

    def _version(self) -> int:
        version = self.value("PRAGMA user_version")
        is_ours = self.value("PRAGMA application_id") == _APPLICATION_ID
        if not is_ours and self.value("SELECT count(*) FROM sqlite_schema"):
            raise InputError(f"{self.path}: belongs to another program")
        if version > len(MIGRATIONS):
            raise InputError(
                f"{self.path}: written by a newer autolf (format {version}, and this one knows "
                f"{len(MIGRATIONS)}); upgrade autolf"
            )
        return version

    def _migrate(self) -> None:
        if self._version() == len(MIGRATIONS):
            return
        self.rows("PRAGMA journal_mode = WAL")
        with self.transaction():
            for migration in MIGRATIONS[self._version() :]:
                for statement in _statements(migration.read_text(encoding="utf-8")):
                    self.write(statement)
            self.write(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.write(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit the transaction that keeps two processes from both migrating."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
