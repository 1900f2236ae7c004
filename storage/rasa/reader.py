"""Rasa training data, read as Rasa's own loader reads it."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from labeling.errors import InputError
from labeling.examples import TrainingData
from storage.formats.foreign import refuse_foreign
from storage.rasa import layout
from storage.rasa.assistant import refuse_flows
from storage.rasa.nlu_file import NluFile
from storage.rasa.nlu_json import read_json_file
from storage.rasa.nlu_yaml import read_yaml_file
from storage.rasa.source import Source
from storage.rasa.yaml_tree import parse_yaml

_LOG = logging.getLogger(__name__)


def read_rasa(path: Path) -> TrainingData:
    """The training data of a project, a folder of data, or one YAML or JSON file."""
    files = read_nlu_files(path)
    examples = tuple(dict.fromkeys(entry.example for file in files for entry in file.entries))
    if not examples and path.is_dir():
        refuse_flows(layout.data_path(path))
        refuse_foreign(layout.data_path(path))
    inline_synonyms = (
        {entity.value: [words]}
        for example in examples
        for entity in example.entities
        if (words := example.text[entity.start : entity.end]) != entity.value
    )
    return TrainingData(
        examples,
        regexes=_merged(file.regexes for file in files),
        lookups=_merged(file.lookups for file in files),
        synonyms=_merged([*(file.synonyms for file in files), *inline_synonyms]),
        language=_project_language(path),
    )


def _project_language(path: Path) -> str | None:
    """The `language` in the config of the project that this path belongs to."""
    project = layout.project_of(path)
    config = layout.config_path(project) if project else None
    return (parse_yaml(Source.read(config)).get("language").text or None) if config else None


def read_nlu_files(path: Path) -> list[NluFile]:
    if not path.is_dir():
        return [_read_named_file(path)]
    paths = layout.files_under(layout.data_path(path), (*layout.YAML_SUFFIXES, ".json"))
    files = (read_nlu_file(source) for source in map(Source.read, paths) if _rasa_loads(source))
    return [file for file in files if file]


def read_nlu_file(source: Source) -> NluFile | None:
    """None for a file of a format version that Rasa skips."""
    return read_json_file(source) if source.is_json else read_yaml_file(source)


def _read_named_file(path: Path) -> NluFile:
    refuse_foreign(path)
    file = read_nlu_file(Source.read(path))
    if file is None:
        raise InputError(f'{path}: its `version` is newer than "3.1", so Rasa 3.6 skips it')
    if file.root and "nlu" not in file.root.pairs():
        raise InputError(f"{path}: not Rasa training data: it has no `nlu:` key")
    return file


def _rasa_loads(source: Source) -> bool:
    if source.is_json:
        is_data = '"rasa_nlu_data"' in source.text
        hidden = is_data and source.stored.startswith("\ufeff")
    else:
        is_data = layout.mentions_key(source, "nlu", "responses")
        hidden = not is_data and source.text.startswith("nlu:")
    if hidden:
        _LOG.warning("%s: skipped, as Rasa skips it for its byte order mark", source.path)
    return is_data and not hidden


def _merged(tables: Iterable[Mapping[str, list[str]]]) -> dict[str, tuple[str, ...]]:
    merged: dict[str, list[str]] = defaultdict(list)
    for table in tables:
        for name, values in table.items():
            merged[name] += values
    return {name: tuple(dict.fromkeys(values)) for name, values in merged.items() if values}
