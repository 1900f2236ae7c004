"""The manual's commands run, its links lead somewhere, and it leaves nothing out."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from bot import features
from bot.cli import main
from bot.config import Config, Table
from bot.sandbox.demo import SAMPLE
from tests.support import ROOT, autolf, parse_jsonl, write_jsonl

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = ROOT / "docs/commands.md"
CONTEXT = click.Context(main)
SKETCHES = {("sandbox.md", 0)}  # it leaves the app's listeners to the reader


def commands_in(page):
    blocks = re.findall(r"```(?:sh|console|bash)?\n(.*?)```", page.read_text(), re.DOTALL)
    lines = "\n".join(blocks).replace("\\\n", " ").splitlines()
    typed = (line.strip().removeprefix("$ ") for line in lines)
    return [shlex.split(line, comments=True)[1:] for line in typed if line.startswith("autolf ")]


def python_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_commands_page_runs_as_it_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE / "nlu.yml", "examples.yml")
    queries, talk = (parse_jsonl((SAMPLE / f"{n}.jsonl").read_text()) for n in ("queries", "talk"))
    Path("queries.txt").write_text("\n".join(row["text"] for row in queries))
    write_jsonl(Path("labelled.jsonl"), queries[:40])
    said = [
        {"author": row["user"], "text": row["text"], "time": 60 * row["minute"]} for row in talk
    ]
    write_jsonl(Path("channel.jsonl"), said)
    write_jsonl(Path("dialogs.jsonl"), [{"id": 1, "messages": said[2:5]}])
    issues = [
        {"id": r["id"], "title": r["text"], "body": "", "is_bug": r["kind"] == "bug"} for r in talk
    ]
    write_jsonl(Path("issues.jsonl"), issues)

    assert len(commands_in(COMMANDS)) > 15
    for arguments in commands_in(COMMANDS):
        result = autolf(*arguments)
        assert result.exit_code == 0, (arguments, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_commands_options_and_links_exist(page):
    for name, *arguments in commands_in(page):
        known = {
            flag
            for p in main.get_command(CONTEXT, name).params
            for flag in p.opts + p.secondary_opts
        }
        assert {word.partition("=")[0] for word in arguments if word.startswith("--")} <= known
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+\.(?:md|png|yml))", page.read_text()):
        assert (page.parent / target).exists(), target


def test_every_command_and_setting_is_in_the_manual():
    for name in main.list_commands(CONTEXT):
        assert f"`{name}`" in COMMANDS.read_text()
    manual = "\n".join(page.read_text() for page in PAGES)
    for route in features.routes().commands:
        assert f"/autolf {route.usage.split()[0]}" in manual
    settings = (ROOT / "docs/configuration.md").read_text()
    tables = [table for table in Table.__subclasses__() if table is not Config]
    for name in (name for table in tables for name in table.model_fields):
        assert re.search(rf"[`.]{name}`", settings), name


@pytest.mark.parametrize(
    ("page", "number"),
    [
        pytest.param(page, number, id=f"{page.name}-{number}")
        for page in PAGES
        for number in range(len(python_in(page)))
        if (page.name, number) not in SKETCHES
    ],
)
def test_a_python_example_runs_as_it_is_written(page, number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(python_in(page)[number], page, "exec"), {})
