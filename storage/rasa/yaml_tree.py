"""YAML 1.2 as a tree that knows where each value stands, built within limits.

It is built from libyaml's events, so that a file past a limit is refused at that point and no tag
is ever constructed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import yaml

from storage.formats.text_file import fence_hint
from storage.rasa.source import Source, Splice

MAX_DEPTH = 64
MAX_VALUES = 500_000
MAX_ALIASED = 1_000_000
"""How many characters and values the aliases of one file may repeat, all together."""

Kind = Literal["text", "null", "other", "list", "mapping"]

_NULL = {"", "~", "null", "Null", "NULL"}
_NOT_TEXT = re.compile(
    r"true|True|TRUE|false|False|FALSE|=|<<|\.(nan|NaN|NAN)|[-+]?\.(inf|Inf|INF)"
    r"|[-+]?(0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+)"
    r"|[-+]?([0-9][0-9_]*(\.[0-9_]*)?|\.[0-9_]+)([eE][-+]?[0-9]+)?"
    r"|\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?([Tt]| +)\d\d?:\d\d:\d\d(\.\d*)? *(Z|[-+]\d\d?(:\d\d)?)?"
)
_ANCHOR = re.compile(r"&\S+\s+")
_DASH = re.compile(r"(?<![^\r\n])( *)-\s")
_NEEDS_NO_QUOTES = re.compile(r"[^\W_][\w/+.,'?! -]*(?<! )")


@dataclass(slots=True, eq=False)
class Node:
    """A value. `end` is just past its last character: trailing blanks and comments are outside."""

    kind: Kind
    start: int
    end: int
    text: str = ""
    style: str = ""
    """A scalar's quote or block indicator, or `[` for a collection in flow style."""
    shared: bool = False
    """An alias repeats it, or something around it, so a change would show twice."""
    items: list["Node"] = field(default_factory=list)
    """A list's items; a mapping's keys and values in turn."""
    ends: list[int] = field(default_factory=list)
    """Where each item ends here, which for an alias is not where its value stands."""
    size: int = 1
    depth: int = 0

    def pairs(self) -> dict[str, tuple["Node", "Node"]]:
        """A mapping's key and value nodes by name, `<<` merges included."""
        if self.kind != "mapping":
            return {}
        keys, values = self.items[::2], self.items[1::2]
        own = {key.text: (key, value) for key, value in zip(keys, values, strict=True)}
        if "<<" not in own:
            return own
        _, merged = own.pop("<<")
        for other in merged.items if merged.kind == "list" else [merged]:
            own = other.pairs() | own
        return own

    def get(self, name: str) -> "Node":
        """The value under a key; a null if there is none."""
        pair = self.pairs().get(name)
        return pair[1] if pair else Node("null", self.start, self.start)

    def each(self) -> list["Node"]:
        """A list's items; one value counts as a list of it, and a null as an empty one."""
        return self.items if self.kind == "list" else [] if self.kind == "null" else [self]

    def names(self) -> list[str]:
        """The names in `[a, {b: options}]`, `{a: options}` or `a`."""
        return [
            name
            for item in self.each()
            for name in (item.pairs() if item.kind == "mapping" else [item.text])
        ]


class YamlFile(NamedTuple):
    source: Source
    root: Node


def is_plain_text(scalar: str) -> bool:
    """Whether Rasa reads an unquoted scalar as that very string. It would expand `${NAME}`."""
    variable = "}" in scalar.partition("${")[2]
    return not (scalar in _NULL or variable or _NOT_TEXT.fullmatch(scalar))


def parse_yaml(source: Source) -> Node:
    builder = _Builder(source)
    try:
        for event in yaml.parse(source.text, Loader=yaml.CBaseLoader):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        position = error.problem_mark.index if error.problem_mark else 0
        cause = " ".join(filter(None, [error.problem, error.context]))
        raise source.error(position, f"not valid YAML: {cause}{_hint(source, position)}") from None
    except yaml.reader.ReaderError as error:
        position = len(source.text.encode()[: error.position].decode(errors="ignore"))
        raise source.error(position, f"YAML allows no character U+{error.character:04X}") from None
    return builder.root


def _hint(source: Source, position: int) -> str:
    start = source.line_start(position)
    above = source.text[:start].rstrip()
    if source.text.startswith("#", source.line_start(len(above))):
        return " (a comment at the start of a line ends an `examples` block; indent it)"
    if "\t" in source.text[start : position + 1]:
        return " (indent with spaces, not tabs)"
    return fence_hint(source.text[start : source.next_line(position)])


