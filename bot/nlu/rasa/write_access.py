"""Checking that autolf may write wherever its way of deploying does."""

import os
from pathlib import Path

from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.upstream import Upstream
from labeling.atomic import check_writable
from labeling.errors import InputError
from storage.rasa import layout
from storage.rasa.assistant import read_assistant
from storage.rasa.layout import domain_files


def check_write_access(settings: RasaSettings, project: Path, folder: Path) -> None:
    if settings.deploy == "pull-request":
        files, folders = [], Upstream(project, settings, folder).git_folders()
    else:
        data = layout.data_path(project)
        files = layout.files_under(data, layout.YAML_SUFFIXES)
        domain = read_assistant(project, settings.domain_in(project)).domain
        files += [file.source.path for file in domain_files(domain)]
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
