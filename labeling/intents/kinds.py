"""The kinds of generated LF, and rules in the paper's JSON.

A new kind needs its generator and its class here, and its name in `recipe.Kind`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from labeling.errors import InputError
from labeling.functions import RegexRule, Rule, Voter, WordRule
from labeling.intents import generator, pattern_generator
from labeling.intents.generator import Material
from labeling.patterns.functions import PatternRule

GENERATORS: dict[str, Callable[[Material], Sequence[Rule | Voter]]] = {
    "words": generator.exclusive_words,
    "entities": generator.distinct_entities,
    "entity-words": generator.entities_with_words,
    "patterns": pattern_generator.generate,
    "classifiers": generator.classifiers,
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
