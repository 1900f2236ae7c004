"""What Rasa Pro needs of a project beside its training files: `.env` and the model groups."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import yaml

from bot.nlu.rasa.process import OUR_SECRETS
from storage.rasa.source import Source
from storage.rasa.yaml_tree import parse_yaml

_ENV = ".env"
_ENDPOINTS = "endpoints.yml"
_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export +)?(\w+) *= *["']?([^\s"']*).*\n?""", re.MULTILINE)
# Replacing a shorter value wherever it occurs would garble ordinary words.
_SHORTEST_SECRET = 8


def copy_settings(project: Path, home: Path, copy: Path) -> None:
    """`home` is the maintainer's folder, which has what git ignores, where `project` does not."""
    for name, wanted in ((_ENV, _without_our_secrets), (_ENDPOINTS, _only_model_groups)):
        # One that belongs to another user must not stop an open-source Rasa, which needs neither.
        paths = (project / name, home / name)
        original = next((p for p in paths if p.is_file() and os.access(p, os.R_OK)), None)
        if original and (content := wanted(original)):
            (copy / name).touch(mode=0o600)
            (copy / name).write_text(content, encoding="utf-8", errors="surrogateescape")


def without_secrets(cause: str, copy: Path) -> str:
    """Rasa's errors are posted in a channel, and may quote a licence or a key."""
    for secret in sorted(_secrets_in(copy), key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            cause = cause.replace(secret, "[secret]")
    return cause


def _secrets_in(copy: Path) -> Iterator[str]:
    if (copy / _ENV).exists():
        yield from (value for _, value in _ASSIGNMENT.findall(_read(copy / _ENV)))
    if (copy / _ENDPOINTS).exists():
        pattern = r"""(?:key|token|secret)\w*: *["']?([^\s"',}$]+)"""
        yield from re.findall(pattern, _read(copy / _ENDPOINTS))


def _without_our_secrets(path: Path) -> str:
    return _ASSIGNMENT.sub(
        lambda line: "" if line[1].startswith(OUR_SECRETS) else line[0], _read(path)
    )


def _only_model_groups(path: Path) -> str:
    """Every other key leads to something live: a tracker store, a broker, an action server."""
    if "model_groups" not in _read(path):
        return ""
    source = Source.read(path)
    if not parse_yaml(source).get("model_groups").items:
        return ""
    # As nodes, values keep their quoting, which decides whether Rasa expands `${NAME}`.
    root = cast(yaml.MappingNode, yaml.compose(source.text, Loader=yaml.CSafeLoader))
    root.value = [(key, value) for key, value in root.value if key.value == "model_groups"]
    return yaml.serialize(root, allow_unicode=True)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape")
