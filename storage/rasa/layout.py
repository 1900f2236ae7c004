"""Finding a Rasa project's files: its data, its config, and its domain, which may lie anywhere."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Set
from contextlib import suppress
from itertools import count
from pathlib import Path

from labeling.errors import InputError
from storage.rasa.source import Source
from storage.rasa.yaml_tree import YamlFile, parse_yaml

YAML_SUFFIXES = (".yml", ".yaml")

_CONFIG_NAMES = ("config.yml", "config.yaml")
_DOMAIN_NAMES = ("domain.yml", "domain.yaml", "domain", "domains")
_NOT_THE_PROJECTS = ("node_modules", "results", "__pycache__")
# Training data may hold `responses` too, so that key alone does not show where the domain is.
_OWN_KEYS = ("intents", "entities", "slots", "actions", "e2e_actions", "forms", "session_config")
_KEYS = (*_OWN_KEYS, "responses")
_BUILT_IN_INTENTS = {"nlu_fallback", "restart", "back", "session_start", "out_of_scope"}
_HOW_TO_NAME = "Give its file or folder with --domain, or as domain under [rasa] in autolf.toml."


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


def own_files(project: Path, suffixes: Collection[str] = YAML_SUFFIXES) -> list[Path]:
    """Those of the whole project, without hidden folders, installed packages and results."""

    def is_foreign(folder: Path) -> bool:
        is_generated = folder.name.startswith(".") or folder.name in _NOT_THE_PROJECTS
        return is_generated or is_environment(folder) or leads_back(folder)

    return files_under(project, suffixes, is_foreign)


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


def find_domain(project: Path, named: Path | None, needed: Set[str] | None) -> Path | None:
    """The domain's file or folder.

    `needed` holds the intents that the rules and stories use, and is None if there are no rules
    or stories. Only then may a project do without a domain; otherwise this raises `InputError`.
    """
    if named:
        if not (project / named).exists():
            raise InputError(f"{project / named}: the domain is not there. {_HOW_TO_NAME}")
        if needed is not None and not domain_files(project / named):
            raise InputError(f"{project / named}: holds no Rasa domain. {_HOW_TO_NAME}")
        return project / named
    usual = next((path for path in usual_domains(project) if domain_files(path)), None)
    if needed is None:
        return usual
    lacking = needed - _BUILT_IN_INTENTS - _intents(domain_files(usual))
    if usual and not lacking:
        return usual
    parts = [file for file in _parts_in(project) if file.root.pairs().keys() & set(_OWN_KEYS)]
    if usual:
        if others := [file for file in parts if lacking & _intents([file])]:
            raise _unclear(project, [usual, *(file.source.path for file in others)])
        return usual
    if not parts:
        raise InputError(
            f"{project}: it has rules or stories, but no domain was found. {_HOW_TO_NAME}"
        )
    return _home_of(project, parts)


def domain_files(domain: Path | None) -> list[YamlFile]:
    """The files that Rasa merges into one domain."""
    if domain is None:
        return []
    is_whole_project = (domain / "data").is_dir()
    paths = own_files(domain) if is_whole_project else files_under(domain, YAML_SUFFIXES)
    sources = (s for s in map(Source.read, paths) if s.path == domain or _may_be_domain(s))
    files = (YamlFile(source, parse_yaml(source)) for source in sources)
    return [file for file in files if file.root.pairs().keys() & set(_KEYS)]


def _may_be_domain(source: Source) -> bool:
    """Spares parsing the examples, where the domain lies among them."""
    return bool(re.search(rf"""\b(?:{"|".join(_KEYS)})["']? *:""", source.text))


def _parts_in(project: Path) -> list[YamlFile]:
    parts = []
    for path in own_files(project):
        source = None
        # Other programs' files may be anything, and need not parse.
        with suppress(InputError):
            source = Source.read(path)
        if source and re.search(rf"(?:^|\r)(?:{'|'.join(_OWN_KEYS)}):", source.text, re.MULTILINE):
            parts.append(YamlFile(source, parse_yaml(source)))
    return parts


def _home_of(project: Path, parts: list[YamlFile]) -> Path:
    data = project / "data"
    in_data = [file for file in parts if file.source.path.is_relative_to(data)]
    if in_data and _intents(in_data) == _intents(parts):
        return data
    paths = [file.source.path for file in parts]
    folder = Path(os.path.commonpath([path.parent for path in paths]))
    if folder == project and len(paths) == 1:
        return paths[0]
    # Files that list the same intents are alternatives, as for two languages, and not parts.
    repeats = sum(len(_intents([file])) for file in parts) > len(_intents(parts))
    if folder == project or repeats:
        raise _unclear(project, paths)
    return folder


def _intents(files: Iterable[YamlFile]) -> set[str]:
    return {name for file in files for name in file.root.get("intents").names()}


def _unclear(project: Path, paths: list[Path]) -> InputError:
    listed = ", ".join(os.path.relpath(path, project) for path in paths[:5])
    return InputError(f"{project}: the domain could be any or all of {listed}. {_HOW_TO_NAME}")
