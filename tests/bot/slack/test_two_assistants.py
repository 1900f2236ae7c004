"""Two autolfs side by side, each with its own app."""

import json
from contextlib import ExitStack
from pathlib import Path

import jsonschema
import pytest
import yaml

from bot.sandbox import Sandbox
from bot.sandbox.hosting import sandbox_workspace
from bot.slack import acks, kit, notices, outbox
from bot.slack.client import load_manifest
from bot.slack.command_name import with_command
from tests.running import Bot
from tests.support import autolf


def manifest(*options):
    return yaml.safe_load(autolf("manifest", *options).stdout)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bots(tmp_path):
    with ExitStack() as stack:

        def start(name, command, maintainer):
            slack = Sandbox(manifest("--name", name, "--command", command), time_limit=20)
            stack.enter_context(slack)
            (folder := tmp_path / name).mkdir()
            own = {"command": command, "maintainers": [maintainer]}
            bot = Bot(sandbox_workspace(folder, slack, None, slack=own), slack)
            return stack.enter_context(bot.connected())

        it, hr = start("IT", "/autolf", "UMAINTAINER"), start("HR", "/hr", "UMEMBER")
        yield it, hr
        assert it.slack.refusals == hr.slack.refusals == []


def test_each_has_its_own_command_maintainers_and_data(bots):
    it, hr = bots
    hr.slack.member.say(hr.slack.member.dm, "how much leave is left")
    counts = [bot.db.value("SELECT count(*) FROM queries") for bot in bots]
    assert counts == [0, 1]

    it.maintainer.command("/autolf help")
    assert "/autolf review" in it.maintainer.wait_message("/autolf help").text
    hr.maintainer.command("/hr review")
    hr.maintainer.wait_message("Only autolf's maintainers")
    hr.slack.member.command("/hr help")
    assert "/autolf" not in hr.slack.member.wait_message("/hr review").text
    assert "Type /hr watch" in hr.open("/hr bugs", hr.slack.member).text

    notices.tell(hr.workspace, "Type /autolf retrain.")
    outbox.deliver(hr.workspace, hr.client)
    hr.slack.member.wait_message("Type /hr retrain.")


def test_the_terminal_names_the_assistants_own_command(make_bot, monkeypatch):
    monkeypatch.chdir(make_bot(None, connect=False, slack={"command": "/hr"}).workspace.folder)
    Path("old.csv").write_text("question,answer\nwhere is lunch,Upstairs\nany desks,Yes\n")
    Path("new.csv").write_text("question,answer\nwhere is lunch,Upstairs\n")
    autolf("faq", "old.csv")
    assert "with /hr answers" in autolf("faq", "new.csv", "--dry-run").stdout


def test_only_what_is_read_is_renamed_and_it_keeps_within_slacks_limits():
    typed, kept = "/autolf why", "/opt/autolf, /autolf.toml, /autolf-it, x.example/autolf"
    form = kit.field("Text", "text", kit.text_box(typed), hint=typed)
    blocks = [kit.section(kept), form, kit.actions(kit.button("Go", "go", typed))]
    view = kit.modal("Edit", [*blocks, kit.note(typed), kit.section("/autolf " * 375)])
    *same, note, long = with_command("/people-team", acks.with_view(view))["view"]["blocks"]
    assert same == [blocks[0], form | {"hint": kit.plain("/people-team why")}, blocks[2]]
    assert note == kit.note("/people-team why")
    assert len(long["text"]["text"]) == kit.MAX_TEXT
    assert with_command("/hr", acks.with_errors({"a": typed}))["errors"] == {"a": "/hr why"}


def test_the_manifest_follows_the_options_or_else_the_config(tmp_path):
    assert manifest() == load_manifest()
    assert 'command = "/hr"' in autolf("manifest", "--command", "hr").stderr
    (tmp_path / "autolf.toml").write_text('slack.command = "/hr"')
    printed = manifest("--name", "HR: helper")
    assert printed["display_information"]["name"] == "HR: helper"
    assert printed["features"]["bot_user"]["display_name"] == "hr-helper"
    assert printed["features"]["slash_commands"][0]["command"] == "/hr"
    assert "as in /hr" in autolf("manifest", "--command", "/H R").stderr
    assert "35 characters" in autolf("manifest", "--name", "x" * 36).stderr


def test_a_renamed_manifest_fits_slacks_schema(shared):
    schema = json.loads((shared / "contracts/slack-schemas/manifest.schema.1.0.0.json").read_text())
    jsonschema.Draft7Validator(schema).validate(manifest("--name", "人事", "--command", "/hr"))
