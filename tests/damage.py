"""What can happen to a file."""

from pathlib import Path


def _flip(path, at=2 / 3):
    content = bytearray(path.read_bytes())
    content[int(len(content) * at)] ^= 1
    path.write_bytes(content)


def _zero_the_second_half(path):
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "flipped": _flip,
    "half written": _zero_the_second_half,
    "empty": lambda path: path.write_bytes(b""),
    "missing": Path.unlink,
}
