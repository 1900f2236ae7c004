"""A Rasa assistant, as the jobs see an NLU."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from bot.nlu.interface import Deployment, Model, NLUUnavailable, TrainingFailed
from bot.nlu.rasa import checks, rollout
from bot.nlu.rasa.answers import WaitingAnswers
from bot.nlu.rasa.archive import find_archive, read_archive
from bot.nlu.rasa.endpoints import read_endpoints
from bot.nlu.rasa.pull_request import propose
from bot.nlu.rasa.server import RasaServer
from bot.nlu.rasa.settings import TOKEN_VARIABLE, RasaSettings
from bot.nlu.rasa.upstream import Upstream
from bot.nlu.rasa.working_tree import WorkingTree
from bot.nlu.rasa.workshop import Workshop
from labeling.errors import InputError
from labeling.examples import Example, TrainingData
from labeling.gate import Trial
from labeling.prediction import Prediction
from storage.rasa import writer
from storage.rasa.assistant import read_assistant
from storage.rasa.new_intent import check_answer
from storage.rasa.reader import read_rasa

_ENOUGH_HELD_OUT = 150


class RasaNLU:
    def __init__(self, settings: RasaSettings, project: Path, folder: Path) -> None:
        """`folder` is for autolf's own files: models, the scratch copy and Rasa's logs."""
        folder.mkdir(parents=True, exist_ok=True)
        self._settings = settings
        self._project = project.resolve()
        self._folder = folder.resolve()
        self._source = (
            Upstream(self._project, settings, self._folder)
            if settings.deploy == "pull-request"
            else WorkingTree(self._project, settings.config, self._folder)
        )
        self._answers = WaitingAnswers(self._folder)
        self._last_read: TrainingData | None = None
        self._workshop: Workshop | None = None

    def close(self) -> None:
        if self._workshop:
            self._workshop.close()
            self._workshop = None

    def read_project(self) -> TrainingData:
        with self._source.current() as project:
            self._last_read = read_rasa(project)
            self._answers.forget_those_in(project)
        return self._last_read

    def serving(self) -> str | None:
        return self._server.model_id() if self._settings.server else None

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        if not self._settings.server:
            return [Prediction(None, 0.0, "none", fallback=True) for _ in texts]
        return self._server.parse(texts)

    def reply(self, sender: str, text: str, origin: str) -> list[str]:
        """Pass a Slack message on to the assistant. Raises `NLUUnavailable`."""
        return self._server.reply(sender, text, origin)

    def add_answer(self, intent: str, response: str) -> None:
        """Have the next model answer a new intent, by a domain entry, a response and a rule."""
        check_answer(intent, response)
        self._answers.add(intent, response)

    @property
    def gate_folds(self) -> int:
        """Each fold costs two trainings, and holds out a fifth of the examples."""
        fifth = max(len(self._known.examples) / 5, 1)
        return self._settings.gate_folds or math.ceil(_ENOUGH_HELD_OUT / fifth)

    def trainable(self, examples: Sequence[Example]) -> list[Example]:
        """An intent that nothing handles would be predicted, and met with silence."""
        accepted = {*self._known.intents, *self._answers.by_intent()}
        if new := {example.intent for example in examples} - accepted:
            with self._source.current() as project:
                accepted.update(filter(read_assistant(project).answers, new))
        return [example for example in examples if example.intent in accepted]

    def trial(self, examples: Sequence[Example], held_out: Sequence[str]) -> Trial:
        with self._trained(examples) as (workshop, path):
            server = workshop.serve()
            if not read_archive(path).has_dialogue:
                return Trial(server.parse(held_out))
            return Trial(server.parse(held_out), checks.passed_stories(server, workshop.copy))

    def train(self, examples: Sequence[Example]) -> Model:
        with self._trained(examples) as (workshop, path):
            archive = read_archive(path)
            checks.smoke_test(workshop.serve(), examples, archive.has_dialogue)
            return self._keep(archive.model_id, path)

    def keep_serving(self) -> Model | None:
        try:
            model_id = self.serving()
        except NLUUnavailable:
            if self._deploys_itself:
                raise
            return None
        path = self._find_model(model_id) if model_id else None
        return self._keep(model_id, path) if model_id and path else None

    def question_before_deploying(self) -> str | None:
        costs = []
        if self._settings.deploy == "swap" and self._keeps_conversations_in_memory():
            costs.append("a swap erases the server's conversations, which it keeps in memory")
        if self._deploys_itself and (serving := self.serving()) and not self._find_model(serving):
            costs.append(
                f"the serving model's file is not in {self._project / self._settings.models}, "
                "so autolf cannot roll back to it"
            )
        return ", and ".join(costs) or None

    def deploy(self, model: Model, examples: Sequence[Example], report: str) -> Deployment:
        change = self._change_to(examples)
        try:
            if isinstance(self._source, Upstream):
                return Deployment(False, propose(self._source, self._settings, change, report))
            if self._deploys_itself:
                self._roll_out(model)
                done = f"The server now reports model {model.id}."
            else:
                done = f"No way to deploy is chosen. The model is {model.path}."
        except InputError as error:
            return Deployment(False, str(error))
        return Deployment(self._deploys_itself, f"{done} {self._write(self._source, change)}")

    @cached_property
    def _server(self) -> RasaServer:
        return RasaServer(self._settings.server or "", os.environ.get(TOKEN_VARIABLE, ""))

    @property
    def _known(self) -> TrainingData:
        return self._last_read or self.read_project()

    @property
    def _deploys_itself(self) -> bool:
        return self._settings.deploy in ("swap", "publish")

    def _change_to(self, examples: Sequence[Example]) -> Callable[[Path], None]:
        """Only the difference from the last reading, so that people's edits since then stand."""
        before = {_identity(example): example for example in self._known.examples}
        after = {_identity(example): example for example in examples}

        def change(project: Path) -> None:
            self._answers.write_into(project, {example.intent for example in examples})
            writer.change(
                project,
                add=[example for key, example in after.items() if key not in before],
                remove=[example for key, example in before.items() if key not in after],
            )

        return change

    @contextmanager
    def _trained(self, examples: Sequence[Example]) -> Iterator[tuple[Workshop, Path]]:
        try:
            workshop = self._workshop = self._workshop or Workshop(self._settings, self._folder)
            with self._source.current() as project:
                # Half-finished work must not reach the people who rely on the assistant.
                if self._deploys_itself and (edited := self._source.peoples_edits()):
                    raise TrainingFailed(f"{_uncommitted(edited)}. Commit them, then retrain.")
                workshop.copy_project(project)
            self._answers.write_into(workshop.copy, {example.intent for example in examples})
            writer.sync(workshop.copy, examples)
            path = workshop.train()
            if read_assistant(workshop.copy).has_dialogue and not read_archive(path).has_dialogue:
                raise TrainingFailed(
                    "Rasa built an NLU-only model, which would silence the assistant. "
                    "Check that it finds the domain, the rules and the stories."
                )
            yield workshop, path
        except (InputError, OSError) as error:
            self.close()
            raise TrainingFailed(self._without_users_texts(str(error), examples)) from None

    def _without_users_texts(self, cause: str, examples: Sequence[Example]) -> str:
        """The cause is posted in a channel, and Rasa's errors may quote an example."""
        for example in examples:
            if " " in example.text:
                cause = cause.replace(example.text, "…")
        return cause

    def _roll_out(self, model: Model) -> None:
        settings = self._settings
        is_silent = not read_archive(model.path).has_dialogue
        if self._server.model_id() and is_silent and self._server.has_dialogue():
            raise rollout.NotDeployed("The model is NLU-only, and would silence the assistant.")
        if settings.deploy == "publish" and settings.publish_to:
            target = self._project / settings.publish_to
            rollout.publish(self._server, model, target, settings.deploy_minutes)
        else:
            rollout.swap(self._server, model, self._project, settings)

    def _write(self, tree: WorkingTree, change: Callable[[Path], None]) -> str:
        try:
            if edited := tree.peoples_edits():
                return f"The files are left alone: {_uncommitted(edited)}."
            tree.edit(change)
        except (InputError, OSError) as error:
            return f"The files could not be updated: {error}"
        return "The project's files hold its examples."

    def _keeps_conversations_in_memory(self) -> bool:
        return not self._settings.tracker_store and read_endpoints(self._project).forgets_on_swap

    def _kept_path(self, model_id: str) -> Path:
        return self._folder / "models" / f"{model_id}.tar.gz"

    def _find_model(self, model_id: str) -> Path | None:
        if self._kept_path(model_id).exists():
            return self._kept_path(model_id)
        published = [self._project / path for path in [self._settings.publish_to] if path]
        trained = (self._project / self._settings.models).glob("*.tar.gz")
        return find_archive(model_id, [*published, *trained])

    def _keep(self, model_id: str, path: Path) -> Model:
        kept = self._kept_path(model_id)
        if path != kept:
            rollout.copy_model(path, kept)
        return Model(model_id, kept)


def _identity(example: Example) -> tuple[str, str]:
    return example.text, example.intent


def _uncommitted(files: Sequence[str]) -> str:
    return f"there are uncommitted edits in {', '.join(files[:5])}"
