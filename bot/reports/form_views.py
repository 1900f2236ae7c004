"""The forms that edit, merge and split a draft."""

from collections.abc import Sequence

from bot.reports.views import back_to
from bot.reports.writing import HEADINGS, MAX_PART
from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.widgets import quoted
from labeling.batches import batched
from labeling.text import one_line
from storage.db.drafts import StoredDraft
from storage.db.reports import Report

_BOXES_A_BLOCK = 10
_MOST_BOXES = 200


def edit_form(draft: StoredDraft) -> Block:
    unique = f"{draft.id}.{draft.version}"
    fields = [kit.field("Title", f"title#{unique}", kit.text_box(draft.content.title, False, 250))]
    fields += [
        kit.field(HEADINGS[name], f"{name}#{unique}", kit.text_box(text, True, MAX_PART), "", True)
        for name, text in draft.content.parts.items()
    ]
    blocks, value = [*fields, kit.actions(back_to(draft.id))], [draft.id, draft.erasures]
    return kit.modal("Edit the draft", blocks, submit=("Save", "bug_save"), value=value)


def shown_in(form: Block) -> dict[str, str]:
    """What the fields held when the form opened. Slack sends the whole form back."""
    return {
        block["block_id"].partition("#")[0]: block["element"].get("initial_value", "")
        for block in form["blocks"]
        if block["type"] == "input"
    }


def merge_form(draft: StoredDraft) -> Block:
    text = f"The draft that you choose joins {quoted(draft.content.title)}. Split takes that back."
    menu = kit.search("bug_others", "Type a word of its title")
    field = kit.field("The other draft", f"other#{draft.id}", menu)
    blocks = [kit.section(text), field, kit.actions(back_to(draft.id))]
    return kit.modal("Merge drafts", blocks, submit=("Merge", "bug_merge"), value=draft.id)


def split_form(draft: StoredDraft, told: Sequence[Report]) -> Block:
    reasons = draft.content.reasons
    options = [
        kit.option(one_line(reasons[r.id].text) if r.id in reasons else f"Message {number}", r.id)
        for number, r in enumerate(told[:_MOST_BOXES], 1)
    ]
    fields = [
        kit.field(
            "More messages" if number else "Messages",
            f"reports{number}#{draft.id}.{draft.version}",
            {"type": "checkboxes", "options": list(some)},
            optional=True,
        )
        for number, some in enumerate(batched(options, _BOXES_A_BLOCK))
    ]
    text = "Tick the messages that are about something else. Together they get a new draft."
    blocks = [kit.section(text), *fields, kit.actions(back_to(draft.id))]
    return kit.modal("Split the draft", blocks, submit=("Split", "bug_split"), value=draft.id)
