"""What the bot needs of an NLU."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labeling.errors import InputError
from labeling.examples import Example, Prediction, TrainingData
from labeling.text import one_line
from storage.formats.intent_edit import IntentEdit
from storage.rasa.assistant import Assistant

NO_MODEL = "none"
"""The model behind a prediction that no model made."""


class NLUUnavailable(InputError):
    """The NLU cannot answer now. Messages wait."""


class TrainingFailed(InputError):
    """No usable model came of it. Files and the serving model are as they were."""


@dataclass(frozen=True)
class Model:
    id: str
    path: Path


@dataclass(frozen=True)
class Trial:
    """How a model that does not serve did."""

    predictions: list[Prediction]
    failed_stories: frozenset[str] = frozenset()
    """The names of the project's own test conversations that it gets wrong."""


@dataclass(frozen=True)
class Deployment:
    serving: bool
    """True only when the NLU was seen to serve the model."""
    detail: str = ""
    """For maintainers: what was done, or why not."""


@dataclass(frozen=True)
class Writing:
    detail: str = ""
    """For maintainers: what was done, or why not. Empty if there was nothing to do."""
    skipped: Sequence[tuple[Example, str]] = ()
    """The examples that the files cannot take, and why."""
    has_failed: bool = False


@dataclass(frozen=True)
class FileChanges:
    lines: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By file, the lines that would come and go, each after its sign."""
    obstacles: Sequence[str] = ()
    """The places that make it unsafe, each with its cause."""


class NLU(ABC):
    """The defaults are those of an NLU that has no server and no files to write."""

    deploys_itself = True
    """False where models are handed over to people."""
    has_own_replies = False
    """It is a whole assistant, so its answers are not written in Slack."""
    relays = False
    """Its replies are passed on in Slack."""
    tracker_store: str | None = None
    """The URL of its own log of conversations."""
    silent_hours = math.inf
    """How long that log may get no event before the maintainers are told."""
    writes_files = False
    """Approvals become lines in its training files."""
    opens_pull_requests = False
    """Those lines are proposed, and people merge them."""
    is_a_labeler = False
    """So the labeler's guess is no second opinion on its models."""

    @abstractmethod
    def read_project(self) -> TrainingData:
        """The training files as they are now."""

    @abstractmethod
    def serving(self) -> str | None:
        """The id of the model that answers now. Raises `NLUUnavailable`."""

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        """Raises `NLUUnavailable`."""

    @abstractmethod
    def trial(self, examples: Sequence[Example], texts: Sequence[str]) -> Trial:
        """Train on exactly these examples, parse, and keep no model. Raises `TrainingFailed`."""

    @abstractmethod
    def train(self, examples: Sequence[Example]) -> Model:
        """Train on exactly these examples and smoke-test the model. Raises `TrainingFailed`."""

    @abstractmethod
    def try_out(self, model: Model, texts: Sequence[str]) -> Trial:
        """With the model that `train` has just made. Raises `TrainingFailed`."""

    @abstractmethod
    def deploy(self, model: Model, *, rolling_back: bool = False) -> Deployment:
        """Have the model serve. A failure is in the result, and not raised."""

    @abstractmethod
    def checks(self) -> dict[str, Callable[[], object]]:
        """What `doctor` tries, by name. Each raises `InputError` with the remedy."""

    def test_examples(self) -> list[Example]:
        """Those that its project keeps for testing."""
        return []

    def lacks_first_model(self) -> bool:
        """Whether it waits for autolf to train one, with no gate."""
        return False

    def has_more_to_learn(self) -> bool:
        """Whether training is worth while even on the serving model's own examples."""
        return False

    def shed_erased_text(self) -> None:
        """Leave nothing of erased messages in the models that learnt from the log."""
        return

    def is_payload(self, text: str) -> bool:
        """Whether a button sent this, and no person typed it."""
        return False

    def as_written(self, text: str) -> str:
        """The text as its training files can hold it."""
        return one_line(text)

    def assistant(self, *, strict: bool = True) -> Assistant:
        """What its domain says. Unless `strict`, a domain that cannot be read says nothing."""
        return Assistant()

    def reply(self, sender: str, text: str, origin: str) -> list[str]:
        """Pass a Slack message on to the assistant. Raises `NLUUnavailable`."""
        return []

    def add_answer(self, intent: str, response: str) -> None:
        """Have the next model answer a new intent."""
        raise InputError("Answers are written with /autolf answers.")

    def preview(
        self, edits: Sequence[IntentEdit], before: Sequence[Example], after: Sequence[Example]
    ) -> FileChanges:
        """What changing intents would do to its files, beside moving single examples."""
        return FileChanges()

    def trainable(self, examples: Sequence[Example]) -> list[Example]:
        """The examples that can be trained on now; the others wait."""
        return list(examples)

    def keep_serving(self) -> Model | None:
        """A copy of the serving model where people may have deployed it, to roll back to."""
        return None

    def cost_of_swapping(self) -> str | None:
        """What any change of model costs. It asks no server, so a screen can show it."""
        return None

    def question_before_deploying(self) -> str | None:
        """What a maintainer must agree to first, if deploying would cost something."""
        return None

    def write(self, examples: Sequence[Example], report: str) -> Writing:
        """Carry into the files how these differ from the last `read_project`.

        So what people have changed since that reading stands. A failure is in the result.
        """
        return Writing()

    def remove(self, lines: Sequence[Example]) -> None:
        """Take these out of the files, even beside people's edits. Raises `InputError`."""
        return

    def can_train_again(self, model: Model) -> bool:
        """Whether a model that is trained and deployed now would differ only by its examples."""
        return False

    def close(self) -> None:
        """End whatever training started. The NLU can still be used."""
        return
