"""Reading labelled examples or unlabelled texts from a Rasa source, or else any other file."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from reprlib import repr as excerpt
from typing import Any

from labeling.errors import InputError
from labeling.examples import Entity, Example, TrainingData
from storage.formats.rows import Row, read_rows, stream_rows
from storage.formats.slack_export import is_slack_export, read_slack_export
from storage.formats.text_file import format_of


def is_rasa_source(path: Path) -> bool:
    """A folder, YAML, or JSON in Rasa's layout."""
    if format_of(path) == ".json" and path.is_file():
        with path.open("rb") as file:
            return b'"rasa_nlu_data"' in file.read(4096)
    return path.is_dir() or format_of(path) in (".yml", ".yaml")


def read_examples(path: Path) -> TrainingData:
    if is_rasa_source(path):
        from storage.rasa.reader import read_rasa

        return read_rasa(path)
    rows = read_rows(path, ("text", "intent"))
    return TrainingData(tuple(example_of(row) for row in rows if any(map(_filled, row.values()))))


def example_of(row: Row) -> Example:
    """The example in a row that has `text` and `intent`, and maybe `entities` and `read`."""
    text = row.text()
    # Names that look the same are one intent.
    intent = unicodedata.normalize("NFC", row.text("intent")).replace("\xa0", " ").strip()
    if not text.strip():
        raise row.error("the text is empty")
    if not intent:
        raise row.error(f"{excerpt(text)} has no intent")
    entities = tuple(_entity(found, text, row) for found in row.sequence("entities"))
    return Example(text, intent, entities, row.flag("read", default=True))


def _filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [])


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


def read_pool(path: Path) -> Iterator[str]:
    """Stream the texts in order, an empty one too. Labels are never looked at."""
    if is_slack_export(path):
        messages = read_slack_export(path)
        return (message.text for message in messages if not (message.is_bot or message.is_outsider))
    if is_rasa_source(path):
        examples = read_examples(path).examples
        if path.is_dir() and not examples:
            raise InputError(
                f"{path}: this folder holds no Slack export and no Rasa examples; name a file"
            )
        return (example.text for example in examples)
    return (row.text() for row in stream_rows(path, ("text",)))
