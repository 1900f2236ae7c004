"""The machinery, tried with a further migration that only these tests have."""

import multiprocessing

import pytest

from labeling.errors import InputError
from storage.db import Database, connection, messages
from storage.db.messages import Message

RELEASED = list(connection.MIGRATIONS)
# The way SQLite changes a column: a new table, with rows that others refer to.
REBUILD = """
CREATE TABLE better (name TEXT PRIMARY KEY, note TEXT DEFAULT 'a; b');
INSERT INTO better (name) SELECT name FROM parents;
DROP TABLE parents;
ALTER TABLE better RENAME TO parents;
CREATE TRIGGER noted AFTER INSERT ON parents BEGIN
    UPDATE parents SET note = 'new' WHERE name = NEW.name;
END;
INSERT INTO parents (name) VALUES ('once')"""


@pytest.fixture
def old(tmp_path):
    db = Database(tmp_path / "autolf.db")
    messages.log(db, Message("a", "file", "hello", 0))
    db.write("CREATE TABLE parents (name TEXT PRIMARY KEY)")
    db.write("CREATE TABLE children (parent TEXT REFERENCES parents ON DELETE CASCADE)")
    db.insert("parents", name="old")
    db.insert("children", parent="old")
    db.close()
    return db.path


@pytest.fixture
def release(tmp_path, monkeypatch):
    def release(*scripts):
        paths = [tmp_path / f"90{number}_next.sql" for number in range(len(scripts))]
        for path, script in zip(paths, scripts, strict=True):
            path.write_text(script)
        monkeypatch.setattr(connection, "MIGRATIONS", [*RELEASED, *paths])

    return release


def assert_rebuilt(db):
    assert db.value("PRAGMA user_version") == len(RELEASED) + 1
    assert dict(db.rows("SELECT name, note FROM parents")) == {"old": "a; b", "once": "new"}
    assert db.column("SELECT parent FROM children") == ["old"]
    assert messages.count(db) == 1


def test_migrations_are_numbered_without_a_gap():
    assert [int(path.name[:3]) for path in RELEASED] == list(range(1, len(RELEASED) + 1))


def test_an_upgrade_keeps_the_data_runs_once_and_locks_out_the_old_version(old, release):
    release(REBUILD)
    upgraded = Database(old)
    assert upgraded.value("PRAGMA foreign_keys") == 1
    assert_rebuilt(upgraded)
    assert_rebuilt(Database(old))
    release()
    with pytest.raises(InputError, match="newer autolf"):
        Database(old)


@pytest.mark.parametrize("mistake", ["DELETE FROM messages;\nSELEKT 1;", "DELETE FROM parents;"])
def test_a_failed_upgrade_changes_nothing(old, release, mistake):
    release(REBUILD, mistake)
    with pytest.raises(InputError, match=r"901_next failed .* nothing was changed"):
        Database(old)
    release()
    db = Database(old)
    assert [tuple(row) for row in db.rows("SELECT * FROM parents")] == [("old",)]
    assert messages.count(db) == 1


def open_together(paths, migrations, barrier):
    connection.MIGRATIONS = migrations
    for path in paths:
        barrier.wait(60)
        Database(path).close()


def at_once(paths):
    context = multiprocessing.get_context("spawn")
    arguments = [paths, connection.MIGRATIONS, context.Barrier(2)]
    processes = [context.Process(target=open_together, args=arguments) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]


def test_two_processes_upgrade_once(old, release):
    release(REBUILD)
    copies = [old.with_name(f"{number}.db") for number in range(10)]
    for copy in copies:
        copy.write_bytes(old.read_bytes())
    at_once(copies)
    for copy in copies:
        assert_rebuilt(Database(copy))


def test_two_processes_create_one_database(tmp_path):
    paths = [tmp_path / f"{number}.db" for number in range(10)]
    at_once(paths)
    assert {Database(path).value("PRAGMA journal_mode") for path in paths} == {"wal"}
