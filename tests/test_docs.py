"""The manual's commands run, its links lead somewhere, and it leaves nothing out."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import click
import pytest

from bot import features
from bot.cli import main
from bot.config import Config, Table, parse_config
from bot.sandbox.demo import SAMPLE
from tests.support import ROOT, autolf, parse_jsonl, write_jsonl

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = ROOT / "docs/commands.md"
CONTEXT = click.Context(main)
SKETCHES = {("sandbox.md", 0)}  # it leaves the app's listeners to the reader


def blocks_in(page, *languages):
    blocks = re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.DOTALL)
    return [block for language, block in blocks if language in languages]


def commands_in(page):
    lines = "\n".join(blocks_in(page, "sh", "console")).replace("\\\n", " ").splitlines()
    typed = (line.strip().removeprefix("$ ") for line in lines)
    return [shlex.split(line, comments=True)[1:] for line in typed if line.startswith("autolf ")]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    """Each file that it links to, with the anchor there."""
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        yield (page.parent / name).resolve() if name else page, anchor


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
    for target, anchor in links_in(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors_of(target), (target.name, anchor)


def test_the_list_of_commands_cuts_no_summary_short():
    listed = autolf("--help").stdout.partition("Commands:")[2].strip().splitlines()
    assert len(listed) == len(main.list_commands(CONTEXT))
    assert [line for line in listed if line.endswith("...")] == []


def test_every_page_is_in_a_table_of_contents():
    contents = (ROOT / "README.md", ROOT / "docs/benchmarks/README.md")
    listed = {target for page in contents for target, _ in links_in(page)}
    assert set(PAGES) - listed == {ROOT / "README.md"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_settings_are_accepted(page):
    for block in blocks_in(page, "toml"):
        parse_config({"train": "examples.csv", **tomllib.loads(block)}, page.name)


def test_the_help_desk_guide_gives_the_replies_that_it_promises(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide = ROOT / "docs/guides/help-desk.md"
    [sheet] = blocks_in(guide, "csv")
    Path("faq.csv").write_text(sheet)
    Path("asked.txt").write_text("\n".join(re.findall(r"^> (.+)", guide.read_text(), re.MULTILINE)))

    [init] = (arguments for arguments in commands_in(guide) if arguments[0] == "init")
    assert "5 examples of 3 intents" in autolf(*init).stdout
    reworded, unknown = parse_jsonl(autolf("ask", "asked.txt").stdout)
    assert (reworded["reply"], reworded["answered"]) == ("answer", "How do I reset my password?")
    assert unknown["reply"] != "answer"


def test_the_rasa_guides_practice_assistant_comes_with_the_package():
    [folder] = re.findall(r"site-packages/(\S+)", (ROOT / "docs/guides/rasa.md").read_text())
    assert (ROOT / folder / "domain.yml").is_file()


def test_every_command_and_setting_is_in_the_manual():
    for name in main.list_commands(CONTEXT):
        assert f"`{name}`" in COMMANDS.read_text()
    for route in features.routes().commands:
        assert f"/autolf {route.usage.split()[0]}" in COMMANDS.read_text()
    settings = (ROOT / "docs/configuration.md").read_text()
    tables = [table for table in Table.__subclasses__() if table is not Config]
    for name in (name for table in tables for name in table.model_fields):
        assert re.search(rf"[`.]{name}`", settings), name


@pytest.mark.parametrize(
    ("page", "number"),
    [
        pytest.param(page, number, id=f"{page.name}-{number}")
        for page in PAGES
        for number in range(len(blocks_in(page, "python")))
        if (page.name, number) not in SKETCHES
    ],
)
def test_a_python_example_runs_as_it_is_written(page, number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(blocks_in(page, "python")[number], page, "exec"), {})
