"""The questions that `autolf init` asks about a Rasa project."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import click
from pydantic import ValidationError

from bot.nlu.rasa.endpoints import Endpoints, read_endpoints
from bot.nlu.rasa.git import GitFailed, git
from bot.nlu.rasa.settings import Deploy, RasaSettings
from bot.trackers import TRACKERS
from storage.rasa import layout
from storage.rasa.assistant import read_assistant

_NONE = "none"
_USUAL_SERVER = "http://localhost:5005"
_REMOTE = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/](.+?)(?:\.git)?/?")
_WAYS = """What shall become of a new model that does no harm?
  offer         keep it for you to deploy
  swap          load it on the server, which must be able to read the project's models folder
  publish       replace the file behind `models: url:`, which every replica pulls
  pull-request  propose the new examples, for your own pipeline to train and deploy"""


def ask_settings(project: Path, domain: Path | None = None) -> RasaSettings:
    """When there is nobody to answer, no server is named and nothing is ever deployed."""
    domain = domain and Path(os.path.relpath(layout.typed_path(domain, project), project))
    read_assistant(project, domain)  # refuses a project before any question is asked
    endpoints = read_endpoints(project)
    config = layout.config_path(project)
    answers: dict[str, Any] = {
        "command": _find_rasa(project),
        "config": Path(config.name if config else "config.yml"),
        "domain": domain,
        "tracker_store": endpoints.tracker_url,
    }
    try:
        _ask(answers, project, endpoints)
    except click.Abort as abort:
        if sys.stdin.isatty() or not isinstance(abort.__context__, EOFError):
            raise
        click.echo("\nNo more answers: see [rasa] in autolf.toml for the rest.", err=True)
    return RasaSettings(**answers)


def _ask(answers: dict[str, Any], project: Path, endpoints: Endpoints) -> None:
    command = _prompt("The rasa command, or a container wrapper for it", answers["command"])
    # It is run from another folder.
    is_path = "/" in command and Path(command).is_file()
    answers["command"] = shlex.quote(str(Path(command).absolute())) if is_path else command
    _ask_for(answers, "server", "The Rasa server's URL, or none", _USUAL_SERVER)
    store = endpoints.tracker_url or _NONE
    _ask_for(answers, "tracker_store", "Its SQL tracker store's URL, or none", store)

    click.echo(_WAYS, err=True)
    ways = list(get_args(Deploy))
    if endpoints.pulls_models or not answers["server"]:
        ways.remove("swap")
    if not answers["server"]:
        ways.remove("publish")
    way = _prompt("Deploy", "offer", type=click.Choice(ways))
    if way == "publish":
        target = _prompt("The file that the URL serves", None, type=click.Path(dir_okay=False))
        answers["publish_to"] = Path(target).expanduser().absolute()
    elif way == "pull-request":
        _ask_about_forge(answers, project)
    answers["deploy"] = way

    if answers["server"]:
        question = "Shall autolf answer in Slack with the assistant's replies"
        answers["relay"] = click.confirm(question, default=False, err=True)


def _ask_about_forge(answers: dict[str, Any], project: Path) -> None:
    remote = None
    with suppress(GitFailed):
        remote = _REMOTE.fullmatch(git(project, "remote", "get-url", "origin").strip())
    host, repository = remote.groups() if remote else ("", None)
    likely = next((kind for kind in TRACKERS if kind in host), "github")
    forge = answers["forge"] = _prompt("Forge", likely, type=click.Choice(list(TRACKERS)))
    api_url = TRACKERS[forge].api_on(host) if host else None
    while not answers.get("api_url"):
        _ask_for(answers, "api_url", "Its API's URL", api_url)
    answers["repository"] = _prompt("The repository, as owner/name", repository)


def _ask_for(answers: dict[str, Any], name: str, question: str, default: str | None) -> None:
    def checked(typed: str) -> str | None:
        try:
            return getattr(RasaSettings.model_validate({name: typed}), name)
        except ValidationError as error:
            if typed == _NONE:
                return None
            raise click.BadParameter(
                error.errors()[0]["msg"].removeprefix("Value error, ")
            ) from None

    answers[name] = _prompt(question, default, value_proc=checked)


def _prompt(question: str, default: str | None, **options: Any) -> Any:
    return click.prompt(question, default, err=True, **options)


def _find_rasa(project: Path) -> str:
    beside_autolf = Path(sys.prefix).with_name(".venv-rasa")
    environments = [project / ".venv", project / "venv"]
    folders = [str(folder / "bin") for folder in environments]
    found = (
        shutil.which("rasa", path=os.pathsep.join(folders))
        or shutil.which("rasa")
        or shutil.which("rasa", path=beside_autolf / "bin")
    )
    return shlex.quote(str(Path(found).absolute())) if found else "rasa"
