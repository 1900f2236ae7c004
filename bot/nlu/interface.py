"""What the jobs need of an NLU."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from labeling.errors import InputError
from labeling.examples import Example
from labeling.prediction import Prediction


class NLUUnavailable(InputError):
    """The NLU cannot answer now. Messages wait."""


class TrainingFailed(InputError):
    """No usable model came of it. Files and the serving model are as they were."""


@dataclass(frozen=True)
class Model:
    id: str
    path: Path


@dataclass(frozen=True)
class Deployment:
    serving: bool
    """True only when the NLU was seen to serve the model."""
    detail: str
    """For maintainers: what was done, or why not."""


@dataclass(frozen=True)
class Trial:
    """How a model that is never deployed did on examples it did not see."""

    predictions: list[Prediction]
    passed_stories: frozenset[str] = frozenset()
    """The project's own test conversations that it got right."""


class NLU(Protocol):
    gate_folds: int
    """How many trials of each side the gate can afford."""

    def serving(self) -> str | None:
        """The id of the model that answers now. Raises `NLUUnavailable`."""

    def parse(self, texts: Sequence[str]) -> list[Prediction]:
        """Raises `NLUUnavailable`."""

    def trainable(self, examples: Sequence[Example]) -> list[Example]:
        """The examples that can be trained on now; the others wait."""

    def trial(self, examples: Sequence[Example], held_out: Sequence[str]) -> Trial:
        """Train on exactly these examples and parse the held-out texts. Raises `TrainingFailed`."""

    def train(self, examples: Sequence[Example]) -> Model:
        """Train on exactly these examples and smoke-test the model. Raises `TrainingFailed`."""

    def question_before_deploying(self) -> str | None:
        """What a maintainer must agree to first, if deploying would cost something."""

    def deploy(self, model: Model, examples: Sequence[Example], report: str) -> Deployment:
        """Serve the model, new or earlier, and make the project's files hold these examples."""
