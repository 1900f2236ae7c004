"""A maintainer's rewording of a message under review."""

import re
from dataclasses import replace

from bot.review.annotating import entity_names
from bot.review.masking import reworded
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Example
from labeling.text import some_of
from storage.db.review_batches import Item
from storage.rasa.markup import example_as_written, parse_annotated

# The form shows a user's own brackets with a space after them, so these were typed.
_BEGUN_ANNOTATION = re.compile(r"\][({\[]")
_ENTITIES_LISTED = 30


def edited(workspace: Workspace, item: Item, line: str) -> Item:
    """Raises `InputError`, in words that fit under the form's field."""
    example = _parse(line, item, entity_names(workspace.db) | {e.entity for e in item.entities})
    if example.entities:
        example = example_as_written(example)
    else:
        example = replace(example, text=workspace.nlu.as_written(example.text))
    if not example.text:
        raise InputError("An example needs some text.")
    return replace(reworded(workspace, item, example), unannotated=[], is_edited=True)


def _parse(line: str, item: Item, known: set[str]) -> Example:
    try:
        text, entities = parse_annotated(line)
    except ValueError as error:
        raise InputError(f"{error}. {_on_offer(known)}") from None
    if _BEGUN_ANNOTATION.search(text) or _unpaired(text) > _unpaired(item.text):
        how = "Write one like [Oak](room), or put a space after a ] that is part of the text."
        raise InputError(f"An annotation is not complete. {how} {_on_offer(known)}")
    if unknown := [entity.entity for entity in entities if entity.entity not in known]:
        raise InputError(f"There is no entity “{unknown[0][:60]}”. {_on_offer(known)}")
    return Example(text, "", entities)


def _unpaired(text: str) -> int:
    return abs(text.count("[") - text.count("]"))


def _on_offer(known: set[str]) -> str:
    if not known:
        return "This project has no entities."
    return f"The entities are {some_of(sorted(known), _ENTITIES_LISTED)}."
