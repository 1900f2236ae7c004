"""Writing a rule, and seeing what it would match."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.curation.rulebook import Draft
from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block, count
from bot.slack.blocks.remarks import quoted, short
from labeling.examples import Example

TITLE = "Write a rule"
MATCHES_SHOWN = 5

_KINDS = {
    "words": ("Words, all of which must occur", "lost card"),
    "regex": ("A regular expression", "(lost|stolen).*card"),
    "pattern": ("A pattern", "(lost|stolen) *{0,2} card*"),
}
_LONGEST_SOURCE = 500


@dataclass(frozen=True)
class Preview:
    description: str
    examples_tried: int
    right: Sequence[Example]
    wrong: Sequence[Example]
    messages_tried: int
    messages_matched: int
    messages: Sequence[str]
    """A few of those."""


def seal_of(draft: Draft) -> str:
    """The form carries it once this very draft has been previewed."""
    return kit.token(repr(draft))


def rule_form(draft: Draft | None = None, preview: Preview | None = None) -> Block:
    kinds = {
        kind: kit.option(label, kind) | {"description": kit.plain(f"Such as: {example}")}
        for kind, (label, example) in _KINDS.items()
    }
    intent = kit.search("intent", "Search the intents")
    if draft:
        intent["initial_option"] = kit.option(draft.intent, kit.token(draft.intent))
    kind = {
        "type": "radio_buttons",
        "options": list(kinds.values()),
        "initial_option": kinds[draft.kind if draft else "words"],
    }
    # Slack's limit may count an emoji once, and the draft must come back as it was typed.
    box = kit.text_box(draft.source if draft else "", max_length=2 * _LONGEST_SOURCE)
    blocks = [
        *(_preview_blocks(preview) if preview else []),
        kit.field("Vote for", "intent", intent),
        kit.field("When the text matches", "kind", kind),
        kit.field("Rule", "source", box | {"max_length": _LONGEST_SOURCE}),
        kit.actions(kit.button("Back", "rules")),
    ]
    submit = "Save the rule" if preview else "Preview"
    return kit.modal(TITLE, blocks, submit=(submit, "rule_save"), value=draft and seal_of(draft))


def _preview_blocks(preview: Preview) -> list[Block]:
    right, wrong = len(preview.right), len(preview.wrong)
    of_examples = (
        f"Of {count(preview.examples_tried, 'confirmed example')}, it is right on {right:,} and "
        f"wrong on {wrong:,}."
    )
    examples = [
        *(f"✗ {quoted(e.text)} is {short(e.intent)}" for e in preview.wrong[:MATCHES_SHOWN]),
        *(f"✓ {quoted(e.text)}" for e in preview.right[:MATCHES_SHOWN]),
    ]
    of_messages = (
        f"Of {count(preview.messages_tried, 'recent undecided message')}, it matches "
        f"{preview.messages_matched:,}."
    )
    return [
        kit.header("Not saved yet"),
        kit.section(f"{preview.description}."),
        *_with_lines(of_examples, examples),
        *_with_lines(of_messages, [quoted(text) for text in preview.messages]),
        kit.DIVIDER,
        kit.note("If you change anything below, you get a new preview before it is saved."),
    ]


def _with_lines(sentence: str, lines: Sequence[str]) -> list[Block]:
    return [kit.section(sentence), *([kit.note("\n".join(lines))] if lines else [])]
