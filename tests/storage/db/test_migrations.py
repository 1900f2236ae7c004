"""The machinery, tried with a further migration that only these tests have."""

import multiprocessing
import sqlite3
import subprocess
import sys

import pytest

from labeling.errors import InputError
from storage.db import Database, messages, migrations
from storage.db.messages import Message

RELEASED = list(migrations.FORMATS)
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
SEARCH = """
def upgrade(db):
    db["parents"].transform(not_null={"note"})
    db["parents"].enable_fts(["note"], create_triggers=True)
"""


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
    def release(**steps):
        """A further format, with a file for each step."""
        folder = tmp_path / "900"
        folder.mkdir(exist_ok=True)
        for name, script in steps.items():
            suffix = ".py" if "def upgrade" in script else ".sql"
            (folder / name).with_suffix(suffix).write_text(script)
        monkeypatch.setattr(migrations, "FORMATS", [*RELEASED, folder] if steps else RELEASED)

    return release


def assert_rebuilt(db):
    assert db.value("PRAGMA user_version") == len(RELEASED) + 1
    assert dict(db.rows("SELECT name, note FROM parents")) == {"old": "a; b", "once": "new"}
    assert db.column("SELECT parent FROM children") == ["old"]
    assert messages.count(db) == 1


def test_migrations_are_numbered_without_a_gap():
    assert [int(path.name[:3]) for path in RELEASED] == list(range(1, len(RELEASED) + 1))


def test_an_upgrade_keeps_the_data_runs_once_and_locks_out_the_old_version(old, release):
    release(parents=REBUILD)
    upgraded = Database(old)
    assert upgraded.value("PRAGMA foreign_keys") == 1
    assert_rebuilt(upgraded)
    assert_rebuilt(Database(old))
    release()
    with pytest.raises(InputError, match="newer autolf"):
        Database(old)


@pytest.mark.parametrize("mistake", ["DELETE FROM messages;\nSELEKT 1;", "DELETE FROM parents;"])
def test_a_failed_upgrade_changes_nothing(old, release, mistake):
    release(parents=REBUILD, search=SEARCH, wrong=mistake)
    with pytest.raises(InputError, match=r"900/wrong failed .* nothing was changed"):
        Database(old)
    release()
    db = Database(old)
    assert [tuple(row) for row in db.rows("SELECT * FROM parents")] == [("old",)]
    assert not db.rows("SELECT 1 FROM sqlite_schema WHERE name = 'parents_fts'")
    assert messages.count(db) == 1


def test_a_formats_steps_may_be_python_and_run_in_order_of_name(old, release):
    release(search=SEARCH, parents=REBUILD)
    db = Database(old)
    assert_rebuilt(db)
    assert db.column("SELECT note FROM parents_fts WHERE parents_fts MATCH 'b'") == ["a; b"]
    with pytest.raises(sqlite3.IntegrityError, match="NOT NULL"):
        db.insert("parents", name="blank", note=None)


def test_the_first_format_upgrades_with_its_decisions_and_open_reviews(tmp_path, monkeypatch):
    monkeypatch.setattr(migrations, "FORMATS", RELEASED[:1])
    db = Database(tmp_path / "autolf.db")
    text = db.insert("texts", key="k", text="hello", asked=1, last_logged_at=0)
    db.insert(
        "messages", origin="a", kind="file", text="hello", text_id=text, sent_at=0, logged_at=0
    )
    press = {"batch": 1, "kind": "query", "subject": "k", "read": 1, "maintainer": "U1", "at": 0}
    decision = db.insert("decisions", action="approve", text="hi", intent="greet", **press)
    db.insert("fates", decision_id=decision, held=1)
    batch = db.insert("screens", maintainer="U1", touched_at=0, remaining=0)
    db.insert("screen_items", screen_id=batch, text_id=1, item="{}")
    db.close()

    monkeypatch.undo()
    db = Database(db.path)
    assert dict(db.rows("SELECT text, date_key FROM messages")) == {"hello": None}
    assert dict(db.rows("SELECT intent, held FROM recorded_decisions")) == {"greet": 1}
    assert db.column("SELECT review_batch_id FROM review_items") == [batch]
    db.write("DELETE FROM review_batches")
    assert not db.rows("SELECT * FROM review_items")
    for view in db.column("SELECT name FROM sqlite_schema WHERE type = 'view'"):
        db.rows(f"SELECT * FROM {view}")
    assert not db.rows("SELECT name FROM sqlite_schema WHERE sql LIKE '%verdicts%'")


def test_serving_a_current_database_and_help_do_not_import_sqlite_utils(old):
    program = f"""
import importlib, pathlib, pkgutil, sys
import bot.cli, bot.service, storage.db
for module in pkgutil.walk_packages(storage.db.__path__, "storage.db."):
    importlib.import_module(module.name)
db = storage.db.Database(pathlib.Path({str(old)!r}))
assert storage.db.messages.count(db) == 1
assert "sqlite_utils" not in sys.modules
assert len(list(storage.db.messages.all_queries(db))) == 1
assert "sqlite_utils" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def open_together(paths, formats, barrier):
    migrations.FORMATS = formats
    for path in paths:
        barrier.wait(60)
        Database(path).close()


def at_once(paths):
    context = multiprocessing.get_context("spawn")
    arguments = [paths, migrations.FORMATS, context.Barrier(2)]
    processes = [context.Process(target=open_together, args=arguments) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0]


def test_two_processes_upgrade_once(old, release):
    release(parents=REBUILD)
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
