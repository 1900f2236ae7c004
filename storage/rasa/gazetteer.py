"""A gazetteer, from a JSON or YAML file of types and their terms, or from a Rasa project."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from labeling.errors import InputError
from labeling.patterns.gazetteer import from_training_data, validated
from storage.formats.text_file import parse_json
from storage.rasa.reader import read_rasa
from storage.rasa.source import Source
from storage.rasa.yaml_tree import Node, parse_yaml

_RASA_KEYS = {"nlu", "rasa_nlu_data"}


def read_gazetteer(path: Path) -> dict[str, tuple[str, ...]]:
    if path.is_dir():
        return _from_rasa(path)
    source = Source.read(path)
    entries = list(_json_entries(source) if source.is_json else _yaml_entries(source))
    if not entries:
        raise InputError(f"{path}: the gazetteer holds no type")
    if any(isinstance(content, dict) and _RASA_KEYS & content.keys() for _, content in entries):
        return _from_rasa(path)
    gazetteer = {}
    for position, content in entries:
        try:
            gazetteer.update(validated(content))
        except InputError as error:
            raise source.error(position, str(error)) from None
    return gazetteer


def _from_rasa(path: Path) -> dict[str, tuple[str, ...]]:
    gazetteer = from_training_data(read_rasa(path))
    if not gazetteer:
        raise InputError(f"{path}: no lookup table, synonym or entity to make a gazetteer from")
    return gazetteer


def _json_entries(source: Source) -> Iterator[tuple[int, Any]]:
    """Each type as a gazetteer of its own, with its position in the file."""
    content = parse_json(source.text, source.path)
    if not isinstance(content, dict):
        yield 0, content
        return
    keys = re.finditer(r'("(?:[^"\\]|\\.)*")(\s*:)?', source.text)
    positions = {json.loads(key[1]): key.start() for key in keys if key[2]}
    for name, terms in content.items():
        yield positions[name], {name: terms}


def _yaml_entries(source: Source) -> Iterator[tuple[int, Any]]:
    root = parse_yaml(source)
    if root.kind not in ("mapping", "null"):
        yield root.start, _value(root)
    for name, (key, terms) in root.pairs().items():
        yield key.start, {name: _value(terms)}


def _value(node: Node) -> Any:
    """Every scalar is text, so that `no` and `007` stay as they were written."""
    if node.kind == "mapping":
        return {name: _value(value) for name, (_, value) in node.pairs().items()}
    return [_value(item) for item in node.items] if node.kind == "list" else node.text
