"""Past a limit the refusal comes under a cap on memory, in a process of its own."""

import gzip
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from labeling.errors import InputError
from storage.formats import rows, slack_export
from storage.formats.limits import MB
from storage.rasa.datasets import read_examples, read_pool
from tests.support import ROOT

CAPPED = """
import resource, sys
from pathlib import Path
from labeling.errors import InputError
from storage.rasa.datasets import read_examples, read_pool

resource.setrlimit(resource.RLIMIT_DATA, (400_000_000, 400_000_000))
path = Path(sys.argv[1])
try:
    print(read_examples(path) if "examples" in path.name else sum(1 for _ in read_pool(path)))
except InputError as error:
    print(error)
"""


def read_capped(path):
    command = [sys.executable, "-c", CAPPED, path]
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout


def repeated(path, start, chunk, times):
    """Gzip members may follow each other, so a huge file takes no time to make."""
    path.write_bytes(gzip.compress(start) + gzip.compress(chunk) * times)
    return path


@pytest.mark.parametrize(
    ("name", "start", "chunk", "message"),
    [
        ("pool.txt.gz", b"", b"a" * MB, "line 1: longer than the limit of 8,000,000"),
        ("pool.txt.gz", b"ok\n", b"a" * MB + b"\n", "line 2: 'text' has 1,000,000 characters"),
        ("pool.csv.gz", b'text\n"', b"a" * MB + b"\n", "line 2: a cell is longer than the limit"),
        ("pool.json.gz", b"[\n", b"0," * MB + b"\n", "larger than the limit of 50 MB"),
        ("pool.jsonl.gz", b'{"a":', b"[" * MB + b"\n", "line 1: JSON nested past the limit"),
        ("examples.jsonl.gz", b"{}", b" " * MB + b"\n", "larger than the limit of 200 MB"),
    ],
    ids=["line", "text", "cell", "json", "nesting", "file"],
)
def test_a_gigabyte_is_refused_at_the_limit(tmp_path, name, start, chunk, message):
    assert message in read_capped(repeated(tmp_path / name, start, chunk, 1000))


def test_a_pool_larger_than_memory_streams(tmp_path):
    path = repeated(tmp_path / "pool.txt.gz", b"", (b"a" * 9_999 + b"\n") * 100, 450)
    assert read_capped(path) == "45000\n"


@pytest.mark.parametrize("name", ["export.zip", "pool.xlsx"])
def test_a_zip_that_grows_too_much_is_not_unpacked(tmp_path, name):
    with ZipFile(tmp_path / name, "w", ZIP_DEFLATED) as archive:
        archive.writestr("channels.json", b" " * 20 * MB)
    assert "grows more than the limit of 200 times" in read_capped(tmp_path / name)


def test_a_huge_file_of_examples_is_refused_unread(tmp_path):
    with (tmp_path / "examples.csv").open("wb") as file:
        file.truncate(201 * MB)
    with pytest.raises(InputError, match="larger than the limit of 200 MB"):
        read_examples(tmp_path / "examples.csv")


def test_the_limit_on_rows_spares_a_pool(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROWS", 2)
    (path := tmp_path / "a.csv").write_text("text,intent\n" + "a,b\n" * 3)
    assert len(list(read_pool(path))) == 3
    with pytest.raises(InputError, match="line 4: more than the limit of 2 rows"):
        read_examples(path)


def test_a_huge_file_in_an_export_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(slack_export, "MAX_JSON_SIZE", MB)
    (tmp_path / "channels.json").write_bytes(b" " * MB + b"[]")
    with pytest.raises(InputError, match=r"'channels\.json': larger than the limit of 1 MB"):
        list(read_pool(tmp_path))
