"""Checking that each part of a Rasa set-up can be reached."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bot.nlu.rasa.endpoints import read_endpoints
from bot.nlu.rasa.process import running
from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.upstream import Upstream, forge_of
from bot.nlu.rasa.working_tree import WorkingTree
from labeling.atomic import check_writable
from labeling.errors import InputError
from storage.rasa import layout
from storage.rasa.assistant import read_assistant
from storage.rasa.tracker import Cursor, TrackerStore

if TYPE_CHECKING:
    from bot.nlu.rasa.assistant import RasaNLU

_COMMAND_SECONDS = 120


def checks_of(
    nlu: "RasaNLU", settings: RasaSettings, project: Path, folder: Path
) -> dict[str, Callable[[], object]]:
    checks: dict[str, Callable[[], object]] = {
        "rasa command": lambda: _run_command(settings.command, folder),
        "Rasa trains the project": nlu.check_training,
    }
    if settings.server:
        checks["Rasa server"] = lambda: nlu.parse(["hello"])
    if url := settings.tracker_store:
        checks["Tracker store"] = lambda: TrackerStore(url, project).read(Cursor())
    checks["Write access"] = lambda: check_write_access(settings, project.resolve(), folder)
    if settings.deploy == "pull-request":
        checks["git push"] = Upstream(project.resolve(), settings, folder.resolve()).try_pushing
        checks["Pull requests"] = lambda: forge_of(settings).check_pull_requests()
    else:
        checks["Deployment"] = lambda: _check_deployment(settings, project.resolve(), folder)
    return checks


def _run_command(command: str, folder: Path) -> None:
    with running(command, ["--version"], folder, folder / "version.log") as rasa:
        try:
            if not rasa.process.wait(_COMMAND_SECONDS):
                return
        except subprocess.TimeoutExpired:
            raise InputError(f"`{command} --version` did not end") from None
    raise InputError(
        f"`{command} --version` failed: {rasa.cause_of_failure()}. "
        "Set command under [rasa], with an absolute path; `make rasa` builds one."
    )


def _check_deployment(settings: RasaSettings, project: Path, folder: Path) -> None:
    if settings.deploy == "swap" and read_endpoints(project).pulls_models:
        raise InputError('endpoints.yml has `models: url:`, so swaps are ignored; use "publish"')
    # With `offer`, edits hold up no training, but no line is written unless git can list them.
    edited = WorkingTree(
        project, settings.config, folder, settings.domain_in(project)
    ).peoples_edits()
    if edited and settings.deploys_itself:
        raise InputError(f"{edited}; retraining waits until they are committed")


def check_write_access(settings: RasaSettings, project: Path, folder: Path) -> None:
    if settings.deploy == "pull-request":
        files, folders = [], Upstream(project, settings, folder).git_folders()
    else:
        data = layout.data_path(project)
        files = layout.files_under(data, layout.YAML_SUFFIXES)
        domain = read_assistant(project, settings.domain_in(project)).domain
        files += [file.source.path for file in layout.domain_files(domain)]
        # A file is replaced by a move, which writes to its folder.
        folders = [data, *(file.resolve().parent for file in files)]
    if settings.deploy == "swap":
        folders.append(project / settings.models)
    elif settings.deploy == "publish" and settings.publish_to:
        folders.append((project / settings.publish_to).resolve().parent)
    try:
        for place in dict.fromkeys(folders):
            if place.is_file():
                raise InputError(f"{place}: not a folder")
            check_writable(place)
        for file in files:
            if not os.access(file, os.W_OK):
                raise InputError(f"{file}: read-only")
    except InputError as error:
        raise InputError(
            f"{error}. Let autolf's user write there; under systemd, also name the folder in "
            "the unit's ReadWritePaths"
        ) from None
