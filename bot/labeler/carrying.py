"""Having the maintainers' rules follow an intent that is renamed or merged, and back again."""

from dataclasses import replace

from bot.slack.kit import token
from labeling.intents.lfs.kinds import rule_from_json, rule_to_json
from storage.db import Database, examples, functions
from storage.db.facts import Fact
from storage.db.functions import Function

_FIRST_INTENTS = Fact[dict[str, str]]("rules_first_intents", {})
"""By id, the intent for which each carried rule was chosen."""


def carry_rules(db: Database) -> None:
    if not _for_former_names(db):
        return
    with db.transaction():
        firsts = _FIRST_INTENTS.get(db)
        taken = {function.id for function in functions.chosen(db)}
        for function, first, intent in _for_former_names(db):
            carried = _for_intent(function, intent)
            # The other intent has a choice about the same rule, and that one holds.
            if carried.id in taken - {function.id}:
                continue
            functions.delete(db, [function.id])
            functions.choose(db, carried)
            firsts.pop(function.id, None)
            firsts |= {carried.id: first} if intent != first else {}
            taken.add(carried.id)
        _FIRST_INTENTS.put(db, firsts)


def first_intents(db: Database) -> set[str]:
    return set(_FIRST_INTENTS.get(db).values())


def _for_former_names(db: Database) -> list[tuple[Function, str, str]]:
    """Each rule that votes for a former name, with its first intent and what that is called now."""
    names, firsts = examples.renamed_intents(db), _FIRST_INTENTS.get(db)
    chosen = [(f, firsts.get(f.id, f.intent)) for f in functions.chosen(db) if f.rule and f.intent]
    found = [(function, first, names.get(first, first)) for function, first in chosen]
    return [(function, first, now) for function, first, now in found if now != function.intent]


def _for_intent(function: Function, intent: str) -> Function:
    fields = {**(function.rule or {}), "class_intent": intent}
    if function.name.endswith(f"->{function.intent}"):
        del fields["lf_name"]
    rule = rule_from_json(fields)
    names = {"id": token(rule.name), "name": rule.name, "description": rule.description}
    return replace(function, **names, intent=intent, rule=rule_to_json(rule))  # type: ignore[arg-type]
