"""Rasa's older JSON training data: reading it, and adding and removing examples in place."""

import json
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import asdict
from typing import Any

from labeling.examples import Entity, Example
from storage.formats.text_file import list_items, next_item, parse_json
from storage.rasa.markup import entity_from_json
from storage.rasa.nlu_file import Entry, NluFile
from storage.rasa.source import Source, Splice

_EXAMPLES_START = re.compile(r'"common_examples"\s*:\s*\[')


def read_json_file(source: Source) -> NluFile:
    document = parse_json(source.text, source.path)
    data = document.get("rasa_nlu_data") if isinstance(document, dict) else None
    if not isinstance(data, dict) or len(document) > 1:
        raise source.error(0, 'expected an object whose one key is "rasa_nlu_data"')
    if not isinstance(data.get("common_examples", []), list):
        raise source.error(0, '"common_examples" must be a list')

    file = NluFile(source)
    for item, start, end in _items(source):
        try:
            example = _example(item)
        except ValueError as error:
            raise source.error(start, str(error)) from None
        if example.text.strip() and example.intent:
            file.entries.append(Entry(example, start, end))
    for table, key, name, values in [
        (file.regexes, "regex_features", "name", "pattern"),
        (file.lookups, "lookup_tables", "name", "elements"),
        (file.synonyms, "entity_synonyms", "value", "synonyms"),
    ]:
        try:
            for row in data.get(key, []):
                table[str(row[name])] += map(str, _values(row, values))
        except (TypeError, KeyError):
            raise source.error(
                source.text.find(f'"{key}"'), f'each of "{key}" needs "{name}" and "{values}"'
            ) from None
    return file


def takes_items(file: NluFile) -> bool:
    return file.source.is_json and bool(_EXAMPLES_START.search(file.source.text))


def edited_json(file: NluFile, added: Sequence[Example], removed: Set[Example]) -> Source:
    """An example goes in before its intent's last one, so that no line has to gain a comma."""
    source = file.source
    opening = _EXAMPLES_START.search(source.text)
    assert opening
    first = next_item(source.text, opening.end())
    last_of_intent = {entry.example.intent: entry.start for entry in file.entries}
    splices = []
    for example in added:
        start = last_of_intent.get(example.intent, first)
        splices.append(Splice(start, start, _item_text(source, example, start)))
    if source.text[first] == "]":
        splices[-1] = Splice(first, first, "".join(splices[-1].text.rsplit(",", 1)))
    return _without(source.spliced(splices), removed)


def _without(source: Source, removed: Set[Example]) -> Source:
    items = [(_example(item) in removed, start, end) for item, start, end in _items(source)]
    kept_end = max((end for gone, _, end in items if not gone), default=items[0][1])
    splices = [
        Splice(start, next_item(source.text, end))
        for gone, start, end in items
        if gone and start < kept_end
    ]
    # What goes from the end of the list takes the comma before it along.
    return source.spliced([*splices, Splice(kept_end, items[-1][2])])


def _item_text(source: Source, example: Example, before: int) -> str:
    item: dict[str, Any] = {"text": example.text, "intent": example.intent}
    item["entities"] = [
        {key: value for key, value in asdict(entity).items() if value is not None}
        for entity in example.entities
    ]
    margin = source.text[source.line_start(before) : before]
    if margin.strip():
        return json.dumps(item, ensure_ascii=False) + ", "
    inner = re.compile(r"\{[ \t]*\r?\n([ \t]*)").match(source.text, before)
    indent = inner.group(1).removeprefix(margin) if inner else None
    text = json.dumps(item, ensure_ascii=False, indent=indent) + ",\n"
    return text.replace("\n", source.newline + margin)


def _items(source: Source) -> Iterator[tuple[Any, int, int]]:
    """Each of "common_examples" with its span, in a file that is known to be JSON."""
    opening = _EXAMPLES_START.search(source.text)
    return list_items(source.text, opening.end()) if opening else iter(())


def _example(item: Any) -> Example:
    if not isinstance(item, dict):
        raise ValueError('expected an object with "text" and "intent"')
    text, intent, entities = item.get("text", ""), item.get("intent", ""), item.get("entities", [])
    if not (isinstance(text, str) and isinstance(intent, str) and isinstance(entities, list)):
        raise ValueError('"text" and "intent" must be in quotes, and "entities" a list')
    if intent.count("/") > 1:
        raise ValueError(f"the intent name `{intent}` has more than one `/`")
    return Example(text, intent.strip(), tuple(_entity(entity, text) for entity in entities))


def _entity(attributes: Any, text: str) -> Entity:
    try:
        start, end = int(attributes["start"]), int(attributes["end"])
    except (TypeError, KeyError, ValueError, OverflowError):
        raise ValueError('an entity needs the numbers "start" and "end"') from None
    return entity_from_json(attributes, start, end, text[start:end])


def _values(row: dict[str, Any], key: str) -> list[Any]:
    if isinstance(row[key], str):
        # In a lookup table a string names a file, which only Rasa's training opens.
        return [] if key == "elements" else [row[key]]
    return list(row[key])