class _Builder:
    def __init__(self, source: Source) -> None:
        self.root = Node("null", 0, 0)
        self._source = source
        self._open: list[tuple[Node, str | None]] = []
        self._anchors: dict[str, Node] = {}
        self._documents = self._values = self._aliased = 0

    def take(self, event: Any) -> None:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            self._finish(self._scalar(event, start, end), event.anchor)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind: Kind = "list" if isinstance(event, yaml.SequenceStartEvent) else "mapping"
            self._check_depth(1, start)
            node = Node(kind, start, end, style="[" if event.flow_style else "", depth=1)
            self._open.append((node, event.anchor))
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor = self._open.pop()
            node.end = end if node.style else node.ends[-1]
            if node.kind == "mapping":
                self._check_keys(node)
            self._finish(node, anchor)
        elif isinstance(event, yaml.AliasEvent):
            self._attach(self._alias(event.anchor or "", start), end)
        elif isinstance(event, yaml.DocumentStartEvent):
            self._documents += 1
            if self._documents > 1:
                cause = "a second YAML document starts here, and Rasa reads only one in each file"
                raise self._source.error(start, cause)

    def _scalar(self, event: Any, start: int, end: int) -> Node:
        kind: Kind = "text"
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            kind = "other"
        elif not event.tag and not event.style and not is_plain_text(event.value):
            kind = "null" if event.value in _NULL else "other"
        if event.style in ("|", ">"):
            end = start + len(self._source.text[start:end].rstrip(" \t\r\n"))
        text = "" if kind == "null" else event.value
        return Node(kind, start, end, text, event.style or "", size=len(text) + 1)

    def _alias(self, anchor: str, position: int) -> Node:
        node = self._anchors.get(anchor)
        if node is None:
            raise self._source.error(position, f"the alias *{anchor} has no whole value before it")
        self._aliased += node.size
        if self._aliased > MAX_ALIASED:
            raise self._source.error(
                position, f"aliases repeat more than the limit of {MAX_ALIASED:,} characters"
            )
        self._check_depth(node.depth, position)
        _share(node)
        return node

    def _finish(self, node: Node, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = node
        self._attach(node, node.end)

    def _attach(self, node: Node, end: int) -> None:
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._source.error(end, f"more than the limit of {MAX_VALUES:,} YAML values")
        if not self._open:
            self.root = node
            return
        parent = self._open[-1][0]
        parent.items.append(node)
        parent.ends.append(end)
        parent.size += node.size
        parent.depth = max(parent.depth, node.depth + 1)

    def _check_depth(self, more: int, position: int) -> None:
        if len(self._open) + more > MAX_DEPTH:
            raise self._source.error(position, f"nested deeper than the limit of {MAX_DEPTH}")

    def _check_keys(self, mapping: Node) -> None:
        seen = set()
        for key in mapping.items[::2]:
            if key.text in seen:
                raise self._source.error(key.start, f"`{key.text}` is here twice; merge the two")
            seen.add(key.text)


def _share(node: Node) -> None:
    if not node.shared:
        node.shared = True
        for item in node.items:
            _share(item)


def past_anchor(source: Source, node: Node) -> int:
    """Where the value itself starts, after any `&name`."""
    anchor = _ANCHOR.match(source.text, node.start)
    return anchor.end() if anchor else node.start


def scalar(text: str) -> str:
    """One printable line as a YAML string."""
    if _NEEDS_NO_QUOTES.fullmatch(text) and is_plain_text(text):
        return text
    return "'" + text.replace("'", "''") + "'"


def can_append(node: Node) -> bool:
    """Whether lines below it would add to it, and to nothing else."""
    return not node.shared and not (node.style and node.items) and not node.text


def append(
    source: Source, parent: Node, name: str, lines: Sequence[str], below: int | None = None
) -> list[Splice]:
    """Add list items or keys to the value of `parent[name]`, at its end or below a position."""
    if name not in parent.pairs():
        indent = source.column(parent.items[0].start) if parent.items else 0
        lines = [f"{name}:", *(f"  {line}" for line in lines)]
        return [source.insert_lines(lines, indent, parent.ends[1::2] or [len(source.text)])]
    key, value = parent.pairs()[name]
    if not value.items:
        indent = source.column(key.start) + (0 if lines[0].startswith("- ") else 2)
        colon = source.text.index(":", key.end)
        # `[]` or `null` has to give way.
        return [Splice(colon + 1, value.end), source.insert_lines(lines, indent, [value.end])]
    if value.kind == "list":
        indent, ends = _dash_column(source, value), value.ends
    else:
        indent, ends = source.column(value.items[0].start), value.ends[1::2]
    after = [key.end, *(end for end in ends if below is None or end <= below)]
    return [source.insert_lines(lines, indent, after)]


def _dash_column(source: Source, items: Node) -> int:
    dash = _DASH.search(source.text, source.line_start(items.start))
    return len(dash.group(1)) if dash else 0
