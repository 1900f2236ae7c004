import click
import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.setup import ask_settings
from tests.rasa import git
from tests.support import autolf


def ask(project, *typed):
    command = click.command()(lambda: ask_settings(project))
    answers = "".join(f"{line}\n" for line in typed)
    options = {"standalone_mode": False, "catch_exceptions": False}
    return CliRunner().invoke(command, input=answers, **options).return_value


def test_with_nobody_to_answer_nothing_is_deployed_or_contacted(project):
    settings = ask(project)
    assert (settings.deploy, settings.server, settings.relay) == ("offer", None, False)


@pytest.mark.parametrize(
    ("store", "url"),
    [
        ("{type: SQL}", "sqlite:///rasa.db"),
        ("{type: sql, dialect: sqlite, db: logs/chat.db}", "sqlite:///logs/chat.db"),
        (
            "{type: SQL, dialect: postgresql, url: db, port: 54, db: r, username: u, password: p}",
            "postgresql://u@db:54/r",
        ),
        ("{type: SQL, url: 'postgresql://u:p@db/r'}", "postgresql://u@db/r"),
        ("{type: SQL, dialect: postgresql, url: '${UNSET_HOST}'}", None),
        ("{type: redis, url: cache}", None),
    ],
)
def test_the_tracker_store_is_read_from_endpoints_without_its_password(project, store, url):
    (project / "endpoints.yml").write_text(f"tracker_store: {store}\n")
    assert ask(project).tracker_store == url


def test_a_wrong_answer_is_asked_again(project):
    server = "http://127.0.0.1:1"
    settings = ask(project, "wrap rasa", f"{server}?token=t", server, "none", "swap", "y")
    assert settings == RasaSettings(command="wrap rasa", server=server, deploy="swap", relay=True)


def test_a_server_that_pulls_its_models_is_not_offered_a_swap(project):
    (project / "endpoints.yml").write_text("models: {url: 'http://127.0.0.1:1/m'}\n")
    assert ask(project, "", "http://127.0.0.1:1", "", "swap").deploy == "offer"


def test_the_forge_is_read_from_the_remote(project):
    git(project, "remote", "add", "origin", "git@gitlab.example.org:team/bots/office.git")
    settings = ask(project, "", "none", "", "pull-request", "", "", "")
    assert (settings.forge, settings.repository) == ("gitlab", "team/bots/office")
    assert settings.api_url == "https://gitlab.example.org/api/v4"


def test_a_password_in_the_config_is_refused_and_not_repeated():
    with pytest.raises(ValidationError, match="PGPASSWORD") as refusal:
        RasaSettings(tracker_store="postgresql://rasa:hunter2@db/rasa")
    assert "hunter2" not in str(refusal.value)


def test_init_refuses_rules_with_no_domain_and_remembers_a_named_one(
    project, tmp_path, monkeypatch
):
    (project / "domain.yml").rename(tmp_path / "shared.yml")
    monkeypatch.chdir(tmp_path)
    assert "no domain was found" in autolf("init", "--train", project).stderr
    assert not (tmp_path / "autolf.toml").exists()
    assert autolf("init", "--train", project, "--domain", "shared.yml").exit_code == 0
    assert 'domain = "../shared.yml"' in (tmp_path / "autolf.toml").read_text()
