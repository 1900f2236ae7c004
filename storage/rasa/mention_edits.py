"""Renaming, removing and repeating one mention of an intent, leaving every other byte alone."""

import re
from textwrap import indent

from storage.rasa.mentions import Mention
from storage.rasa.source import Source, Splice
from storage.rasa.yaml_tree import Node, is_plain_text, past_anchor

_DASH_ABOVE = re.compile(r"-\s*\Z")


def renamed(mention: Mention, old: str, new: str) -> Splice:
    source, node = mention.source, mention.name
    start = past_anchor(source, node)  # which may have the intent's name too
    start = source.text.index(old, start + len("utter_") * node.text.startswith(f"utter_{old}"))
    needs_quotes = node.text == old and not node.style and not is_plain_text(new)
    return Splice(start, start + len(old), f"'{new}'" if needs_quotes else new)


def removed(source: Source, item: Node, holder: Node) -> Splice:
    start, end = _span(item, holder)
    is_slots_condition = source.text[: holder.start].rstrip().endswith("intent:")
    if is_slots_condition and holder.style and len(holder.items) == 2:
        # One intent is written without brackets, as it was before a split.
        [other] = (other for other in holder.items if other is not item)
        return Splice(holder.start, holder.end, source.text[other.start : other.end])
    if holder.style:
        later = [other.start for other in holder.items if other.start >= end]
        earlier = [other_end for other_end in holder.ends if other_end <= start]
        return Splice(start, later[0]) if later else Splice(max(earlier, default=start), end)
    start, end = _lines(source, item, holder)
    above = source.line_start(max(start - 1, 0))
    below = source.text[end : source.next_line(end)]
    # One of the two blank lines that set it apart goes with it.
    if not source.text[above:start].strip() and not below.strip():
        start = above
    return Splice(start, end)


def emptied(source: Source, holder: Node) -> Splice:
    """Rasa's domain takes an empty list where it would not take a null."""
    if holder.style:
        return Splice(holder.start, holder.end, "[]")
    start = len(source.text[: source.line_start(holder.start)].rstrip())
    if source.text[start - 1] == ":":
        return Splice(start, holder.end, " []")
    return Splice(holder.start, holder.end, "  []")


def repeated(mention: Mention, old: str, new: str) -> Splice:
    """The item again below itself, for the other intent."""
    source, item, holder = mention.source, mention.item, mention.holder
    start, end = _span(item, holder)
    if item is holder:
        both = f"[{source.text[start:end]}, {_copy(mention, start, end, old, new)}]"
        return Splice(start, end, both)
    if holder.style:
        return Splice(end, end, f", {_copy(mention, start, end, old, new)}")
    start, end = _lines(source, item, holder)
    gap = "" if source.text[start:end].endswith(("\n", "\r")) else source.newline
    return Splice(end, end, gap + _copy(mention, start, end, old, new))


def as_alternatives(mention: Mention, old: str, new: str) -> Splice:
    """A step for one intent becomes an `or` of two."""
    source, step = mention.source, mention.item
    if mention.holder.style:
        own = source.text[step.start : step.end]
        copy = _copy(mention, step.start, step.end, old, new)
        return Splice(step.start, step.end, f"{{or: [{own}, {copy}]}}")
    start, end = _lines(source, step, mention.holder)
    margin = source.text[start : source.text.index("-", start)]
    both = (source.text[start:end], _copy(mention, start, end, old, new))
    lines = "".join(text.rstrip("\r\n") + source.newline for text in both)
    return Splice(start, end, f"{margin}- or:{source.newline}{indent(lines, '  ')}")


def without_alternative(mention: Mention) -> Splice:
    """An `or` that is left with one step becomes that step."""
    source, alternatives, step = mention.source, mention.holder, mention.step
    assert step and mention.dialogue
    steps = mention.dialogue.node.get("steps")
    if len(alternatives.items) != 2 or alternatives.style or steps.style:
        return removed(source, mention.item, alternatives)
    [other] = (item for item in alternatives.items if item is not mention.item)
    (start, end), (first, last) = _lines(source, step, steps), _lines(source, other, alternatives)
    depth = (source.text.index("-", first) - first) - (source.text.index("-", start) - start)
    return Splice(start, end, re.sub(rf"(?m)^ {{{depth}}}", "", source.text[first:last]))


def _copy(mention: Mention, start: int, end: int, old: str, new: str) -> str:
    text, name = mention.source.text, renamed(mention, old, new)
    return text[start : name.start] + name.text + text[name.end : end]


def _span(item: Node, holder: Node) -> tuple[int, int]:
    """A mapping's key takes its value along."""
    if item is holder:
        return item.start, item.end
    position = holder.items.index(item) + (holder.kind == "mapping")
    return item.start, holder.ends[position]


def _lines(source: Source, item: Node, holder: Node) -> tuple[int, int]:
    start, end = _span(item, holder)
    if holder.kind == "list" and (
        dash := _DASH_ABOVE.search(source.text, max(start - 200, 0), start)
    ):
        start = dash.start()
    return source.line_start(start), source.next_line(end)
