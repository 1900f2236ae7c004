import csv
import io
import json
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from labeling.errors import InputError
from storage.formats import parquet
from storage.formats.output import FORMATS, check_output, write_rows
from storage.formats.rows import read_rows
from storage.rasa.datasets import read_pool

AWKWARD = st.sampled_from([*"'\"=+-@,;|\t\r\n \\\0\x1f\ufeff\u2028＝", "_x000D_", "cmd()", "text"])
TEXTS = st.lists(st.one_of(AWKWARD, st.characters(codec="utf-8")), max_size=8).map("".join)
FORMULAS = ["=cmd()", "+1+1", "-2+3", "@SUM(A1)", "\t=cmd()", " =cmd()", "'=cmd()"]


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=25)
@given(texts=st.lists(TEXTS, max_size=20))
@example(texts=FORMULAS)
def test_what_is_written_imports_back_unchanged(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.mktemp("out") / f"rows{suffix}"
    write_rows(({"text": text, "n": 1} for text in texts), path, ["text", "n"])
    assert list(read_pool(path)) == texts


@given(texts=st.lists(TEXTS.filter(str.strip), max_size=20))
def test_a_lone_csv_column_imports_back_unchanged(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("out") / "rows.csv"
    write_rows(({"text": text} for text in texts), path, ["text"])
    assert list(read_pool(path)) == texts


def test_a_spreadsheet_sees_no_formula_but_still_sees_numbers(tmp_path):
    rows = [{"text": text, "score": -0.5} for text in FORMULAS]
    write_rows(rows, tmp_path / "a.csv", ["text", "score"])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file))[1:] == [["'" + text, "-0.5"] for text in FORMULAS]
    write_rows(rows, tmp_path / "a.xlsx", ["text", "score"])
    cells = load_workbook(tmp_path / "a.xlsx").active.iter_rows(min_row=2)
    assert {(text.data_type, score.value) for text, score in cells} == {("s", -0.5)}


@pytest.mark.parametrize("suffix", FORMATS)
def test_lists_flags_nulls_and_numpy_values_come_back(tmp_path, suffix):
    row = {"id": np.int64(3), "ok": np.True_, "votes": ("a", "b,c"), "unasked": 1}
    write_rows([row], path := tmp_path / f"a{suffix}", ["id", "ok", "votes", "absent"])
    (back,) = read_rows(path, ["id"])
    assert list(back) == ["id", "ok", "votes", "absent"]
    assert (back.text("id"), back.flag("ok"), back["absent"]) == ("3", True, None)
    assert back.sequence("votes") == ["a", "b,c"]


def test_a_parquet_column_may_begin_with_nothing_but_nulls(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_WRITE_BATCH", 2)
    rows = [{"cluster": None, "votes": []}] * 3 + [{"cluster": 4, "votes": ["a"]}]
    write_rows(rows, tmp_path / "a.parquet", ["cluster", "votes"])
    assert pq.read_table(tmp_path / "a.parquet").to_pylist() == rows


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_midway_leaves_the_old_file_and_nothing_else(tmp_path, suffix):
    def rows():
        yield {"text": "a"}
        raise InputError("a bad row")

    (path := tmp_path / f"a{suffix}").write_text("old")
    with pytest.raises(InputError, match="a bad row"):
        write_rows(rows(), path, ["text"])
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {path.name: "old"}


def test_an_unknown_suffix_and_an_input_are_refused_as_output(tmp_path):
    with pytest.raises(InputError, match=r"must end in one of \.jsonl"):
        check_output(tmp_path / "a.doc")
    (pool := tmp_path / "pool.csv").touch()
    (link := tmp_path / "link.csv").symlink_to(pool)
    with pytest.raises(InputError, match="is also an input"):
        check_output(link, None, pool)


def test_a_device_is_written_to_and_not_replaced():
    write_rows([{"text": "a"}], Path("/dev/null"), ["text"])
    assert Path("/dev/null").is_char_device()


def test_a_pipe_gets_one_line_a_row_that_steers_no_terminal(capsys):
    text = "é\u2028\x85\x9b\n\x1b"
    write_rows([{"text": text}], None, ["text"])
    (line,) = capsys.readouterr().out.splitlines()
    assert line.isprintable()
    assert json.loads(line) == {"text": text}


def test_a_terminal_shows_escape_sequences_and_markup_as_text(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", screen := Terminal())
    monkeypatch.setenv("COLUMNS", "200")
    text = "\x1b]0;title\x07\x9b2J\r\u202e[red]x[/oops] :smile:"
    write_rows([{"text": text, "votes": [text]}], None, ["text", "votes"])
    shown = screen.getvalue().splitlines()[-1]
    assert shown.count(r"\x1b]0;title\x07\x9b2J\r\u202e[red]x[/oops] :smile:") == 2
    assert shown.isprintable()
