"""The kinds of labeling function (LF) that a person can read, and write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np
from scipy import sparse

from labeling.errors import InputError
from labeling.queries import Queries, plain_words
from labeling.regexes import compile_regex, occurs


class Function(Protocol):
    @property
    def name(self) -> str:
        """The same whenever the same function is generated, so that choices about it last."""

    @property
    def lf_type(self) -> str: ...

    @property
    def description(self) -> str:
        """In plain words."""


class Voter(Function, Protocol):
    """An LF that may vote for any intent."""

    def vote(self, queries: Queries, intents: Sequence[str]) -> np.ndarray:
        """(texts,) a position in `intents`, or -1 to abstain."""


@runtime_checkable
class Rule(Function, Protocol):
    """An LF that votes for one intent, or abstains. A frozen dataclass of plain values."""

    @property
    def intent(self) -> str: ...

    def to_json(self) -> dict[str, Any]:
        """Its own fields, beside `lf_name`, `lf_type` and `class_intent`."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Raises `InputError`."""

    @classmethod
    def fire(cls, rules: Sequence[Self], queries: Queries) -> np.ndarray | sparse.sparray:
        """(texts, rules) booleans, for all rules of this kind at once."""


@dataclass(frozen=True)
class WordRule:
    """Fires on a text that holds all of the words and all of the entity types."""

    intent: str
    words: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    title: str | None = None
    """A name that it was given in a file."""

    @classmethod
    def of(
        cls, intent: str, text: str, entities: Sequence[str] = (), title: str | None = None
    ) -> "WordRule":
        """From words as a person types them."""
        words = tuple(dict.fromkeys(plain_words(text)))
        if not words and not entities:
            raise InputError(f"a rule needs at least one word, and {text!r} holds none")
        return cls(intent, words, tuple(dict.fromkeys(entities)), title)

    @property
    def name(self) -> str:
        parts = [f"entity:{kind}" for kind in sorted(self.entities)]
        parts += [f"word:{word}" for word in sorted(self.words)]
        return self.title or f"{'+'.join(parts)}->{self.intent}"

    @property
    def lf_type(self) -> str:
        if not self.entities:
            return "ContainsWordLabeller"
        return "EntityWordLabeller" if self.words else "EntityLabeller"

    @property
    def description(self) -> str:
        parts = [f"an entity of type {kind}" for kind in self.entities]
        parts += [f"“{word}”" for word in self.words]
        return f"Votes for {self.intent} when the text has {' and '.join(parts)}"

    def to_json(self) -> dict[str, Any]:
        fields = {"unique_entities": list(self.entities), "unique_words": list(self.words)}
        return {key: terms for key, terms in fields.items() if terms}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "WordRule":
        words, entities = (_strings(fields, key) for key in ("unique_words", "unique_entities"))
        rule = cls.of(fields["class_intent"], " ".join(words), entities)
        title = str(fields.get("lf_name") or rule.name)
        return rule if title == rule.name else cls(rule.intent, rule.words, rule.entities, title)

    @classmethod
    def fire(cls, rules: Sequence["WordRule"], queries: Queries) -> sparse.csr_array:
        held = queries.words.counts.sign() @ queries.words.selector([r.words for r in rules])
        if any(rule.entities for rule in rules):
            held += queries.entities.counts @ queries.entities.selector([r.entities for r in rules])
        needed = np.array([len(rule.words) + len(rule.entities) for rule in rules])
        held.data = held.data == needed[held.indices]
        held.eliminate_zeros()
        return held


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


def _strings(fields: Mapping[str, Any], key: str) -> Sequence[str]:
    terms = fields.get(key) or []
    if not isinstance(terms, list | tuple) or not all(isinstance(term, str) for term in terms):
        raise InputError(f"{key} must be a list of texts, not {terms!r}")
    return terms
