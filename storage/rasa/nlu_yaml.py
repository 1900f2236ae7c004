"""Reading Rasa's YAML training data, refusing what Rasa refuses."""

import logging
import re
from collections.abc import Iterator

from labeling.examples import Example
from storage.rasa.markup import parse_annotated
from storage.rasa.nlu_file import Block, Entry, NluFile
from storage.rasa.source import MAX_LINES, Source
from storage.rasa.yaml_tree import Node, parse_yaml

_LOG = logging.getLogger(__name__)
_NEWEST_FORMAT = (3, 1, 0)
_VERSION = re.compile(r"(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?")
_ITEM_KEYS = {
    "intent": {"intent", "examples", "metadata"},
    "synonym": {"synonym", "examples"},
    "regex": {"regex", "examples"},
    "lookup": {"lookup", "examples"},
}
_BLANKS = "\n\r "


def parse_training_yaml(source: Source) -> Node | None:
    """The file's tree, or None if it has a format version for which Rasa skips it."""
    root = parse_yaml(source)
    if root.kind not in ("mapping", "null"):
        raise source.error(root.start, "expected keys such as `version:` and `nlu:` at the top")
    version = _text(source, root.get("version"), "version")
    numbers = _VERSION.fullmatch(version.strip("\"' "))
    if numbers and tuple(map(int, numbers.groups("0"))) > _NEWEST_FORMAT:
        _LOG.warning("%s: skipped, as Rasa 3.6 skips format version %s", source.path, version)
        return None
    return root


def read_yaml_file(source: Source) -> NluFile | None:
    root = parse_training_yaml(source)
    if root is None:
        return None
    file = NluFile(source, root)
    items = root.get("nlu")
    if items.kind not in ("list", "null"):
        raise source.error(items.start, "`nlu` must be a list of items such as `- intent: greet`")
    for item in items.each():
        _read_item(file, item)
    return file


def _read_item(file: NluFile, item: Node) -> None:
    source, keys = file.source, item.pairs()
    kind = next((kind for kind in _ITEM_KEYS if kind in keys), "intent")
    _check_keys(source, item, _ITEM_KEYS[kind], f"`- {kind}: NAME`")
    name, examples = _text(source, item.get(kind), kind), item.get("examples")
    if not name.strip():
        return
    if kind == "intent":
        if name.count("/") > 1:
            raise source.error(item.start, f"the intent name `{name}` has more than one `/`")
        block = Block(name.strip(), item, list(_entries(source, name.strip(), examples)))
        file.blocks.append(block)
        file.entries += block.entries
    else:
        table = {"synonym": file.synonyms, "regex": file.regexes, "lookup": file.lookups}[kind]
        for line, _, _ in _dashed_lines(source, examples):
            table[name].append(line)


def _entries(source: Source, intent: str, examples: Node) -> Iterator[Entry]:
    read = _listed_texts if examples.kind == "list" else _dashed_lines
    for line, start, end in read(source, examples):
        try:
            text, entities = parse_annotated(line)
        except ValueError as error:
            raise source.error(start, str(error)) from None
        if text.strip():
            yield Entry(Example(text, intent, entities), start, end)


def _listed_texts(source: Source, examples: Node) -> Iterator[tuple[str, int, int]]:
    for item in examples.items:
        _check_keys(source, item, {"text", "metadata"}, "`- text: ...`, or `examples: |` above")
        text = item.get("text")
        if text.kind == "null" and "text" in item.pairs():
            raise source.error(item.start, "`text` has no value")
        yield _text(source, text, "text").strip(_BLANKS), item.start, item.end


def _dashed_lines(source: Source, examples: Node) -> Iterator[tuple[str, int, int]]:
    """Each `- text` line with its span: the whole line in a `|` block, else the whole value."""
    start, end = examples.start, examples.end
    literal = examples.style == "|"
    if literal:
        end = source.next_line(source.text.index("|", start))
    lines = _text(source, examples, "examples").splitlines()
    if len(lines) > MAX_LINES:
        raise source.error(start, f"over the limit of {MAX_LINES:,} lines in one value")
    for line in lines:
        if literal:
            start, end = end, source.next_line(end)
        if line.startswith("-"):
            yield line[1:].strip(_BLANKS), start, end


def _check_keys(source: Source, item: Node, allowed: set[str], expected: str) -> None:
    if item.kind != "mapping":
        raise source.error(item.start, f"expected {expected}")
    for name, (key, _) in item.pairs().items():
        if name not in allowed:
            known = ", ".join(sorted(allowed))
            raise source.error(key.start, f"Rasa allows no key `{name}` here, only {known}")


def _text(source: Source, node: Node, key: str) -> str:
    if node.kind == "other":
        raise source.error(node.start, f"`{key}: {node.text[:60]}` must be put in quotes")
    if node.kind in ("list", "mapping"):
        form = "a `|` block of `- text` lines" if key == "examples" else "text"
        raise source.error(node.start, f"`{key}` must be {form}, not a {node.kind}")
    return node.text
