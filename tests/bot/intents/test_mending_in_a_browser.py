"""From a search to a retrained Rasa: a maintainer mends the office assistant's intents."""

import subprocess

import pytest

from bot import jobs
from bot.jobs import runner
from bot.nlu.rasa.models import read_archive
from bot.slack import outbox
from storage.db import models
from tests.bot.curating import log
from tests.bot.intents import steps
from tests.bot.nlu.rasa.edits import changed_lines, replace_in
from tests.bot.spot_checking import retrain
from tests.bot.test_week_in_a_browser import look, me  # noqa: F401
from tests.rasa import commit, copy_office, git

# ruff: noqa: F811
pytestmark = pytest.mark.browser

VPN = ["the VPN does not connect", "I cannot reach the VPN", "the VPN keeps dropping"]
ASKED = ["is the VPN down", "VPN trouble from home"]
TONER = """\
  - intent: toner
    examples: |
      - the toner is empty
      - we need new toner
      - the toner is low
"""
TONER_RULE = """\
  - rule: toner
    steps:
      - intent: toner
      - action: utter_printer
"""


@pytest.fixture
def project(tmp_path):
    """Its password intent has grown a second subject, and two intents mean the same."""
    project = copy_office(tmp_path / "office")
    grown = "".join(f"      - {text}\n" for text in VPN)
    last = "  - intent: printer_help\n"
    replace_in(project / "data/nlu.yml", last, grown + TONER + last)
    replace_in(
        project / "data/rules.yml", "  - rule: fall back", TONER_RULE + "  - rule: fall back"
    )
    replace_in(project / "domain.yml", "  - restart", "  - toner\n  - restart")
    commit(project)
    return project


def find_the_subject(bot, me, look):
    from playwright.sync_api import expect

    me.say("/autolf search vpn")
    steps.fill_screen(bot, ["search"])
    expect(me.modal).not_to_contain_text("Searching…")
    look(ASKED[0])
    for number, text in enumerate(ASKED, 1):
        me.press("Select", me.modal.locator(".section", has_text=text))
        me.see(f"{number} selected")
    menu = me.modal.get_by_role("combobox", name="Label the selected")
    me.pick(menu, "reset_password", typing="reset")
    me.see("Labelled 2 messages")
    me.press("About reset_password")
    look("17 examples")


def split(bot, me, look):
    me.press("Split")
    steps.fill_screen(bot)
    look("Name each part")
    me.see("5 examples, and would get 2 recent messages")
    me.modal.get_by_label("Part 2").fill("vpn")
    me.press("Show what changes")
    steps.fill_screen(bot)
    look("2 (50%) would get another intent")
    me.modal.get_by_role("button", name="Split", exact=True).click()
    look("Split vpn off reset_password")


def merge(bot, me, look, intent, into):
    me.say(f"/autolf intent {intent}")
    me.press("Merge")
    me.pick(me.modal.get_by_role("combobox"), into, typing=into)
    me.press("Show what changes")
    steps.fill_screen(bot)
    look(f"Merge {intent} into {into}")


def confirm_merge(me):
    me.modal.get_by_role("button", name="Merge", exact=True).click()
    me.see("Merged")


def rename(bot, me, look):
    me.say("/autolf intent greet")
    me.press("Rename")
    me.modal.get_by_role("textbox", name="Name").fill("hello")
    me.press("Show what changes")
    steps.fill_screen(bot)
    look("not_intent: hello")
    me.modal.get_by_role("button", name="Rename", exact=True).click()
    me.see("Renamed greet to hello")


def mend(bot, me, look):
    log(bot, [*ASKED, "my password is lost", "the toner ran out"])
    runner.run_now(bot.workspace, jobs.Parse())
    me.page.goto(bot.slack.url)
    find_the_subject(bot, me, look)
    split(bot, me, look)
    merge(bot, me, look, "toner", "book_room")
    me.see("here the assistant treats toner unlike book_room")
    merge(bot, me, look, "printer_help", "toner")
    confirm_merge(me)
    me.say("/autolf intent")
    look("Latest changes")
    me.press("Undo")
    me.see("Undone: Merged printer_help into toner")
    merge(bot, me, look, "toner", "printer_help")
    confirm_merge(me)
    rename(bot, me, look)


@pytest.mark.rasa
def test_a_maintainer_mends_the_intents_of_a_rasa(make_bot, project, rasa_command, me, look):
    bot = make_bot(project, rasa={"command": str(rasa_command), "deploy": "offer"})
    mend(bot, me, look)
    assert git(project, "status", "--short") == ""
    retrain(bot)
    outbox.deliver(bot.workspace, bot.client)
    me.go_to("autolf")
    look("files are updated", me.page.get_by_role("log"))

    renamed = ["-intent: greet", "+intent: hello"]
    expected = {
        "data/nlu.yml": [
            *renamed,
            *(f"-{text}" for text in VPN),
            *("-intent: toner", "+intent: printer_help", "+intent: vpn", "+examples: |"),
            *(f"+{text}" for text in VPN + ASKED),
        ],
        "data/rules.yml": [
            *renamed,
            *("-intent: reset_password", "+or:", "+intent: reset_password", "+intent: vpn"),
            *("-rule: toner", "-steps:", "-intent: toner", "-action: utter_printer"),
        ],
        "domain.yml": [
            *("-greet", "+hello", "-not_intent: greet", "+not_intent: hello", "+vpn", "-toner")
        ],
        "tests/test_stories.yml": renamed * 2,
    }
    assert git(project, "status", "--short").split()[1::2] == list(expected)
    for name, lines in expected.items():
        assert sorted(changed_lines(project, name)) == sorted(lines)
    learnt = read_archive(bot.workspace.folder / models.history(bot.db)[-1].path).intents
    assert learnt & {"vpn", "hello", "toner", "greet"} == {"vpn", "hello"}
    # Rasa adds a line to the config, so this comes last.
    validate = [rasa_command, "data", "validate", "--fail-on-warnings"]
    outcome = subprocess.run(validate, cwd=project, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr
