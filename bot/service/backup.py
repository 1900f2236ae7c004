"""One archive from which a workspace can be unpacked again."""

import tarfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.config import CONFIG_NAME
from bot.privacy import backups
from bot.workspace import DATABASE_NAME, STATE_FOLDER, Workspace
from labeling.atomic import check_writable, replacing
from labeling.errors import InputError
from labeling.progress import track
from storage.db import maintenance, models, sweeping


def back_up(workspace: Workspace, destination: Path) -> None:
    if destination.exists():
        raise InputError(f"{destination}: is there already, and a backup overwrites nothing")
    check_writable(destination)
    erased = sweeping.count_of_erased_rows(workspace.db)
    with (
        replacing(destination) as file,
        # Beside the archive, since the workspace's disk may be the reason for the backup.
        TemporaryDirectory(dir=destination.resolve().parent, prefix=f"{DATABASE_NAME}.") as scratch,
        tarfile.open(fileobj=file, mode="w:gz", compresslevel=1, dereference=True) as archive,
    ):
        with closing(maintenance.snapshot(workspace.db, Path(scratch) / DATABASE_NAME)) as copy:
            if damage := maintenance.damage(copy):
                raise InputError(f"{workspace.db.path} is damaged ({damage}); nothing was written")
            backups.note_backup(workspace, copy, destination)
            kept = [workspace.folder / model.path for model in models.history(copy)]
        archive.add(copy.path, DATABASE_NAME)
        archive.add(workspace.state, STATE_FOLDER, recursive=False)
        for path in track(sorted({*kept, *_own_files(workspace)}), "Backing up"):
            if path.is_relative_to(workspace.folder) and ".." not in path.parts:
                with suppress(FileNotFoundError):  # an old model, deleted since
                    archive.add(path, path.relative_to(workspace.folder))
    if sweeping.count_of_erased_rows(workspace.db) != erased:  # that sweep found no archive yet
        backups.write_records(workspace)
        backups.clean(workspace, at_any_cost=True)


def _own_files(workspace: Workspace) -> Iterator[Path]:
    """The labeler is fitted again, and a Rasa project has a repository of its own."""
    yield workspace.folder / CONFIG_NAME
    yield from (path for path in workspace.named_files.values() if path.is_file())
    yield from (workspace.state / "rasa").glob("*.json")
