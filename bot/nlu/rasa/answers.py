"""Responses that maintainers gave for new intents, until the project has them."""

import json
import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from labeling.atomic import replacing
from labeling.errors import InputError
from storage.formats.intent_edit import IntentEdit
from storage.rasa.assistant import read_assistant
from storage.rasa.new_intent import add_intent

_LOG = logging.getLogger(__name__)


class WaitingAnswers:
    """They reach the project as examples do, with a deployment, so one path writes its files."""

    def __init__(self, folder: Path, edits: Callable[[], Sequence[IntentEdit]]) -> None:
        self._edits = edits
        self._path = folder / "answers.json"
        self._lock = FileLock(folder / "answers.lock")

    def by_intent(self) -> dict[str, str]:
        """An intent that is renamed or split before it is written passes its response on."""
        answers = self._stored()
        for edit in self._edits():
            old, new = (edit.new, edit.old) if edit.is_withdrawn else (edit.old, edit.new)
            if edit.kind != "delete" and old in answers:
                answers.setdefault(new, answers[old])
        return answers

    def _stored(self) -> dict[str, str]:
        try:
            return TypeAdapter(dict[str, str]).validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return {}
        except ValidationError:
            _LOG.warning("%s is damaged; the next retraining asks for its responses", self._path)
            return {}

    def add(self, intent: str, response: str) -> None:
        with self._lock:
            self._keep(self._stored() | {intent: response})

    def write_into(self, project: Path, domain: Path | None, intents: Collection[str]) -> None:
        for intent, response in self.by_intent().items():
            if intent in intents:
                add_intent(project, intent, response, domain)

    def forget_those_in(self, project: Path, domain: Path | None) -> None:
        """From then on the files decide: an answer that people delete stays deleted."""
        # While the domain cannot be read, they go on waiting.
        with self._lock, suppress(InputError):
            if waiting := self._stored():
                assistant = read_assistant(project, domain)
                self._keep({k: v for k, v in waiting.items() if not assistant.answers(k)})

    def _keep(self, answers: dict[str, str]) -> None:
        with replacing(self._path) as file:
            file.write(json.dumps(answers).encode())
