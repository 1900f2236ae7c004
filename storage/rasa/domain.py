"""Finding and reading a project's domain, which Rasa lets lie anywhere."""

import os
import re
from collections.abc import Iterable, Set
from contextlib import suppress
from pathlib import Path

from labeling.errors import InputError
from storage.rasa import layout
from storage.rasa.source import Source
from storage.rasa.yaml_tree import YamlFile, parse_yaml

# Training data may hold `responses` too, so that key alone does not show where the domain is.
_OWN_KEYS = ("intents", "entities", "slots", "actions", "e2e_actions", "forms", "session_config")
_KEYS = (*_OWN_KEYS, "responses")
_BUILT_IN_INTENTS = {"nlu_fallback", "restart", "back", "session_start", "out_of_scope"}
_HOW_TO_NAME = "Give its file or folder with --domain, or as domain under [rasa] in autolf.toml."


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
    usual = next((path for path in layout.usual_domains(project) if domain_files(path)), None)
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
    paths = (
        layout.own_yaml_files(domain)
        if is_whole_project
        else layout.files_under(domain, layout.YAML_SUFFIXES)
    )
    sources = (s for s in map(Source.read, paths) if s.path == domain or _may_be_domain(s))
    files = (YamlFile(source, parse_yaml(source)) for source in sources)
    return [file for file in files if file.root.pairs().keys() & set(_KEYS)]


def _may_be_domain(source: Source) -> bool:
    """Spares parsing the examples, where the domain lies among them."""
    return bool(re.search(rf"""\b(?:{"|".join(_KEYS)})["']? *:""", source.text))


def _parts_in(project: Path) -> list[YamlFile]:
    parts = []
    for path in layout.own_yaml_files(project):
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
