"""autolf's own copies of models, so that the way back depends on nobody else's folder."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from bot.nlu.interface import Model
from bot.nlu.rasa.archive import copy_model, find_archive
from labeling.atomic import replacing
from storage.rasa.assistant import dialogue_files, read_assistant
from storage.rasa.layout import domain_files


class KeptModels:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "models"
        self._last_trained = folder / "last-trained.json"

    def keep(self, model_id: str, path: Path) -> Model:
        model = Model(model_id, self._path_of(model_id))
        copy_model(path, model.path)
        return model

    def find(self, model_id: str, elsewhere: Iterable[Path]) -> Model | None:
        if self._path_of(model_id).exists():
            return Model(model_id, self._path_of(model_id))
        path = find_archive(model_id, elsewhere)
        return self.keep(model_id, path) if path else None

    def note_trained(self, model: Model, fingerprint: str) -> None:
        with replacing(self._last_trained) as file:
            file.write(json.dumps({model.id: fingerprint}).encode())

    def is_outdated(self, model: Model, fingerprint: str) -> bool:
        noted = json.loads(self._last_trained.read_bytes()) if self._last_trained.exists() else {}
        return noted.get(model.id, fingerprint) != fingerprint

    def _path_of(self, model_id: str) -> Path:
        return self._folder / f"{model_id}.tar.gz"


def fingerprint_of(project: Path, config: Path, domain: Path | None) -> str:
    """Changes with all that a model learns beside the examples."""
    parts = domain_files(read_assistant(project, domain).domain)
    files = [*parts, *dialogue_files(project / "data")]
    contents = repr([(project / config).read_bytes(), *(file.source.text for file in files)])
    return hashlib.sha256(contents.encode()).hexdigest()
