"""What `doctor` says of a project that autolf's user may not read with git, or not write."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from bot.nlu.rasa.settings import RasaSettings
from tests.bot.nlu.rasa.edits import ROOM, faults, replace_in
from tests.bot.nlu.rasa.stand_in import trains
from tests.ports import free_address
from tests.rasa import git

pytestmark = pytest.mark.usefixtures("own_git_config")

NOWHERE = f"http://{free_address()}"
WAYS = {
    "offer": {},
    "swap": {"server": NOWHERE},
    "publish": {"server": NOWHERE, "publish_to": "www/model.tar.gz"},
    "pull-request": {"api_url": NOWHERE, "repository": "office/helpdesk"},
}
CHECK_EACH_WAY = """
import json, sys
from pathlib import Path
from bot.nlu.rasa.settings import RasaSettings
from bot.nlu.rasa.doctor import check_write_access
from labeling.errors import InputError

project, state, found = Path(sys.argv[1]), Path(sys.argv[2]), {}
ways, names = json.load(sys.stdin)
for name in names:
    mode, found[name] = (project / name).stat().st_mode, {}
    (project / name).chmod(mode & ~0o222)
    for way, more in ways.items():
        try:
            check_write_access(RasaSettings(deploy=way, **more), project, state)
        except InputError as error:
            found[name][way] = str(error)
    (project / name).chmod(mode)
print(json.dumps(found))
"""


@pytest.fixture
def doctor(project, tmp_path):
    def doctor(way):
        settings = RasaSettings(command=trains(tmp_path), deploy=way, **WAYS[way])
        return dict(faults(settings, project, tmp_path / "state"))

    return doctor


@pytest.fixture
def others_checkout(project, monkeypatch):
    if os.geteuid() == 0:
        shutil.chown(project, "nobody")
    else:
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")


@pytest.mark.parametrize("way", WAYS)
def test_another_users_checkout_is_named_and_its_programs_are_not_run(
    request, doctor, project, tmp_path, way
):
    git(project, "config", "core.fsmonitor", f"touch {tmp_path / 'ran'}")
    request.getfixturevalue("others_checkout")
    fault = doctor(way)["git push" if way == "pull-request" else "Deployment"]
    assert "another user owns the checkout" in fault
    assert not (tmp_path / "ran").exists()


def test_after_doctors_remedy_the_lines_are_written(others_checkout, doctor, connect, project):
    nlu = connect()
    examples = [*nlu.read_project().examples, ROOM]
    assert "another user owns" in nlu.write(examples, "").detail
    subprocess.run(re.search("`(.+)`", doctor("offer")["Deployment"])[1], shell=True, check=True)
    assert not any(doctor("offer").values())
    nlu.write(examples, "")
    assert ROOM.text in (project / "data/nlu.yml").read_text()


def test_uncommitted_edits_are_a_fault_only_where_they_stop_the_training(doctor, project):
    replace_in(project / "data/nlu.yml", "- hey\n", "- work in progress\n")
    assert doctor("offer")["Deployment"] is None
    assert "uncommitted edits in data/nlu.yml" in doctor("swap")["Deployment"]


def test_a_missing_git_is_named(doctor, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git cannot be run" in doctor("offer")["Deployment"]


def test_a_file_in_place_of_the_published_folder_is_a_fault(doctor, project):
    (project / "www").touch()
    assert "www: not a folder" in doctor("publish")["Write access"]


def test_each_way_of_deploying_needs_just_the_places_that_it_writes(project, tmp_path):
    in_the_files = {"offer", "swap", "publish"}
    needed_by = {
        "data": in_the_files,
        "data/nlu.yml": in_the_files,
        "domain.yml": in_the_files,
        "models": {"swap"},
        "www": {"publish"},
        ".git/objects": {"pull-request"},
        "config.yml": set(),
    }
    for name in ("models", "www"):
        (project / name).mkdir()
    command = [sys.executable, "-c", CHECK_EACH_WAY, project, tmp_path]
    if os.geteuid() == 0:  # root writes anywhere
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", *command]
    given = json.dumps([WAYS, list(needed_by)])
    found = json.loads(subprocess.check_output(command, input=given, text=True))
    assert {name: set(ways) for name, ways in found.items()} == needed_by
    assert all(str(project / name) in fault for name in found for fault in found[name].values())
