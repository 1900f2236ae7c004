"""Labeling functions in the paper's JSON, or in a table with the same columns."""

from collections.abc import Collection
from pathlib import Path

from labeling.errors import InputError
from labeling.intents import Rules
from labeling.intents.lfs.kinds import RULE_CLASSES, rule_from_json
from storage.formats.rows import read_rows


def read_rules(path: Path, intents: Collection[str]) -> Rules:
    """The file's rules, pinned. Classifiers are passed over: they are fitted, not written."""
    rules = Rules()
    for row in read_rows(path, required=("lf_type",)):
        intent, lf_type = row.text("class_intent"), row.text("lf_type")
        if lf_type and not intent and lf_type not in RULE_CLASSES:
            continue
        fields = {
            "class_intent": intent,
            "lf_type": lf_type,
            **{key: row.text(key) for key in ("lf_name", "regex", "pattern")},
            **{key: row.sequence(key) for key in ("unique_words", "unique_entities")},
            "gazetteer": row.get("gazetteer"),
        }
        try:
            rule = rule_from_json(fields)
        except InputError as error:
            raise row.error(str(error)) from None
        if intent not in intents:
            raise row.error(f"the examples have no intent {intent!r}")
        if any(other.name == rule.name and other != rule for other in rules.pinned):
            raise row.error(f"another function is called {rule.name!r} too")
        rules = rules.pin(rule)
    return rules
