"""The labeling functions, in plain words."""

from collections.abc import Collection, Sequence

from bot.slack.blocks import kit
from bot.slack.blocks.kit import Block, count
from bot.slack.blocks.paging import Page, pager
from bot.slack.blocks.remarks import quoted
from storage.db.functions import Function

PAGE_SIZE = 8
LONGEST_QUERY = 100

Shown = tuple[Function, Sequence[str]]
"""A function with examples that it fires on."""


def rules_view(
    shown: Sequence[Shown],
    page: Page,
    query: str,
    intents: Collection[str],
    above: Sequence[Block] = (),
) -> Block:
    box = kit.text_box(query, max_length=LONGEST_QUERY)
    found = count(page.total, "rule") + (f" with {quoted(query)}" if query else "")
    blocks = [
        *above,
        kit.field("Word or intent", f"query#{kit.token(query)}", box, optional=True),
        kit.section(found, kit.button("Write a rule", "rule_new")),
    ]
    if not (shown or query):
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
    blocks.append(kit.note("A pinned rule votes even when autolf would no longer keep it."))
    return kit.modal("Rules", blocks, submit=("Search", "rules_search"))


def _state(function: Function, intents: Collection[str]) -> str:
    states = [
        "⏸ Switched off" * function.off,
        {"written": "✎ Written by a maintainer", "pinned": "📌 Pinned"}.get(function.origin),
        function.intent not in (None, *intents) and "Idle: its intent is gone",
    ]
    return " · ".join(state for state in states if state)


def _record(function: Function) -> str:
    record = function.record
    if record is None or not record.texts:
        return "Not measured at the last fit."
    votes = record.correct + record.incorrect
    if not votes:
        return f"Fired on none of {count(record.texts, 'labelled text')}."
    return (
        f"Coverage {record.coverage:.1%} ({votes:,} of {count(record.texts, 'labelled text')}) · "
        f"accuracy {record.accuracy:.0%}"
    )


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
