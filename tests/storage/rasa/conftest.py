import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.rasa import OFFICE


@pytest.fixture(scope="session")
def ask_rasa(rasa_python):
    """Calls a function of rasa_loader.py, in one Rasa process for all tests."""
    command = [rasa_python, Path(__file__).with_name("rasa_loader.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rasa:

        def ask(function, *paths):
            print(json.dumps([function, *map(str, paths)]), file=rasa.stdin, flush=True)
            answer = next(line for line in rasa.stdout if line.startswith("answer "))
            return json.loads(answer.removeprefix("answer "))

        yield ask


@pytest.fixture
def office(tmp_path):
    return Path(shutil.copytree(OFFICE, tmp_path / "office"))
