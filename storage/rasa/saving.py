"""Replacing a project's files: whole, with their permissions, and never over someone's edit."""

import errno
import fcntl
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from labeling.errors import InputError
from storage.rasa import layout
from storage.rasa.source import Source

_STAGED = ".autolf-{}.tmp"


class Rewrite(NamedTuple):
    old: Source
    """Empty for a file that is to be made."""
    new: Source

    def diff(self) -> str:
        old, new = (source.stored.splitlines(keepends=True) for source in self)
        return "".join(unified_diff(old, new, str(self.old.path), str(self.new.path), n=1))


_witness: ContextVar[Callable[[Rewrite], None] | None] = ContextVar("witness", default=None)


@contextmanager
def announcing(witness: Callable[[Rewrite], None]) -> Iterator[None]:
    """`witness` sees each rewrite before it is made, so that its record survives a kill."""
    token = _witness.set(witness)
    try:
        yield
    finally:
        _witness.reset(token)


@contextmanager
def editing(path: Path) -> Iterator[None]:
    """Keep other autolf processes out of the project, without a lock file in it."""
    folder = _staging_folder(path)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # NFS locks no folder. The comparison in `save` still holds there.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        for left_by_a_kill in folder.glob(_STAGED.format("*")):
            left_by_a_kill.unlink()
        yield
    finally:
        os.close(descriptor)


def save(path: Path, rewrites: Sequence[Rewrite]) -> None:
    """Write every file beside `data/`, and only then move them into place, in this order."""
    if witness := _witness.get():
        for rewrite in rewrites:
            witness(rewrite)
    with ExitStack() as stack:
        staged = [
            stack.enter_context(_staged(rewrite.new, _staging_folder(path), number))
            for number, rewrite in enumerate(rewrites)
        ]
        for old, _ in rewrites:
            if (old.path.read_bytes() if old.path.exists() else b"") != old.stored.encode():
                raise InputError(f"{old.path}: edited meanwhile, so nothing was written; try again")
        for file, (_, new) in zip(staged, rewrites, strict=True):
            _move(file, new)


def _move(file: Path, new: Source) -> None:
    target = new.path.resolve()
    try:
        file.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # The file is on another mount, and a move is one step only within one.
        with _staged(new, target.parent, 0) as beside:
            beside.replace(target)


@contextmanager
def _staged(new: Source, folder: Path, number: int) -> Iterator[Path]:
    target = new.path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"{new.path}: read-only, so nothing was written")
    file = (folder if os.access(folder, os.W_OK) else target.parent) / _STAGED.format(number)
    try:
        file.unlink(missing_ok=True)
        with file.open("xb") as stream:
            if target.exists():
                status = target.stat()
                with suppress(PermissionError):
                    os.fchown(stream.fileno(), -1, status.st_gid)
                    os.fchown(stream.fileno(), status.st_uid, -1)
                os.fchmod(stream.fileno(), stat.S_IMODE(status.st_mode))
            stream.write(new.stored.encode())
            stream.flush()
            os.fsync(stream.fileno())
        yield file
    except OSError as error:
        raise InputError(f"{new.path}: cannot be written: {error.strerror}") from None
    finally:
        file.unlink(missing_ok=True)


def _staging_folder(path: Path) -> Path:
    folder = (path if path.is_dir() else path.parent).absolute()
    return layout.project_of(path) or (folder.parent if folder.name == "data" else folder)
