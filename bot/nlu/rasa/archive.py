"""Rasa's model files."""

import json
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from labeling.atomic import replacing
from labeling.errors import InputError


@dataclass(frozen=True)
class Archive:
    model_id: str
    has_dialogue: bool
    """False for an NLU-only model, which parses but never answers."""
    intents: frozenset[str]
    """Those that its domain lists."""


def read_archive(path: Path) -> Archive:
    try:
        with tarfile.open(path) as archive:
            metadata = json.load(archive.extractfile("metadata.json"))  # type: ignore[arg-type]
        # An intent with options is a mapping from its name to those.
        listed = metadata["domain"].get("intents") or ()
        intents = frozenset(next(iter(i)) if isinstance(i, dict) else str(i) for i in listed)
        return Archive(metadata["model_id"], metadata["core_target"] is not None, intents)
    except (OSError, EOFError, KeyError, ValueError, tarfile.TarError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read as a Rasa 3 model ({error})") from None


def find_archive(model_id: str, candidates: Iterable[Path]) -> Path | None:
    files = [path for path in candidates if path.is_file()]
    for path in sorted(files, key=lambda path: path.stat().st_mtime, reverse=True):
        try:
            if read_archive(path).model_id == model_id:
                return path
        except InputError:
            continue  # a model of Rasa 2, say
    return None


def copy_model(source: Path, target: Path) -> None:
    with source.open("rb") as original, replacing(target) as copy:
        shutil.copyfileobj(original, copy)
        # Rasa and web servers commonly run as other users.
        os.fchmod(copy.fileno(), 0o644)
