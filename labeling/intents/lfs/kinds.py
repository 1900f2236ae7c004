"""The kinds of generated LF, and rules in the paper's JSON.

A new kind needs its generator and its class here, and its name in `recipe.Kind`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from labeling.errors import InputError
from labeling.intents.lfs import patterns, words
from labeling.intents.lfs.classifiers import generate_classifiers
from labeling.intents.lfs.regex import RegexRule
from labeling.intents.lfs.words import WordRule
from labeling.intents.training_set import GenerationSet
from labeling.patterns.functions import PatternRule
from labeling.votes import Rule, Voter

GENERATORS: dict[str, Callable[[GenerationSet], Sequence[Rule | Voter]]] = {
    "words": words.exclusive_words,
    "entities": words.distinct_entities,
    "entity-words": words.entities_with_words,
    "patterns": patterns.generate_patterns,
    "classifiers": generate_classifiers,
}

RULE_CLASSES: dict[str, type[Rule]] = {
    "ContainsWordLabeller": WordRule,
    "EntityLabeller": WordRule,
    "EntityWordLabeller": WordRule,
    "RegexLabeller": RegexRule,
    "PatternLabeller": PatternRule,
}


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
