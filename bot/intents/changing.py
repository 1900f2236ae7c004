"""Renaming, merging, splitting and deleting intents, and undoing that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.curation.correcting import correction, removal
from bot.labeler.carrying import carry_rules
from bot.review.new_intents import intent_name, refuse_former_name
from bot.review.saving import request_refit
from labeling.errors import InputError
from labeling.examples import Example
from storage.db import (
    Database,
    answers,
    decisions,
    examples,
    history,
    intent_changes,
    training_data,
)
from storage.db.decisions import MOVE, Decision
from storage.db.following import follow_changes
from storage.db.history import Scope
from storage.db.intent_changes import Change
from storage.db.values import key_of
from storage.formats.intent_edit import IntentEdit, Kind


@dataclass(frozen=True)
class Plan:
    kind: Kind
    old: str
    new: str | None = None
    """The new name, or the intent to join. In a split, the name of the part that stays."""
    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The keys of the examples that are split off, by their part's name."""

    @property
    def edits(self) -> list[IntentEdit]:
        if self.kind != "split":
            return [IntentEdit(self.kind, self.old, self.new or "")]
        renaming = [IntentEdit("rename", self.old, self.new)] if self.new else []
        return [*(IntentEdit("split", self.old, part) for part in self.parts), *renaming]

    def applied_to(self, some: Sequence[Example]) -> list[Example]:
        moved = {key: part for part, keys in self.parts.items() for key in keys}
        rest = self.new or self.old
        return [
            replace(e, intent=moved.get(key_of(e.text), rest)) if e.intent == self.old else e
            for e in some
            if e.intent != self.old or self.kind != "delete"
        ]


def free_name(db: Database, typed: str, old: str, *, is_renaming: bool) -> str:
    """A name for an intent that comes from `old`. Raises `InputError`."""
    family, slash, _ = old.rpartition("/")
    others = [intent for intent in examples.intents(db) if intent != old]
    name = family + slash + intent_name(typed.strip().removeprefix(family + slash), [])
    if taken := next((o for o in others if o.casefold() == name.casefold()), None):
        raise InputError(f"There is an intent {taken} already. To join them, merge them.")
    successor = intent_changes.successor(db, name)
    # Only a rename can return to a name that the intent had.
    if successor and not (is_renaming and successor == old):
        raise InputError(f"{name} is a former name of {successor}. Choose another name.")
    refuse_former_name(db, name, old)
    return name


def make(db: Database, plan: Plan, maintainer: str, answer: str | None = None) -> list[int]:
    """`answer` is what a merged intent is to say. Returns the presses that `undo` takes."""
    with db.transaction():
        if plan.kind == "split":
            made = [_split(db, plan, maintainer)]
            if plan.new:
                made += make(db, Plan("rename", plan.old, plan.new), maintainer)
            return made
        own = training_data.of_intent(db, plan.old)
        if plan.kind == "delete":
            removals = [removal(db, example) for example in own.values()]
            return [_record(db, plan, [], f"Deleted {plan.old}", removals, maintainer)]
        known = answers.by_intent(db)
        if plan.kind == "merge" and plan.new not in known:
            answer = known.get(plan.old)
        if plan.kind == "rename" and plan.new:
            # What a part of an undone split left under this name would replace the intent's own.
            answers.remove(db, plan.new)
            answers.set_title(db, plan.new, "")
        done = "Renamed {} to {}" if plan.kind == "rename" else "Merged {} into {}"
        text = done.format(plan.old, plan.new)
        return [_record(db, plan, [plan.new or ""], text, [], maintainer, answer)]


def undo(db: Database, batches: Sequence[int], maintainer: str) -> list[Change]:
    """Returns what was undone. Raises `InputError` while a later change builds on one."""
    with db.transaction():
        chosen = [c for c in intent_changes.history(db) if c.stands and c.batch in batches]
        intent_changes.check_undoing(db, [change.decision_id for change in chosen])
        for change in reversed(chosen):
            decisions.undo(db, history.standing(db, Scope(change.batch)), maintainer)
            if change.kind == "split":
                # What was put under a part since would be left under an intent that is gone.
                left = [
                    e for part in change.new for e in training_data.of_intent(db, part).values()
                ]
                decisions.record(db, [correction(e, MOVE, change.old) for e in left], maintainer)
            follow(db)
        return chosen


def follow(db: Database) -> None:
    follow_changes(db)
    carry_rules(db)
    request_refit(db, at_once=True)


def _split(db: Database, plan: Plan, maintainer: str) -> int:
    own = training_data.of_intent(db, plan.old)
    moves = [correction(own[key], MOVE, part) for part, keys in plan.parts.items() for key in keys]
    text = f"Split {', '.join(plan.parts)} off {plan.old}"
    batch = _record(db, plan, list(plan.parts), text, moves, maintainer)
    if answer := answers.by_intent(db).get(plan.old):
        for part in plan.parts:
            answers.put(db, part, answer, maintainer)
    return batch


def _record(
    db: Database,
    plan: Plan,
    new: Sequence[str],
    description: str,
    on_examples: Sequence[Decision],
    maintainer: str,
    answer: str | None = None,
) -> int:
    batch = decisions.last_id(db) + 1
    keys = {*training_data.of_intent(db, plan.old), *examples.keys_of(db, plan.old)}
    own = Decision(intent_changes.KIND, f"change:{batch}", intent_changes.ACTION, description)
    decisions.record(db, [own, *on_examples], maintainer, batch)
    intent_changes.add(db, batch, plan.kind, plan.old, new, sorted(keys), answer)
    follow(db)
    return batch
