"""What the jobs need of an NLU."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from labeling.errors import InputError
from labeling.evaluation.gate import Trial
from labeling.examples import Example, Prediction, TrainingData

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
class Deployment:
    serving: bool
    """True only when the NLU was seen to serve the model."""
    detail: str
    """For maintainers: what was done, or why not."""


@dataclass(frozen=True)
class Writing:
    detail: str = ""
    """For maintainers: what was done, or why not. Empty if there was nothing to do."""
    skipped: Sequence[tuple[Example, str]] = ()
    """The examples that the files cannot take, and why."""


class NLU(Protocol):
    @property
    def gate_folds(self) -> int:
        """How many trials of each side the gate can afford."""

    def read_project(self) -> TrainingData:
        """The training files as they are now."""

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

    def keep_serving(self) -> Model | None:
        """A copy of the serving model where people may have deployed it, to roll back to."""

    def cost_of_swapping(self) -> str | None:
        """What any change of model costs. It asks no server, so a screen can show it."""

    def question_before_deploying(self) -> str | None:
        """What a maintainer must agree to first, if deploying would cost something."""

    def deploy(self, model: Model, *, rolling_back: bool = False) -> Deployment:
        """Have the model serve. A failure is in the result, and not raised."""

    def write(self, examples: Sequence[Example], report: str) -> Writing:
        """Carry into the files how these differ from the last `read_project`.

        So what people have changed since that reading stands. A failure is in the result.
        """

    def close(self) -> None:
        """End whatever training started. The NLU can still be used."""
