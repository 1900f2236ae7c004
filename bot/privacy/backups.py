"""Erasing from the backups in the workspace, and leaving a record for those elsewhere."""

import hashlib
import logging
import shutil
import tarfile
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import jobs
from bot.workspace import DATABASE_NAME, Workspace
from labeling.atomic import replacing
from labeling.errors import InputError
from labeling.progress import track
from storage.db import Database, erasure_record, model_sources, models, sweeping
from storage.db.facts import Fact

logger = logging.getLogger(__name__)

_REST_PER_SECOND_OF_WORK = 100
_MADE = Fact[list[str]]("backups", [])
_CLEANED = Fact[tuple[int, float]]("backups_cleaned", (0, 0))
"""The count of erased rows at the last cleaning, and the earliest time for the next."""


def note_backup(workspace: Workspace, copy: Database, archive: Path) -> None:
    """So that later erasures find the archive, and its database finds them."""
    db, archive = workspace.db, archive.resolve()
    with db.transaction():
        _MADE.put(db, [*(path for path in _MADE.get(db) if Path(path).exists()), str(archive)])
    places = [_record_in(workspace, folder) for folder in (workspace.state, archive.parent)]
    erasure_record.TO_CATCH_UP_WITH.put(copy, list(map(str, places)))
    jobs.Forget().request(copy)


def elsewhere(workspace: Workspace) -> list[Path]:
    return [path for path in _made(workspace) if not path.is_relative_to(workspace.folder)]


def write_records(workspace: Workspace) -> None:
    if not _MADE.get(workspace.db):
        return
    for folder in {workspace.state, *(path.parent for path in elsewhere(workspace))}:
        # The service may have no right to write beside a backup.
        with suppress(OSError):
            erasure_record.write(workspace.db, _record_in(workspace, folder))


def clean(workspace: Workspace, *, at_any_cost: bool = False) -> list[Path]:
    """Unasked, it takes a hundredth of the time at most. Returns those that it failed on."""
    db, failed = workspace.db, []
    with workspace.lock("backup"):
        started, erased = time.time(), sweeping.count_of_erased_rows(db)
        erased_before, rest_until = _CLEANED.get(db)
        if not (at_any_cost or (erased > erased_before and started >= rest_until)):
            return []
        archives = _inside(workspace)
        for archive in track(archives, "Erasing from backups"):
            try:
                _clean(workspace, archive)
            except (InputError, OSError, EOFError, tarfile.TarError, zlib.error) as error:
                logger.warning("%s may still hold erased messages: %s", archive, error)
                failed.append(archive)
        rest = (time.time() - started) * _REST_PER_SECOND_OF_WORK * bool(archives)
        _CLEANED.put(db, (erased_before if failed else erased, started + rest))
    return failed


def _made(workspace: Workspace) -> list[Path]:
    return [path for path in map(Path, _MADE.get(workspace.db)) if path.is_file()]


def _inside(workspace: Workspace) -> list[Path]:
    """The first release noted none, so they are also found by their name."""
    found = {*_made(workspace), *workspace.folder.rglob(f"{DATABASE_NAME}.*.tar.gz")}
    return sorted(path for path in found if path.resolve().is_relative_to(workspace.folder))


def _record_in(workspace: Workspace, folder: Path) -> Path:
    # Several workspaces may keep their backups in one folder.
    name = hashlib.blake2b(bytes(workspace.folder), digest_size=4).hexdigest()
    return folder / f"{DATABASE_NAME}.erased-{name}.json"


def _clean(workspace: Workspace, archive: Path) -> None:
    logged_before = time.time() - workspace.config.privacy.keep_days * 86_400
    scratch = workspace.state / "backup"
    shutil.rmtree(scratch, ignore_errors=True)  # left by a kill
    scratch.mkdir()
    with TemporaryDirectory(dir=scratch) as folder, tarfile.open(archive) as old:
        first = old.next()
        if first is None or first.name != DATABASE_NAME:
            raise InputError("it is not as autolf wrote it")
        old.extract(first, folder, filter="data")
        with closing(Database(Path(folder, DATABASE_NAME))) as copy:
            if not erasure_record.erase_from_copy(copy, workspace.db, logged_before):
                return
            sweeping.wipe(copy, at_any_cost=True)
            # An embedded model learnt from the whole log, and is fitted again when it is missed.
            unclean = {*model_sources.models(copy), *models.with_erased_examples(copy)}
            left_out = {DATABASE_NAME, *(m.path for m in models.history(copy) if m.id in unclean)}
        with (
            replacing(archive) as file,
            tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as new,
        ):
            new.add(copy.path, DATABASE_NAME)
            for member in old.getmembers():
                if member.name not in left_out:
                    new.addfile(member, old.extractfile(member) if member.isfile() else None)
