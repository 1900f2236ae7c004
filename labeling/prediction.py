"""What an NLU said about a text."""

from dataclasses import dataclass

from labeling.examples import Entity


@dataclass(frozen=True, slots=True)
class Prediction:
    intent: str | None
    """What the model really predicted, also when the assistant fell back."""
    confidence: float
    model: str
    fallback: bool = False
    entities: tuple[Entity, ...] = ()

    def is_unsure(self, threshold: float) -> bool:
        return self.fallback or self.confidence < threshold
