"""Labelled texts and an NLU's predictions, as every part of autolf passes them around."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Entity:
    """A span of a text. `end` is exclusive; `value` differs from the span for a synonym."""

    start: int
    end: int
    entity: str
    value: str
    role: str | None = None
    group: str | None = None


@dataclass(frozen=True, slots=True)
class Example:
    """A text and its intent.

    `read` is false for a label that no person looked at. Such an example may train a model but
    never grades one.
    """

    text: str
    intent: str
    entities: tuple[Entity, ...] = ()
    read: bool = True


@dataclass(frozen=True)
class TrainingData:
    """Examples, with what their source says about entities."""

    examples: tuple[Example, ...] = ()
    regexes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    lookups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    language: str | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    """By intent, where the source is an FAQ."""
    titles: Mapping[str, str] = field(default_factory=dict)

    @property
    def intents(self) -> list[str]:
        return sorted({example.intent for example in self.examples})


@dataclass(frozen=True, slots=True)
class Prediction:
    intent: str | None
    """What the model really predicted, also when the assistant fell back."""
    confidence: float
    model: str
    fallback: bool = False
    entities: tuple[Entity, ...] = ()
    likeliest: tuple[tuple[str, float], ...] = field(default=(), compare=False)
    """A few intents with their chances, the best guess first. No field from here is stored."""
    answer_from: float = field(default=0.95, compare=False)
    """The confidence from which this model's guesses are right often enough to answer by."""
    is_like_examples: bool = field(default=True, compare=False)
    """False where it is that sure, though the text may only lie beside the intent's topic."""

    def is_unsure(self, threshold: float) -> bool:
        return self.fallback or self.confidence < threshold
