"""The split that each maintainer is working on, and the plan that a form stands for."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from bot.intents.changing import Plan
from bot.slack.kit import token
from labeling.examples import Example
from storage.db import Database, answers, examples, training_data
from storage.db.facts import Fact
from storage.formats.intent_edit import Kind

_SPLIT = Fact[dict | None]("split:", None)


@dataclass(frozen=True)
class Split:
    intent: str
    parts: list[list[str]]
    """The examples' keys, so that it holds no text."""
    messages: list[int]
    """How many of the latest messages were like each part, as proposed."""
    number: int
    """Counts the maintainer's proposals."""

    def keep(self, db: Database, maintainer: str) -> None:
        _SPLIT.of(maintainer).put(db, asdict(self))

    def examples(self, db: Database) -> list[dict[str, Example]]:
        """As the intent is now. What it has gained since the proposal is in the first part."""
        own, placed = training_data.of_intent(db, self.intent), set().union(*self.parts)
        parts = [[*(key for key in own if key not in placed), *self.parts[0]], *self.parts[1:]]
        return [{key: own[key] for key in keys if key in own} for keys in parts]


def split_of(db: Database, maintainer: str) -> Split | None:
    stored = _SPLIT.of(maintainer).get(db)
    return Split(**stored) if stored else None


def plan_of(
    db: Database, maintainer: str, kind: Kind, old: str, names: Sequence[str]
) -> Plan | None:
    """`names` has one for each part of a split. None if things have changed too much for it."""
    intents = set(examples.intents(db))
    if old not in intents or (kind == "merge") != bool(intents & set(names) - {old}):
        return None
    if kind != "split":
        return Plan(kind, old, next(iter(names), None))
    split = split_of(db, maintainer)
    if split is None or split.intent != old or len(split.parts) != len(names):
        return None
    parts = {name: list(keys) for name, keys in zip(names, split.examples(db), strict=True)}
    staying = old if old in names else names[0]
    if not all(parts.values()):
        return None
    del parts[staying]
    return Plan(kind, old, None if staying == old else staying, parts)


def fingerprint_of(db: Database, plan: Plan) -> str:
    """The preview's button carries it, so that a press does just what was shown."""
    said = answers.by_intent(db)
    names = [plan.old, plan.new or ""]
    return token(
        repr([plan, [(sorted(training_data.of_intent(db, n)), said.get(n)) for n in names]])
    )
