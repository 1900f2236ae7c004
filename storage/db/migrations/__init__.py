"""Upgrading the database's schema from one format to the next.

A format's number is the file's `user_version`. A released format never changes. The unreleased one
is a folder, such as `002/`, with one file a subject, applied in order of name: add a file there and
pick no number. Files that others build on start with `0_`. A file is SQL, or Python with
`def upgrade(db: sqlite_utils.Database)`, for `transform`, `enable_fts` and the like.
"""

import runpy
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlite_utils

FORMATS = sorted(Path(__file__).parent.glob("[0-9][0-9][0-9]*"))


def steps_after(current_format: int) -> list[Path]:
    return [step for later in FORMATS[current_format:] for step in _steps_of(later)]


def apply(db: "sqlite_utils.Database", step: Path) -> None:
    """Within the caller's transaction, which sqlite-utils joins and never commits."""
    if step.suffix == ".py":
        runpy.run_path(str(step))["upgrade"](db)
    else:
        db.executescript(step.read_text(encoding="utf-8"))
    if db.execute("PRAGMA foreign_key_check").fetchall():
        raise sqlite3.IntegrityError("rows would refer to others that are gone")


def _steps_of(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return sorted(step for step in path.glob("[0-9a-z]*") if step.suffix in (".sql", ".py"))
