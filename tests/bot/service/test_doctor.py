import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.sandbox.github import FakeGitHub
from bot.sandbox.hosting import secrets_of
from storage.db import job_queue, models
from tests.bot.nlu.rasa.edits import replace_in
from tests.bot.nlu.rasa.stand_in import trains
from tests.ports import free_address
from tests.rasa import copy_office
from tests.support import autolf

CONFIG = Path("autolf.toml")


@pytest.fixture
def install(make_bot, slack, monkeypatch):
    def install(*train, **settings):
        bot = make_bot(*train, connect=False, **settings)
        monkeypatch.chdir(bot.workspace.folder)
        return bot

    for name, value in secrets_of(slack).items():
        monkeypatch.setenv(name, value)
    yield install
    slack.refusals.clear()


def faults():
    result = autolf("doctor")
    lines = [line for line in result.stdout.splitlines() if not line.startswith("ok")]
    assert result.exit_code == bool(lines)
    return dict(line.removeprefix("FAULT ").split(": ", 1) for line in lines)


def test_a_sound_installation_has_no_fault_and_nothing_is_posted(install, slack):
    slack.add_channel("owners", id="COWNERS", private=True)
    install(slack={"channels": ["CGENERAL"], "summary_channel": "COWNERS"})
    assert faults() == {}
    assert not [call for call in slack.calls if call.method.startswith("chat.")]


def test_wrong_tokens_are_named_and_not_repeated(install, slack, monkeypatch):
    install()
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-revoked-123")
    monkeypatch.setenv("SLACK_APP_TOKEN", slack.bot_token)
    found = faults()
    assert found.keys() == {"App token", "Bot token"}
    assert "(invalid_auth); set it to the xoxb- token" in found["Bot token"]
    assert "connections:write" in found["App token"]
    assert "revoked-123" not in str(found)


def test_http_mode_needs_the_signing_secret_and_no_app_token(install, monkeypatch):
    install(slack={"mode": "http"})
    monkeypatch.delenv("SLACK_APP_TOKEN")
    monkeypatch.delenv("SLACK_SIGNING_SECRET")
    [fault] = faults().values()
    assert "SLACK_SIGNING_SECRET is not set" in fault


def test_an_unreachable_slack_is_not_blamed_on_the_token(install):
    install(slack={"api_url": f"http://{free_address()}/api/"})
    assert "cannot be reached" in faults()["Bot token"]


def test_scopes_channels_and_maintainers(install, slack):
    slack.add_channel("sales", id="CSALES", has_bot=False)
    slack.add_channel("board", id="CBOARD", private=True)
    slack.scopes.discard("files:write")
    install(slack={"channels": ["CSALES", "CTYPO", "CBOARD"], "maintainers": []})
    remedies = {
        "Maintainers": "put member ids",
        "Permissions in Slack": "the app lacks files:write",
        "Channel CSALES": "/invite @autolf",
        "Channel CTYPO": "check its id",
        "Channel CBOARD": "groups:history",
    }
    found = faults()
    assert found.keys() == remedies.keys()
    assert all(remedies[name] in fault for name, fault in found.items())


def test_an_unreachable_rasa_is_named(install, tmp_path):
    address = free_address()
    rasa = {"server": f"http://{address}", "command": trains(tmp_path)}
    install(copy_office(tmp_path / "office"), rasa=rasa)
    found = faults()
    assert found.keys() == {"Rasa server"}
    assert address in found["Rasa server"]


def test_the_issue_tracker_needs_a_token_that_it_takes(install, monkeypatch):
    with FakeGitHub() as hub:
        install(tracker={"api_url": hub.api_url, "repository": hub.repository})
        monkeypatch.delenv("GITHUB_TOKEN", raising=False)
        assert "Set GITHUB_TOKEN" in faults()["Issue tracker"]
        monkeypatch.setenv("GITHUB_TOKEN", "a-revoked-one")
        assert "token" in faults()["Issue tracker"]
        monkeypatch.setenv("GITHUB_TOKEN", hub.token)
        assert faults() == {}
        hub.is_member = False
        assert "without their labels (bug, enhancement)" in faults()["Issue tracker"]
        assert hub.issues == []


def test_the_database_the_disk_the_jobs_and_a_damaged_model(install, monkeypatch):
    bot = install()
    bot.db.path.chmod(0o644)
    job_queue.note(bot.db, "label", failures=2, outcome="out of luck")
    model = Path(models.latest(bot.db, "serving").path)
    model.write_bytes(b"torn")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    found = faults()
    assert "chmod go=" in found["Database"]
    assert "make room" in found["Disk"]
    assert "preparing the review failed (out of luck)" in found["Background work"]
    assert "Model" not in found and model.read_bytes() != b"torn"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("keep_days", "keep_day", "did you mean keep_days?"),
        ("keep_days = 90", "mask = ['(a']", "`(a` is not valid RE2"),
        ("[privacy]", "[labeler.settings]\nsure = 7\n[privacy]", "sure cannot be 7"),
        ("[privacy]", "[labeler.settings]\nshure = 1\n[privacy]", "shure is no setting"),
        ("[privacy]", "[labeler]\nfunctions = 'lfs.py'\n[privacy]", "correct labeler.functions"),
        ("examples.jsonl", "exampels.jsonl", "correct train"),
        ("[slack]", "[slack]\nlisten = '3000'", "slack.listen: needs a host and a port"),
        ('listen = ""', "listen = 'localhost:99999'", "health.listen: Port out of range"),
        ('"http://', '"', "slack.api_url"),
    ],
)
def test_a_bad_setting_is_found_and_stops_serve(install, slack, old, new, cause):
    install()
    replace_in(CONFIG, old, new)
    refusal = autolf("serve")
    assert (refusal.exit_code, slack.calls) == (1, [])
    assert cause in refusal.stderr
    assert cause in " ".join(faults().values())
