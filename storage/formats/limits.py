"""How large an input may be. docs/files.md states these."""

from pathlib import Path
from zipfile import ZipFile

from labeling.errors import InputError

MB = 1_000_000

MAX_LINE_LENGTH = 8 * MB
"""Characters in a line or a cell. One line may hold a whole chat log."""
MAX_FILE_SIZE = 200 * MB
"""Unpacked size of a file whose rows are all held in memory. A streamed pool has no limit."""
MAX_ROWS = 1_000_000
"""Rows of a file whose rows are all held in memory."""
MAX_JSON_SIZE = 50 * MB
"""A JSON document, which is parsed in one piece."""
MAX_EXPORT_SIZE = 20_000 * MB
"""Unpacked size of a Slack export, which is read a day at a time."""
MAX_EXPANSION = 200
"""How many times a ZIP may grow. Real exports and workbooks grow 5 to 30 times."""


def check_size(where: Path | str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{where}: larger than the limit of {limit // MB:,} MB; split it")


def check_archive(path: Path, archive: ZipFile, limit: int) -> None:
    """Go by the declared sizes: `zipfile` never unpacks more than a member declares."""
    unpacked = sum(member.file_size for member in archive.infolist())
    check_size(f"{path}, unpacked", unpacked, limit)
    if unpacked > max(10 * MB, MAX_EXPANSION * path.stat().st_size):
        raise InputError(f"{path}: grows more than the limit of {MAX_EXPANSION} times unpacked")
