"""The registry of the kinds of LF.

A new kind is a module in this folder, and its lines here: its generator if it has one, its
`lf_type` if people may write it, and the names under which its classes are saved.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from labeling.errors import InputError
from labeling.intents.lfs import classifiers, patterns, words
from labeling.intents.lfs.known_texts import KnownTexts
from labeling.intents.lfs.regex import RegexRule
from labeling.intents.training_set import GenerationSet
from labeling.models.packing import Stored
from labeling.patterns.functions import PatternRule
from labeling.votes import Rule, Voter


@dataclass(frozen=True)
class GeneratedKind:
    name: str
    generate: Callable[[GenerationSet], Sequence[Rule | Voter]]
    by_default: bool = True


@dataclass(frozen=True)
class EmbeddingKind:
    name: str
    lf_type: str
    description: str
    usual_weight: float
    """Where its weight starts, before it is measured on a project's examples."""
    spread: float = 0.5
    """How much the logarithm of that weight differs between projects."""


GENERATED_KINDS = (
    GeneratedKind("words", words.exclusive_words),
    GeneratedKind("entities", words.distinct_entities),
    GeneratedKind("entity-words", words.entities_with_words),
    GeneratedKind("patterns", patterns.generate_patterns),
    GeneratedKind("classifiers", classifiers.generate_classifiers, by_default=False),
)

EMBEDDING_KINDS = (
    EmbeddingKind(
        "examples",
        "KernelRidgeLabeller",
        "Votes for the intent whose confirmed examples are most like the text",
        3.4,
    ),
    EmbeddingKind(
        "spelling",
        "TfidfLabeller",
        "Votes for the intent whose confirmed examples use the same words and parts of words",
        2.0,
        spread=0.7,
    ),
    EmbeddingKind(
        "intent-name",
        "IntentNameLabeller",
        "Votes for the intent whose name is closest in meaning to the text",
        4.0,
    ),
    EmbeddingKind(
        "discriminant",
        "DiscriminantLabeller",
        "Votes for the intent whose typical message, in examples and traffic, is closest",
        4.7,
    ),
    EmbeddingKind(
        "neighbours",
        "NeighbourGraphLabeller",
        "Votes as the most similar logged messages and examples are labelled",
        0.28,
    ),
    EmbeddingKind(
        "telling-words",
        "TellingWordsLabeller",
        "Votes by the words and word pairs that set an intent's messages apart from the others'",
        0.4,
    ),
)

PAIR_WORDS, AGAINST_WORDS = "pair-words", "against-words"
"""These two mend the embedding LFs' mistakes, and so need some of those."""

_ALWAYS_BY_DEFAULT = (*(kind.name for kind in EMBEDDING_KINDS), PAIR_WORDS, AGAINST_WORDS)
KINDS = (*(kind.name for kind in GENERATED_KINDS), *_ALWAYS_BY_DEFAULT)
DEFAULT_KINDS = (*(kind.name for kind in GENERATED_KINDS if kind.by_default), *_ALWAYS_BY_DEFAULT)

RULE_CLASSES: dict[str, type[Rule]] = {
    "ContainsWordLabeller": words.WordRule,
    "EntityLabeller": words.WordRule,
    "EntityWordLabeller": words.WordRule,
    "RegexLabeller": RegexRule,
    "PatternLabeller": PatternRule,
}
"""By their `lf_type` in the paper's JSON."""

STORED_LFS = (
    Stored("WordRule", words.WordRule),
    Stored("RegexRule", RegexRule),
    Stored("PatternRule", PatternRule),
    Stored("WordClassifier", classifiers.WordClassifier),
    Stored("Trees", classifiers.Trees),
    Stored("NearestTexts", classifiers.NearestTexts),
    Stored("KnownTexts", KnownTexts),
)


def rule_to_json(rule: Rule) -> dict[str, Any]:
    head = {"lf_name": rule.name, "class_intent": rule.intent}
    return head | rule.to_json() | {"lf_type": rule.lf_type}


def rule_from_json(fields: Mapping[str, Any]) -> Rule:
    lf_type, intent = fields.get("lf_type"), fields.get("class_intent")
    if not isinstance(lf_type, str) or lf_type not in RULE_CLASSES:
        raise InputError(f"lf_type is {lf_type!r}, and must be one of {', '.join(RULE_CLASSES)}")
    if not isinstance(intent, str) or not intent:
        raise InputError(f"class_intent is {intent!r}, and must be an intent's name")
    return RULE_CLASSES[lf_type].from_json(fields)
