"""The labelled example in a row of a table."""

from reprlib import repr as excerpt
from typing import Any

from labeling.examples import Entity, Example
from storage.formats.intent_column import intent_of
from storage.formats.row import Row


def example_of(row: Row, column: str = "text", intent: str | None = None) -> Example:
    """From a row that has `text` and `intent`, and maybe `entities` and `read`."""
    text, intent = row.text(column), intent or intent_of(row)
    if not text.strip():
        raise row.error("the text is empty")
    if not intent:
        raise row.error(f"{excerpt(text)} has no intent")
    entities = tuple(_entity(found, text, row) for found in row.sequence("entities"))
    return Example(text, intent, entities, row.flag("read", default=True))


def is_filled(row: Row) -> bool:
    return any(
        value.strip() if isinstance(value, str) else value not in (None, [])
        for value in row.values()
    )


def _entity(found: Any, text: str, row: Row) -> Entity:
    match found:
        case {"start": int(start), "end": int(end), "entity": str(name)} if name:
            if not 0 <= start < end <= len(text):
                raise row.error(f"entity {excerpt(name)} at {start}-{end} lies outside the text")
            value, role, group = (
                None if found.get(key) is None else str(found[key])
                for key in ("value", "role", "group")
            )
            return Entity(start, end, name, value or text[start:end], role, group)
    raise row.error(f"an entity needs 'start', 'end' and 'entity', not {excerpt(found)}")
