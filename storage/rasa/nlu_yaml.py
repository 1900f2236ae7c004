"""Rasa's YAML training data: reading it as Rasa does, and adding and removing lines in place."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from labeling.examples import Example
from storage.rasa.markup import annotated, parse_annotated
from storage.rasa.nlu_file import Block, Entry, NluFile
from storage.rasa.source import MAX_LINES, Source, Splice
from storage.rasa.yaml_tree import Node, append, can_append, parse_yaml, past_anchor, scalar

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
_STATED_INDENT = re.compile(r"\|[-+]?([1-9])")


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


def takes_lines(block: Block) -> bool:
    """False for quoted, folded or flow-style examples, and for those that an alias repeats."""
    examples = block.node.get("examples")
    if block.node.shared or block.node.style or examples.shared:
        return False
    if examples.kind == "null":
        return examples.start == examples.end
    return examples.style == ("" if examples.kind == "list" else "|")


def takes_blocks(file: NluFile) -> bool:
    root = file.root
    return bool(root and "nlu" in root.pairs() and not root.style and can_append(root.get("nlu")))


def block_lines(kind: str, name: str, lines: Sequence[str]) -> list[str]:
    return [f"- {kind}: {scalar(name)}", "  examples: |", *(f"    - {line}" for line in lines)]


def edited_yaml(file: NluFile, added: Sequence[Example], removed: Set[Example]) -> Source:
    lines_by_intent, blocks_by_intent = defaultdict(list), defaultdict(list)
    for example in added:
        lines_by_intent[example.intent].append(annotated(example))
    splices: list[Splice] = []
    for block in file.blocks:
        blocks_by_intent[block.intent].append(block)
        if any(entry.example in removed for entry in block.entries):
            splices += _removals(file.source, block, removed)

    new_blocks: dict[int | None, list[str]] = defaultdict(list)
    for intent, lines in lines_by_intent.items():
        blocks = blocks_by_intent[intent]
        if open_blocks := list(filter(takes_lines, blocks)):
            largest = max(open_blocks, key=lambda block: len(block.entries))
            splices += _additions(file.source, largest, lines)
        else:
            below = (blocks or file.blocks)[-1].node.end if file.blocks else None
            new_blocks[below] += block_lines("intent", intent, lines)
    # Last, so that a new block comes after lines added to the one above it.
    for below, lines in new_blocks.items():
        assert file.root
        splices += append(file.source, file.root, "nlu", lines, below)
    return file.source.spliced(splices)


def _additions(source: Source, block: Block, lines: list[str]) -> list[Splice]:
    dashed = [f"- {line}" for line in lines]
    pair = block.node.pairs().get("examples")
    if pair is None:
        lines = ["examples: |", *(f"  {line}" for line in dashed)]
        return [source.insert_lines(lines, _key_column(source, block), [block.node.end])]
    examples = pair[1]
    if examples.style == "|":
        after = [examples.start, *(entry.start for entry in block.entries)]
        return [source.insert_lines(dashed, _content_column(source, block), after)]
    return append(source, block.node, "examples", list(_text_items(examples, lines)))


def _text_items(examples: Node, lines: list[str]) -> Iterator[str]:
    style = examples.items[-1].get("text").style if examples.items else ""
    for line in lines:
        if style == "|":
            yield from ["- text: |", f"    {line}"]
        elif style == '"':
            yield f"- text: {_double_quoted(line)}"
        else:
            yield f"- text: {scalar(line)}"


def _removals(source: Source, block: Block, removed: Set[Example]) -> Iterator[Splice]:
    examples = block.node.get("examples")
    gone = [entry for entry in block.entries if entry.example in removed]
    starts = {entry.start for entry in gone}
    if examples.style == "|":
        yield from (Splice(entry.start, entry.end) for entry in gone)
        yield from _keep_indentation(source, block, starts)
    elif examples.kind != "list":
        texts = {entry.example.text for entry in gone}
        kept = [
            line
            for line in examples.text.splitlines()
            if not (line.startswith("-") and parse_annotated(line[1:].strip(" "))[0] in texts)
        ]
        yield _rewritten(source, examples, _double_quoted("\n".join(kept)))
    elif examples.style:
        kept = [source.text[i.start : i.end] for i in examples.items if i.start not in starts]
        yield _rewritten(source, examples, f"[{', '.join(kept)}]")
    else:
        for entry in gone:
            dash = source.text.rindex("-", 0, entry.start)
            yield Splice(source.line_start(dash), source.next_line(entry.end))


def _rewritten(source: Source, node: Node, value: str) -> Splice:
    return Splice(past_anchor(source, node), node.end, value)


def _keep_indentation(source: Source, block: Block, gone: Set[int]) -> Iterator[Splice]:
    """YAML takes a block's indentation from its first line, so state it if a deeper one is left."""
    examples = block.node.get("examples")
    bar = source.text.index("|", examples.start)
    position = bar
    for line in examples.text.splitlines():
        position = source.next_line(position)
        if line and position not in gone:
            if line.startswith(" ") and not _STATED_INDENT.match(source.text, bar):
                indent = _content_column(source, block) - _key_column(source, block)
                yield Splice(bar + 1, bar + 1, str(indent))
            return


def _content_column(source: Source, block: Block) -> int:
    examples = block.node.get("examples")
    bar = source.text.index("|", examples.start)
    stated = _STATED_INDENT.match(source.text, bar)
    if stated or not examples.text.strip():
        return _key_column(source, block) + (int(stated.group(1)) if stated else 2)
    content = source.text[source.next_line(bar) : examples.end]
    return source.column(examples.end - len(content.lstrip(" \r\n")))


def _key_column(source: Source, block: Block) -> int:
    return source.column(block.node.items[0].start)


def _double_quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
