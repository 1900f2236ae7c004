"""Searching every byte under a folder."""

import gzip


def traces_under(folder, *needles):
    """The names of the files that hold any of these texts or bytes, also inside an archive."""
    wanted = [needle if isinstance(needle, bytes) else needle.encode() for needle in needles]
    files = [path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts]
    # Closing a file drops this process's locks on it, which SQLite's index depends on.
    contents = ((path.name, _bytes_of(path)) for path in files if not path.name.endswith("-shm"))
    return {name for name, content in contents if any(needle in content for needle in wanted)}


def _bytes_of(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
