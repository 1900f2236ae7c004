"""Rasa's model files, and autolf's own copies of them for rolling back."""

import gzip
import hashlib
import json
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bot.nlu.interface import Model
from labeling.atomic import replacing
from labeling.errors import InputError
from storage.rasa.assistant import dialogue_files, read_assistant
from storage.rasa.layout import domain_files


@dataclass(frozen=True)
class Archive:
    model_id: str
    has_dialogue: bool
    """False for an NLU-only model, which parses but never answers."""
    intents: frozenset[str]
    """Those that its domain lists."""


def read_archive(path: Path) -> Archive:
    """Reads to the end, where gzip's checksum shows damage anywhere in the file."""
    metadata = {}
    try:
        with gzip.open(path) as file, tarfile.open(fileobj=file, mode="r|") as archive:
            for member in archive:
                if member.name == "metadata.json":
                    metadata = json.load(archive.extractfile(member))  # type: ignore[arg-type]
            file.seek(0, os.SEEK_END)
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


class KeptModels:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "models"
        self._last_trained = folder / "last-trained.json"

    def keep(self, model_id: str, path: Path) -> Model:
        model = Model(model_id, self._path_of(model_id))
        copy_model(path, model.path)
        return model

    def find(self, model_id: str, elsewhere: Iterable[Path]) -> Model | None:
        if find_archive(model_id, [self._path_of(model_id)]):
            return Model(model_id, self._path_of(model_id))
        path = find_archive(model_id, elsewhere)
        return self.keep(model_id, path) if path else None

    def intact(self, model: Model, elsewhere: Iterable[Path]) -> Model:
        """The model, copied anew from `elsewhere` if its file is damaged or gone."""
        if find_archive(model.id, [model.path]):
            return model
        if found := self.find(model.id, elsewhere):
            return found
        raise InputError(
            f"{model.path} is damaged or gone, and the project has no other copy of that model. "
            "The server is left as it was. Restore the file from a backup, or train a new model."
        )

    def note_trained(self, model: Model, fingerprint: str) -> None:
        kept = {id_: noted for id_, noted in self._noted().items() if self._path_of(id_).exists()}
        with replacing(self._last_trained) as file:
            file.write(json.dumps(kept | {model.id: fingerprint}).encode())

    def was_trained_on(self, model: Model, fingerprint: str) -> bool:
        return self._noted().get(model.id) == fingerprint

    def is_outdated(self, model: Model, fingerprint: str) -> bool:
        return self._noted(strict=True).get(model.id, fingerprint) != fingerprint

    def _noted(self, *, strict: bool = False) -> dict[str, str]:
        """The models' fingerprints. Unless `strict`, a damaged record has none."""
        try:
            return TypeAdapter(dict[str, str]).validate_json(self._last_trained.read_bytes())
        except FileNotFoundError:
            return {}
        except ValidationError:
            if not strict:
                return {}
            raise InputError(
                f"{self._last_trained} is damaged, so autolf cannot tell whether the model still "
                "fits the project. `autolf run retrain` trains a new one, and mends that file."
            ) from None

    def _path_of(self, model_id: str) -> Path:
        return self._folder / f"{model_id}.tar.gz"


def fingerprint_of(project: Path, config: Path, domain: Path | None) -> str:
    """Changes with all that a model learns beside the examples."""
    parts = domain_files(read_assistant(project, domain).domain)
    files = [*parts, *dialogue_files(project / "data")]
    contents = repr([(project / config).read_bytes(), *(file.source.text for file in files)])
    return hashlib.sha256(contents.encode()).hexdigest()
