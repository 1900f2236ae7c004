"""A text that waits for a decision."""

from dataclasses import dataclass

from labeling.intents.labels import Label
from labeling.prediction import Prediction


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    label: Label
    asked: int = 1
    nlu: Prediction | None = None
    needs_reader: bool = False
    """Something in it was masked, or it makes sense only in its conversation."""

    @property
    def disputed(self) -> bool:
        """The NLU answered with another intent than the labeler's."""
        return (
            self.nlu is not None and not self.nlu.fallback and self.nlu.intent != self.label.intent
        )
