"""Where a Rasa project keeps its files."""

import os
import re
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

from storage.rasa.source import Source

YAML_SUFFIXES = (".yml", ".yaml")

_CONFIG_NAMES = ("config.yml", "config.yaml")
_DOMAIN_NAMES = ("domain.yml", "domain.yaml", "domain", "domains")
_NOT_THE_PROJECTS = ("node_modules", "results", "__pycache__")


def is_rasa_project(path: Path) -> bool:
    """Whether this folder has `data/` and a config or a domain."""
    return (path / "data").is_dir() and bool(config_path(path) or usual_domains(path))


def project_of(path: Path) -> Path | None:
    """The project that this is, or whose `data/` holds it."""
    if is_rasa_project(path):
        return path
    absolute = Path(os.path.normpath(path.absolute()))
    folders = [absolute, *absolute.parents]
    return next((f.parent for f in folders if f.name == "data" and is_rasa_project(f.parent)), None)


def config_path(project: Path) -> Path | None:
    return next(iter(_existing(project, _CONFIG_NAMES)), None)


def usual_domains(project: Path) -> list[Path]:
    """The files and folders that have one of a domain's usual names."""
    return _existing(project, _DOMAIN_NAMES)


def typed_path(typed: Path, project: Path) -> Path:
    """A path on the command line starts at the project, as for `rasa`, or else at this folder."""
    return (project / typed if (project / typed).exists() else typed).absolute()


def data_path(path: Path) -> Path:
    return path / "data" if is_rasa_project(path) else path


def files_under(
    path: Path, suffixes: Collection[str], skips: Callable[[Path], bool] = lambda _: False
) -> list[Path]:
    """The files Rasa finds: at any depth, hidden ones too, through links. Each comes once."""
    if not path.is_dir():
        return [path]
    found, visited = [], set()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        visited.add(Path(folder).resolve())
        inside = (Path(folder, name) for name in subfolders)
        subfolders[:] = [p.name for p in inside if p.resolve() not in visited and not skips(p)]
        found += [Path(folder, name) for name in names]
    by_target: dict[Path, Path] = {}
    for file in sorted(found, key=str):
        if file.suffix in suffixes and file.is_file():
            by_target.setdefault(file.resolve(), file)
    return list(by_target.values())


def own_yaml_files(project: Path) -> list[Path]:
    """Those of the whole project, without hidden folders, installed packages and results."""

    def is_foreign(folder: Path) -> bool:
        is_generated = folder.name.startswith(".") or folder.name in _NOT_THE_PROJECTS
        return is_generated or is_environment(folder) or leads_back(folder)

    return files_under(project, YAML_SUFFIXES, is_foreign)


def is_environment(folder: Path) -> bool:
    # Unlike `exists`, this does not raise for a folder that only another user may enter.
    return any(os.access(folder / name, os.F_OK) for name in ("pyvenv.cfg", "conda-meta"))


def leads_back(folder: Path) -> bool:
    """Whether it is a link to a folder that holds it."""
    return folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())


def unused_file(folder: Path, stem: str) -> Path:
    """`STEM.yml`, or `STEM_2.yml` and so on if that is taken."""
    paths = (folder / (f"{stem}_{n}.yml" if n > 1 else f"{stem}.yml") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def mentions_key(source: Source, *keys: str) -> bool:
    """Rasa's own test of what a YAML file is for. A byte order mark hides a key on line one."""
    return bool(re.search(rf"(?:\A|[\r\n])[^\S\r\n]*(?:{'|'.join(keys)}):", source.stored))


def _existing(folder: Path, names: Collection[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).exists()]
