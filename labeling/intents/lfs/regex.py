"""Regular expressions as LFs. People write them; none is generated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from labeling.errors import InputError
from labeling.text.queries import Queries
from labeling.text.regexes import compile_regex, occurs


@dataclass(frozen=True)
class RegexRule:
    intent: str
    regex: str

    lf_type = "RegexLabeller"

    def __post_init__(self) -> None:
        compile_regex(self.regex)

    @property
    def name(self) -> str:
        return f"regex:{self.regex}->{self.intent}"

    @property
    def description(self) -> str:
        return f"Votes for {self.intent} when the text matches the regular expression {self.regex}"

    def to_json(self) -> dict[str, Any]:
        return {"regex": self.regex}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "RegexRule":
        if not isinstance(fields.get("regex"), str):
            raise InputError("regex must be a text")
        return cls(fields["class_intent"], fields["regex"])

    @classmethod
    def fire(cls, rules: Sequence["RegexRule"], queries: Queries) -> np.ndarray:
        fired = [[occurs(rule.regex, text) for text in queries.texts] for rule in rules]
        return np.array(fired, dtype=bool).T
