"""Without an extra, whatever needs it names the command that installs it."""

import shlex
import sys
import tomllib

import pytest

from bot.sandbox.hosting import secrets_of
from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from labeling.extras import EXTRAS, require
from labeling.intents import Labeler
from tests.support import ROOT, autolf

DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


def hide(extra, monkeypatch):
    # SciPy looks into whatever sys.modules holds under "torch".
    for module in EXTRAS[extra].keys() - {"torch"}:
        monkeypatch.setitem(sys.modules, module, None)


def assert_names_the_command(message, extra):
    command = shlex.split(message.partition("To install it, run: ")[2])
    assert command == [sys.executable, "-m", "pip", "install", *DECLARED[extra]], message


def test_the_extras_are_those_that_the_project_declares():
    known = {extra: list(modules.values()) for extra, modules in EXTRAS.items()}
    assert known == {extra: lines for extra, lines in DECLARED.items() if extra != "dev"}


def test_an_extra_is_missing_when_one_of_its_libraries_is(monkeypatch):
    require("torch", "this")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match="this needs autolf's torch extra"):
        require("torch", "this")


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("pool.txt --train seed.csv --encoder some/model", "torch"),
        ("pool.txt --train seed.csv --set combiner=label-model", "torch"),
        ("pool.parquet --train seed.csv", "parquet"),
        ("pool.txt --train seed.csv -o labels.parquet --save fitted", "parquet"),
        ("pool.txt --model fitted --dask tcp://127.0.0.1:1", "dask"),
    ],
)
def test_label_names_the_command(tmp_path, monkeypatch, arguments, extra):
    hide(extra, monkeypatch)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seed.csv").write_text("text,intent\nhello,greet\nbye,leave\n")
    for name in ("pool.txt", "pool.parquet"):
        (tmp_path / name).write_text("hello\n")
    before = set(tmp_path.iterdir())
    result = autolf("label", *arguments.split())
    assert result.exit_code == 1
    assert_names_the_command(result.stderr, extra)
    assert set(tmp_path.iterdir()) == before


def test_snorkel_functions_names_the_command(monkeypatch, encoder):
    hide("torch", monkeypatch)
    data = TrainingData((Example("hello", "greet"), Example("bye", "leave")))
    with pytest.raises(InputError) as refusal:
        Labeler.fit(data, ["hello there"], encoder).snorkel_functions()
    assert_names_the_command(str(refusal.value), "torch")


@pytest.mark.parametrize(
    "settings",
    [
        {"encoder": "some/model"},
        {"labeler": {"functions": "lfs.py"}},
        {"labeler": {"settings": {"combiner": "label-model"}}},
    ],
)
def test_doctor_names_the_command(make_bot, slack, monkeypatch, settings):
    hide("torch", monkeypatch)
    folder = make_bot(None, connect=False, **settings).workspace.folder
    (folder / "lfs.py").write_text("import snorkel\n")
    monkeypatch.chdir(folder)
    for name, value in secrets_of(slack).items():
        monkeypatch.setenv(name, value)
    result = autolf("doctor")
    [fault] = [line for line in result.stdout.splitlines() if line.startswith("FAULT")]
    assert result.exit_code == 1
    assert_names_the_command(fault, "torch")
