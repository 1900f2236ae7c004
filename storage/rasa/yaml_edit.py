"""Adding to a YAML file in its own layout."""

import re
from collections.abc import Sequence

from storage.rasa.source import Source, Splice
from storage.rasa.yaml_tree import Node, is_plain_text

_DASH = re.compile(r"(?<![^\r\n])( *)-\s")
_NEEDS_NO_QUOTES = re.compile(r"[^\W_][\w/+.,'?! -]*(?<! )")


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
        indent, ends = dash_column(source, value), value.ends
    else:
        indent, ends = source.column(value.items[0].start), value.ends[1::2]
    after = [key.end, *(end for end in ends if below is None or end <= below)]
    return [source.insert_lines(lines, indent, after)]


def dash_column(source: Source, items: Node) -> int:
    dash = _DASH.search(source.text, source.line_start(items.start))
    return len(dash.group(1)) if dash else 0
