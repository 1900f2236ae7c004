"""Adding, rewording, moving and removing an intent's examples. Each returns its press."""

from dataclasses import replace

from bot.curation.correcting import correction, removal
from bot.review.annotating import proposals
from bot.review.saving import decide, request_refit
from bot.training.masking import as_example
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Entity, Example
from storage.db import Database, decisions, examples, history, training_data
from storage.db.decisions import APPROVE, MOVE, REMOVE, Decision
from storage.db.history import Scope
from storage.db.values import key_of


def add(
    workspace: Workspace, intent: str, lines: list[str], maintainer: str, old: Example | None = None
) -> int:
    """All of them, in place of `old` if given, or none: it raises `InputError`."""
    db = workspace.db
    texts = {key_of(text): text for line in lines if (text := as_example(workspace, line).text)}
    if not texts:
        raise InputError("An example needs some text.")
    with db.transaction():
        batch = decisions.last_id(db) + 1
        for key, text in texts.items():
            if known := training_data.confirmed(db, key):
                raise InputError(
                    f"“{known.text[:100]}” is an example of {known.intent[:80]} already. "
                    "Letter case and spacing do not count."
                )
            entities = (old and _carried(old, text)) or proposals(db, text, intent)[0]
            _add(db, Example(text, intent, entities), maintainer, batch)
        decisions.record(db, [removal(db, old)] if old else [], maintainer, batch)
        request_refit(db)
    return batch


def move(db: Database, example: Example, intent: str | None, maintainer: str) -> int:
    """Without an intent, it is removed."""
    wanted = correction(example, MOVE, intent) if intent else removal(db, example)
    with db.transaction():
        [recorded] = decisions.record(db, [wanted], maintainer)
        request_refit(db)
    return recorded.batch


def _add(db: Database, example: Example, maintainer: str, batch: int) -> None:
    key = key_of(example.text)
    earlier = history.page(db, Scope(subject=key), 0, 1_000)
    removals = [d.id for d in earlier if d.action == REMOVE and not d.undone]
    if removals and examples.in_files(db, key):
        # The files still have the line that was removed, so that one returns.
        decisions.undo(db, removals, maintainer, batch)
        line = training_data.confirmed(db, key) or example
        decisions.record(db, [correction(line, MOVE, example.intent)], maintainer, batch)
        return
    superseded = [d.id for d in earlier if d.kind == "query" and not d.undone]
    decisions.undo(db, superseded, maintainer, batch)
    approval = Decision("query", key, APPROVE, example.text, example.intent, example.entities)
    decide(db, [approval], maintainer, batch)


def _carried(old: Example, text: str) -> tuple[Entity, ...]:
    """The annotations whose words the new wording still has, in their order."""
    found: list[Entity] = []
    for entity in old.entities:
        marked = old.text[entity.start : entity.end]
        start = text.find(marked, found[-1].end if found else 0)
        if start >= 0:
            found.append(replace(entity, start=start, end=start + len(marked)))
    return tuple(found)
