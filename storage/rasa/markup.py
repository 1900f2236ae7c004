"""The text of one example: its entity annotations, and what Rasa can read back unchanged."""

import json
import re
from dataclasses import replace
from itertools import groupby
from typing import Any

import re2

from labeling.examples import Entity, Example
from labeling.text import normalize, one_line

_ANNOTATION_SYNTAX = (
    r"\[([^\]]+)\]"
    r"(?:\(([^:)]+)(?::([^)]+))?\)"  # [text](type) and [text](type:value)
    r"|(\{[^}]+\})"  # [text]{...}
    r"|\[([^\]\n]*)\])"  # [text][{...}, {...}]
)
# `re` is quicker on a sentence, but quadratic on a long run of brackets.
_ANNOTATION, _ANNOTATION_IN_LONG_TEXT = (engine.compile(_ANNOTATION_SYNTAX) for engine in (re, re2))
_LONG_TEXT = 300
_OBJECT = re2.compile(r"\{[^}]+\}")
_SHORT_FORM_NAME = re.compile(r"[\w.-]+")

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_NEEDS_SPACE_AFTER = re.compile(r"\](?=[(\[{])|\\(?=[uU])")


def as_written(text: str) -> str:
    r"""The text on one line, exactly as Rasa will read it back. It may be empty.

    A space keeps `[a](b)` from being an annotation and `D:\uploads` from being an escape.
    """
    return _NEEDS_SPACE_AFTER.sub(r"\g<0> ", one_line(printable(text)))


def printable(text: str) -> str:
    """The text without what a line of YAML cannot hold."""
    return " ".join(_UNPRINTABLE.sub("", text).replace("\x1f", " ").splitlines())


def text_key(text: str) -> str:
    """The key under which two examples are one, whether or not they were written yet."""
    return as_written(normalize(as_written(text)))


def example_as_written(example: Example) -> Example:
    """`as_written`, with each entity still on its words."""
    text = as_written(example.text)
    entities = []
    for entity in sorted(example.entities, key=lambda entity: (entity.start, entity.end)):
        words = example.text[entity.start : entity.end]
        end = len(as_written(example.text[: entity.end]))
        start = end - len(as_written(words))
        value = text[start:end] if entity.value == words else as_written(entity.value)
        entities.append(replace(entity, start=start, end=end, value=value))
    return replace(example, text=text, entities=tuple(entities))


def annotated(example: Example) -> str:
    """An `example_as_written` with its annotations.

    Raises `ValueError` if Rasa would read that as anything else.
    """
    pieces, done = [], 0
    for (start, end), same_span in groupby(example.entities, lambda e: (e.start, e.end)):
        words = example.text[start:end]
        pieces += [example.text[done:start], f"[{words}]", _attributes(words, list(same_span))]
        done = end
    line = "".join(pieces) + example.text[done:]
    if parse_annotated(line) != (example.text, example.entities):
        raise ValueError("its entities overlap, or touch a bracket, and Rasa has no way to say so")
    return line


def parse_annotated(line: str) -> tuple[str, tuple[Entity, ...]]:
    """The plain text and its entities. Raises `ValueError` where Rasa fails."""
    if "]" not in line:
        return line, ()
    pattern = _ANNOTATION if len(line) < _LONG_TEXT else _ANNOTATION_IN_LONG_TEXT
    text, entities, done = "", [], 0
    for match in pattern.finditer(line):
        words, name, value, one, several = match.groups()
        text += line[done : match.start()]
        start, end = len(text), len(text) + len(words)
        if name:
            entities.append(Entity(start, end, name, value or words))
        else:
            for attributes in [one] if one else _OBJECT.findall(several):
                entities.append(entity_from_json(_json_object(attributes), start, end, words))
        text += words
        done = match.end()
    return text + line[done:], tuple(entities)


def entity_from_json(attributes: dict[str, Any], start: int, end: int, words: str) -> Entity:
    name, value = attributes.get("entity"), attributes.get("value", words)
    role, group = attributes.get("role"), attributes.get("group")
    if not isinstance(name, str):
        raise ValueError('an annotation needs an "entity" name in quotes')
    if not all(isinstance(attributes.get(key, ""), str) for key in ("role", "group")):
        raise ValueError('an entity\'s "role" and "group" must be in quotes')
    if type(value) not in (str, int, float):
        raise ValueError('an entity\'s "value" must be text or a number')
    return Entity(start, end, name, str(value), role or None, group or None)


def _json_object(attributes: str) -> dict[str, Any]:
    try:
        return json.loads(attributes)
    except (ValueError, RecursionError):
        raise ValueError(
            f"Rasa reads `]{attributes[:60]}` as an entity annotation, and it is not JSON; "
            "mend it, or put a space after `]`"
        ) from None


def _attributes(words: str, entities: list[Entity]) -> str:
    first = entities[0]
    plain = Entity(first.start, first.end, first.entity, words)
    if entities == [plain] and _SHORT_FORM_NAME.fullmatch(first.entity):
        return f"({first.entity})"
    objects = []
    for entity in entities:
        fields = {"entity": entity.entity, "role": entity.role, "group": entity.group}
        fields["value"] = None if entity.value == words else entity.value
        objects.append({key: as_written(value) for key, value in fields.items() if value})
    return json.dumps(objects if len(objects) > 1 else objects[0], ensure_ascii=False)
