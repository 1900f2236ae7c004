"""What every command does with a place that it cannot write to, or a folder that is no pool."""

import shutil
from pathlib import Path

import pytest

from bot.sandbox.demo import SAMPLE
from tests.support import autolf, write_jsonl


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Returns a function that gives the content of every file in the current folder."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE / "nlu.yml", "examples.yml")
    write_jsonl(Path("rows.jsonl"), [{"text": "the toner ran dry", "intent": "printer_help"}])
    Path("taken").write_text("a file, so nothing can be made under it")
    return lambda: {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}


@pytest.mark.parametrize(
    "line",
    [
        "label rows.jsonl --train examples.yml --save model -o taken/labels.csv",
        "label rows.jsonl --train examples.yml -o labels.csv --save taken/model",
        "evaluate examples.yml --runs 1 -o scores.csv --report taken/report",
        "audit examples.yml -o scores.csv --overlaps taken/pairs.csv",
        "add rows.jsonl --to examples.yml -o taken/added.csv",
    ],
)
def test_one_unwritable_output_is_named_and_nothing_else_is_written(files, line):
    before = files()
    result = autolf(*line.split())
    assert result.exit_code == 1
    assert result.stderr == f"Error: {line.split()[-1]}: cannot be written (Not a directory)\n"
    assert files() == before


@pytest.mark.parametrize("line", ["export -o taken/nlu.yml", "backup taken/copy.tar.gz"])
def test_a_workspace_names_the_place_it_cannot_write_to(files, line):
    autolf("init")
    result = autolf(*line.split())
    assert result.stderr == f"Error: {line.split()[-1]}: cannot be written (Not a directory)\n"


def test_a_folder_of_logs_is_refused_rather_than_read_as_an_empty_pool(files):
    Path("logs").mkdir()
    shutil.copy("rows.jsonl", "logs")
    result = autolf("label", "logs", "--train", "examples.yml")
    assert result.exit_code == 1
    assert "logs: this folder holds no Slack export and no Rasa examples" in result.stderr
