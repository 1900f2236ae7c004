"""An LF's description, coverage, accuracy and weight, for showing to people."""

from dataclasses import dataclass
from typing import Any, Literal

from labeling.intents.lfs.kinds import EmbeddingKind, rule_to_json
from labeling.votes import Record, Rule

State = Literal["generated", "pinned", "given", "off", "suspended"]
"""`given` is a Python LF or what people said of single texts; `suspended` lost its intent."""


@dataclass(frozen=True)
class Report:
    name: str
    lf_type: str
    description: str
    state: State
    record: Record
    """On labelled texts that it was not generated from."""
    support: int
    weight: float
    examples: tuple[str, ...] = ()
    """A few confirmed examples that a rule fires on."""
    rule: Rule | None = None
    """For an LF of one intent, which can be pinned."""

    @classmethod
    def of(
        cls, kind: EmbeddingKind, state: State, record: Record, support: int, weight: float
    ) -> "Report":
        return cls(kind.name, kind.lf_type, kind.description, state, record, support, weight)

    @property
    def intent(self) -> str | None:
        return self.rule.intent if self.rule else None

    @property
    def coverage(self) -> float:
        return self.record.coverage

    @property
    def accuracy(self) -> float | None:
        return self.record.accuracy

    def to_json(self) -> dict[str, Any]:
        """The paper's fields, then a weight and a description."""
        head = {"lf_name": self.name, "class_intent": None, "lf_type": self.lf_type}
        return (rule_to_json(self.rule) if self.rule else head) | {
            "coverage": self.coverage,
            "empirical_accuracy": self.accuracy,
            "polarity": self.record.polarity,
            "intent_queries": self.support,
            "weight": round(self.weight, 3),
            "description": self.description,
        }
