"""Files that appear whole or not at all, and telling whether they have stayed so."""

import os
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from labeling.errors import InputError


def check_writable(path: Path) -> None:
    """Refuse a file or folder that cannot be made, and leave no trace."""
    place = path.resolve()
    try:
        folder = place if place.is_dir() else next(filter(Path.exists, place.parents))
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file, readable by its owner alone, that replaces `path` if the block ends well."""
    path = path.resolve()  # write through a link rather than over it
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def checksum(path: Path) -> int:
    """The file's CRC-32, read in pieces."""
    value = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            value = zlib.crc32(piece, value)
    return value


def remove_abandoned(folder: Path) -> None:
    """Delete what `replacing` was writing when its process was killed."""
    with suppress(FileNotFoundError):  # a writer has finished meanwhile; the rest can wait
        for path in folder.rglob(".*.tmp"):
            if path.is_file() and path.stat().st_mtime < time.time() - 86_400:
                path.unlink()
