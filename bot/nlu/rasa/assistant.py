"""A Rasa assistant, as the jobs see an NLU."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from bot.nlu.interface import (
    NLU,
    NO_MODEL,
    Deployment,
    FileChanges,
    Model,
    NLUUnavailable,
    TrainingFailed,
    Trial,
    Writing,
)
from bot.nlu.rasa import checks, rollout
from bot.nlu.rasa.answers import WaitingAnswers
from bot.nlu.rasa.endpoints import read_endpoints
from bot.nlu.rasa.intent_edits import WaitingEdits
from bot.nlu.rasa.models import KeptModels, fingerprint_of, read_archive
from bot.nlu.rasa.scratch import ScratchCopy
from bot.nlu.rasa.server import RasaServer
from bot.nlu.rasa.settings import TOKEN_VARIABLE, RasaSettings
from bot.nlu.rasa.upstream import Upstream, propose
from bot.nlu.rasa.working_tree import WorkingTree
from labeling.errors import InputError
from labeling.examples import Example, Prediction, TrainingData
from storage.formats.intent_edit import IntentEdit
from storage.rasa import layout, writer
from storage.rasa.assistant import Assistant, duckling_entities, read_assistant, refuse_flows
from storage.rasa.markup import annotated, as_written, example_as_written
from storage.rasa.new_intent import check_answer
from storage.rasa.parse_reply import is_payload
from storage.rasa.reader import read_rasa


class RasaNLU(NLU):
    has_own_replies = writes_files = True

    def __init__(
        self,
        settings: RasaSettings,
        project: Path,
        folder: Path,
        edits: Callable[[], Sequence[IntentEdit]] = tuple,
    ) -> None:
        """`folder` is for autolf's own files: models, the scratch copy and Rasa's logs.

        `edits` gives the changes of intents that the project has yet to show.
        """
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.deploys_itself, self.relays = settings.deploys_itself, settings.relay
        self.tracker_store, self.silent_hours = settings.tracker_store, settings.silent_hours
        self.opens_pull_requests = settings.deploy == "pull-request"
        self._settings = settings
        self._project = project.resolve()
        self._folder = folder.resolve()
        self._domain = settings.domain_in(self._project)
        self._source = (
            Upstream(self._project, settings, self._folder)
            if settings.deploy == "pull-request"
            else WorkingTree(self._project, settings.config, self._folder, self._domain)
        )
        self._answers = WaitingAnswers(self._folder, edits)
        self._edits = WaitingEdits(edits, self._folder)
        self._models = KeptModels(self._folder)
        self._last_read: TrainingData | None = None
        self._scratch: ScratchCopy | None = None

    def close(self) -> None:
        if self._scratch:
            self._scratch.close()
            self._scratch = None

    def read_project(self) -> TrainingData:
        with self._source.current() as project:
            refuse_flows(layout.data_path(project))
            self._last_read = read_rasa(project)
        return self._last_read

    def serving(self) -> str | None:
        return self._server.model_id() if self._settings.server else None

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        if not self._settings.server:
            return [Prediction(None, 0.0, NO_MODEL, fallback=True) for _ in texts]
        return self._server.parse(texts)

    def is_payload(self, text: str) -> bool:
        return is_payload(text)

    def as_written(self, text: str) -> str:
        return as_written(text)

    def assistant(self, *, strict: bool = True) -> Assistant:
        try:
            return read_assistant(self._project, self._domain)
        except InputError:
            if strict:
                raise
            return Assistant(duckling_entities=duckling_entities(self._project))

    def checks(self) -> dict[str, Callable[[], object]]:
        from bot.nlu.rasa.doctor import checks_of

        return checks_of(self, self._settings, self._project, self._folder)

    def reply(self, sender: str, text: str, origin: str) -> list[str]:
        return self._server.reply(sender, text, origin)

    def add_answer(self, intent: str, response: str) -> None:
        """Have the next model answer a new intent, by a domain entry, a response and a rule."""
        check_answer(intent, response)
        self._answers.add(intent, response)

    def preview(
        self, edits: Sequence[IntentEdit], before: Sequence[Example], after: Sequence[Example]
    ) -> FileChanges:
        with self._source.current() as project:
            return self._edits.preview(project, self._domain, edits, before, after)

    def test_examples(self) -> list[Example]:
        with self._source.current() as project:
            tests = project / "tests"
            return list(read_rasa(tests).examples) if tests.is_dir() else []

    def trainable(self, examples: Sequence[Example]) -> list[Example]:
        """An intent that nothing handles would be predicted, and met with silence."""
        accepted = self._edits.answered([*self._known.intents, *self._answers.by_intent()])
        if new := {example.intent for example in examples} - accepted:
            with self._source.current() as project:
                accepted.update(filter(read_assistant(project, self._domain).answers, new))
        return [example for example in examples if example.intent in accepted]

    def trial(self, examples: Sequence[Example], texts: Sequence[str]) -> Trial:
        with self._scratch_for(examples) as scratch:
            self._add_examples(scratch, examples)
            return checks.trial(scratch.train(), scratch.serve(), scratch.copy, texts)

    def try_out(self, model: Model, texts: Sequence[str]) -> Trial:
        assert self._scratch, "only a model that was just trained can be tried"
        try:
            return checks.trial(model.path, self._scratch.serve(), self._scratch.copy, texts)
        except (InputError, OSError) as error:
            raise TrainingFailed(self._scratch.with_original_paths(str(error))) from None

    def train(self, examples: Sequence[Example]) -> Model:
        with self._scratch_for(examples) as scratch:
            fingerprint = fingerprint_of(scratch.copy, Path("config.yml"), scratch.domain)
            self._add_examples(scratch, examples)
            path = scratch.train()
            archive = read_archive(path)
            checks.smoke_test(scratch.serve(), examples, archive.has_dialogue)
            model = self._models.keep(archive.model_id, path)
        self._models.note_trained(model, fingerprint)
        return model

    def check_training(self) -> None:
        """Have Rasa train the project for one epoch. Raises `InputError` with Rasa's reason."""
        # In a folder of its own, so as not to wait for a retraining.
        with closing(ScratchCopy(self._settings, self._folder / "check")) as scratch:
            with self._source.current() as project:
                scratch.copy_project(project, self._project)
            try:
                scratch.train_briefly()
            except InputError as error:
                raise TrainingFailed(scratch.with_original_paths(str(error))) from None

    def keep_serving(self) -> Model | None:
        model_id = self.serving()
        return self._models.find(model_id, self._projects_models()) if model_id else None

    def cost_of_swapping(self) -> str | None:
        settings = self._settings
        is_in_memory = not settings.tracker_store and read_endpoints(self._project).forgets_on_swap
        if settings.deploy == "swap" and is_in_memory:
            return "a swap erases the server's conversations, which it keeps in memory"
        return None

    def question_before_deploying(self) -> str | None:
        settings, costs = self._settings, list(filter(None, [self.cost_of_swapping()]))
        with suppress(NLUUnavailable):
            if settings.deploys_itself and self.serving() and not self.keep_serving():
                costs.append(
                    f"the live model's file is not in {self._project / settings.models}, "
                    "so autolf cannot roll back to it"
                )
        return ", and ".join(costs) or None

    def deploy(self, model: Model, *, rolling_back: bool = False) -> Deployment:
        if self._settings.deploy == "pull-request":
            return Deployment(False, "That is left to the project's own pipeline.")
        if self._settings.deploy == "offer":
            return Deployment(False, f"That is left to you; the model is {model.path}.")
        try:
            model = self._models.intact(model, self._projects_models())
            if not rolling_back:
                self._check_fit(model)
            way = rollout.swap if self._settings.deploy == "swap" else rollout.publish
            way(self._server, model, self._project, self._settings, insist=rolling_back)
        except (InputError, OSError) as error:
            return Deployment(False, str(error))
        return Deployment(True, "Your Rasa server has loaded it.")

    def write(self, examples: Sequence[Example], report: str) -> Writing:
        before = self._known.examples
        skipped: list[tuple[Example, str]] = []

        def change(project: Path) -> None:
            now = self._edits.write_into(project, self._domain, examples, for_good=True)
            self._answers.write_into(project, self._domain, {e.intent for e in examples})
            add, remove = _difference(list(map(now, before)), examples)
            skipped.extend(writer.change(project, add, remove, domain=self._domain).skipped)

        try:
            with self._source.current() as project:
                self._answers.forget_those_in(project, self._domain)
            if isinstance(self._source, Upstream):
                return Writing(propose(self._source, self._settings, change, report), skipped)
            if not any(_difference(before, examples)):
                return Writing()
            if edited := self._source.peoples_edits():
                return Writing(f"The files are left alone: {edited}.")
            self._source.edit(change)
            self._answers.forget_those_in(self._project, self._domain)
        except (InputError, OSError) as error:
            return Writing(f"The project is not updated: {error}", has_failed=True)
        return Writing("The project's files are updated, for you to commit.", skipped)

    def remove(self, lines: Sequence[Example]) -> None:
        def change(project: Path) -> None:
            writer.change(project, remove=lines, domain=self._domain)

        if isinstance(self._source, WorkingTree):
            self._source.edit(change)

    def can_train_again(self, model: Model) -> bool:
        fingerprint = fingerprint_of(self._project, self._settings.config, self._domain)
        return self.deploys_itself and self._models.was_trained_on(model, fingerprint)

    @cached_property
    def _server(self) -> RasaServer:
        return RasaServer(self._settings.server or "", os.environ.get(TOKEN_VARIABLE, ""))

    @property
    def _known(self) -> TrainingData:
        return self._last_read or self.read_project()

    @contextmanager
    def _scratch_for(self, examples: Sequence[Example]) -> Iterator[ScratchCopy]:
        try:
            self._scratch = self._scratch or ScratchCopy(self._settings, self._folder)
            with self._source.current() as project:
                # Half-finished work must not reach the people who rely on the assistant.
                if self._settings.deploys_itself and (edited := self._source.peoples_edits()):
                    raise TrainingFailed(f"Commit first: {edited}.")
                self._scratch.copy_project(project, self._project)
            yield self._scratch
        except (InputError, OSError) as error:
            cause = self._scratch.with_original_paths(str(error)) if self._scratch else str(error)
            self.close()
            raise TrainingFailed(_without_texts(cause, examples)) from None

    def _add_examples(self, scratch: ScratchCopy, examples: Sequence[Example]) -> None:
        self._edits.write_into(scratch.copy, scratch.domain, examples, for_good=False)
        self._answers.write_into(scratch.copy, scratch.domain, {e.intent for e in examples})
        writer.sync(scratch.copy, examples, domain=scratch.domain)

    def _projects_models(self) -> list[Path]:
        settings = self._settings
        published = [self._project / settings.publish_to] if settings.publish_to else []
        return [*published, *(self._project / settings.models).glob("*.tar.gz")]

    def _check_fit(self, model: Model) -> None:
        fingerprint = fingerprint_of(self._project, self._settings.config, self._domain)
        if self._models.is_outdated(model, fingerprint):
            raise InputError("The domain, rules, stories or config changed after its training.")
        archive = read_archive(model.path)
        checks.has_intents(archive)
        if self._server.model_id() and not archive.has_dialogue and self._server.has_dialogue():
            raise InputError("The model has no rules or stories, and would silence the assistant.")


def _difference(
    old: Sequence[Example], new: Sequence[Example]
) -> tuple[list[Example], list[Example]]:
    """What to add, and what to remove."""
    before, after = ({(e.text, e.intent): e for e in some} for some in (old, new))
    add = [example for key, example in after.items() if key not in before]
    return add, [example for key, example in before.items() if key not in after]


def _without_texts(cause: str, examples: Sequence[Example]) -> str:
    """The cause is posted in a channel, and Rasa's errors may quote a user's example."""
    for example in sorted(examples, key=lambda example: -len(example.text)):
        if " " not in example.text:
            continue
        with suppress(ValueError):  # one that cannot be written is not quoted
            line = annotated(example_as_written(example))
            cause = cause.replace(line, "…")
            # A long cause is cut short, perhaps within an example.
            start = cause.rfind(" ".join(line.split()[:2]))
            if start >= 0 and line.startswith(cause[start:]):
                cause = cause[:start] + "…"
        cause = cause.replace(example.text, "…")
    return cause
