"""The list of labeling functions in plain words, and the form that writes a rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.labeler.rules import TypedRule
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, intent_links, pager, quoted, short
from labeling.examples import Example
from storage.db.functions import Function

PAGE_SIZE = 8
LONGEST_QUERY = 100
TITLE = "Write a rule"
MATCHES_SHOWN = 5

Shown = tuple[Function, Sequence[str]]
"""A function with examples that it fires on."""

_KINDS = {
    "words": ("Words, all of which must occur", "lost card"),
    "regex": ("A regular expression", "(lost|stolen).*card"),
    "pattern": ("A pattern", "(lost|stolen) *{0,2} card*"),
}
_LONGEST_SOURCE = 500


def rules_view(
    shown: Sequence[Shown],
    page: Page,
    query: str,
    intents: Collection[str],
    above: Sequence[Block] = (),
) -> Block:
    box = kit.text_box(query, max_length=LONGEST_QUERY)
    found = f"There {'is' if page.total == 1 else 'are'} {count(page.total, 'rule')}"
    found += f" with {quoted(query)}." if query else "."
    blocks = [
        *above,
        kit.field("Word or intent", f"query#{kit.token(query)}", box, optional=True),
        kit.section(found, kit.button("Write a rule", "rule_new")),
    ]
    if shown:
        blocks.append(
            kit.note("Each rule votes for an intent. Together they make the review's suggestions.")
        )
    elif not query:
        blocks.append(kit.note("autolf writes rules as soon as there are examples."))
    for function, examples in shown:
        place = [query, page.number, function.id]
        lines = [_state(function, intents), _record(function), *(quoted(e, 100) for e in examples)]
        blocks += [
            kit.DIVIDER,
            kit.section(function.description),
            kit.note("\n".join(filter(None, lines))),
            kit.actions(*_buttons(function, place)),
        ]
    blocks += [kit.DIVIDER, *pager(page, "rules", lambda number: [query, number])]
    blocks += intent_links(function.intent for function, _ in shown)
    blocks.append(kit.note("A pinned rule votes even when autolf would no longer keep it."))
    return kit.modal("Rules", blocks, submit=("Search", "rules_search"))


def _state(function: Function, intents: Collection[str]) -> str:
    states = [
        "⏸ Switched off" * function.off,
        {"written": "✎ Written by a maintainer", "pinned": "📌 Pinned"}.get(function.origin),
        function.intent not in (None, *intents) and "Not in use, because its intent is gone",
    ]
    return " · ".join(state for state in states if state)


def _record(function: Function) -> str:
    record = function.record
    if record is None or not record.texts:
        return "autolf has not tried it on the examples."
    votes = record.correct + record.incorrect
    tried = f"In a test on {record.texts:,} of the examples, it voted on"
    if not votes:
        return f"{tried} none."
    return f"{tried} {votes:,}, and was right on {record.correct:,} ({record.accuracy:.0%})."


def _buttons(function: Function, place: list) -> list[Block]:
    switch = ("Switch on", "on") if function.off else ("Switch off", "off")
    buttons = [kit.button(switch[0], "rule", [*place, switch[1]])]
    if function.origin == "written":
        question = "This rule was written by a maintainer, and autolf will not write it again."
        buttons.append(kit.button("Delete", "rule", [*place, "delete"], confirm=question))
    elif function.origin == "pinned":
        buttons.append(kit.button("Unpin", "rule", [*place, "unpin"]))
    elif function.rule:
        buttons.append(kit.button("Pin", "rule", [*place, "pin"]))
    return buttons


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


def fingerprint_of(draft: TypedRule) -> str:
    """The form carries it once this very draft has been previewed."""
    return kit.token(repr(draft))


def rule_form(draft: TypedRule | None = None, preview: Preview | None = None) -> Block:
    kinds = {
        kind: kit.option(label, kind, f"Such as: {example}")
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
        kit.field("When the message matches", "kind", kind),
        kit.field("Rule", "source", box | {"max_length": _LONGEST_SOURCE}),
        kit.actions(kit.button("Back", "rules")),
    ]
    submit = "Save the rule" if preview else "Preview"
    return kit.modal(
        TITLE, blocks, submit=(submit, "rule_save"), value=draft and fingerprint_of(draft)
    )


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
        f"Of {count(preview.messages_tried, 'recent message')}, it matches "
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
