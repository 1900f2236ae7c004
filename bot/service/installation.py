"""Making a new workspace."""

import os
import subprocess
from pathlib import Path
from typing import Any

import tomlkit

from bot.config import CONFIG_NAME
from bot.workspace import DATABASE_NAME, STATE_FOLDER, Workspace
from labeling.atomic import replacing
from storage.db import Database

_TEMPLATE = Path(__file__).with_name("autolf.template.toml")


def create_workspace(folder: Path, train: Path | None, **settings: Any) -> Workspace:
    """`settings` are keys and tables of the config, laid over its commented defaults."""
    document = tomlkit.parse(_TEMPLATE.read_text(encoding="utf-8"))
    if train is None:
        del document["train"]
    else:
        is_inside = train.resolve().is_relative_to(folder.resolve())
        document["train"] = os.path.relpath(train, folder) if is_inside else str(train.resolve())
    for name, value in settings.items():
        if isinstance(value, dict) and name in document:
            document[name].update(value)
        else:
            document[name] = value
    create_database(folder)
    with replacing(folder / CONFIG_NAME) as file:
        file.write(tomlkit.dumps(document).encode())
    return Workspace(folder)


def create_database(folder: Path) -> None:
    _keep_out_of_git(folder)
    Database(folder / DATABASE_NAME).close()


def _keep_out_of_git(folder: Path) -> None:
    """The database holds users' messages, and the folder may be inside their Rasa repository."""
    if not any((parent / ".git").exists() for parent in (folder.resolve() / "x").parents):
        return
    where = ["git", "-C", str(folder), "rev-parse", "--git-path", "info/exclude"]
    found = subprocess.run(where, capture_output=True, text=True, check=False)
    if found.returncode == 0:
        exclude = folder / found.stdout.strip()
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("a", encoding="utf-8") as file:
            file.write(f"\n{DATABASE_NAME}*\n{STATE_FOLDER}/\n")
