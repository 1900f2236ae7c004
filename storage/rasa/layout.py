"""Where a Rasa project keeps its files."""

import os
import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

from storage.rasa.source import Source

YAML_SUFFIXES = (".yml", ".yaml")

_CONFIG_NAMES = ("config.yml", "config.yaml")
_DOMAIN_NAMES = ("domain.yml", "domain.yaml", "domain", "domains")


def is_rasa_project(path: Path) -> bool:
    """Whether this folder has `data/` and a config or a domain."""
    return (path / "data").is_dir() and bool(config_path(path) or domain_path(path))


def project_of(path: Path) -> Path | None:
    """The project that this is, or whose `data/` holds it."""
    if is_rasa_project(path):
        return path
    absolute = Path(os.path.normpath(path.absolute()))
    folders = [absolute, *absolute.parents]
    return next((f.parent for f in folders if f.name == "data" and is_rasa_project(f.parent)), None)


def config_path(project: Path) -> Path | None:
    return _first_that_exists(project, _CONFIG_NAMES)


def domain_path(project: Path) -> Path | None:
    """The domain's file or folder."""
    return _first_that_exists(project, _DOMAIN_NAMES)


def data_path(path: Path) -> Path:
    return path / "data" if is_rasa_project(path) else path


def files_under(path: Path, suffixes: Collection[str]) -> list[Path]:
    """The files Rasa finds: at any depth, hidden ones too, through links. Each comes once."""
    if not path.is_dir():
        return [path]
    found, visited = [], set()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        visited.add(Path(folder).resolve())
        subfolders[:] = [name for name in subfolders if Path(folder, name).resolve() not in visited]
        found += [Path(folder, name) for name in names]
    by_target: dict[Path, Path] = {}
    for file in sorted(found, key=str):
        if file.suffix in suffixes and file.is_file():
            by_target.setdefault(file.resolve(), file)
    return list(by_target.values())


def unused_file(folder: Path, stem: str) -> Path:
    """`STEM.yml`, or `STEM_2.yml` and so on if that is taken."""
    paths = (folder / (f"{stem}_{n}.yml" if n > 1 else f"{stem}.yml") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def mentions_key(source: Source, *keys: str) -> bool:
    """Rasa's own test of what a YAML file is for. A byte order mark hides a key on line one."""
    return bool(re.search(rf"(?:\A|[\r\n])[^\S\r\n]*(?:{'|'.join(keys)}):", source.stored))


def _first_that_exists(folder: Path, names: Collection[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).exists()), None)
