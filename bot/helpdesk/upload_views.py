"""The form that takes a sheet, and the preview of what it would change."""

from collections.abc import Mapping, Sequence

from bot.helpdesk import sheet, uploading
from bot.helpdesk.faq_views import BACK, glimpse
from bot.helpdesk.sheet import Change
from bot.slack import kit, widgets
from bot.slack.kit import Block

TITLE = "Load a sheet"

_CHANGES_SHOWN = 25


def upload_form() -> Block:
    picker = {"type": "file_input", "filetypes": list(uploading.TYPES), "max_files": 1}
    hint = (
        "The sheet needs columns named question and answer. "
        "You see what would change before anything does."
    )
    blocks = [kit.field("A CSV or Excel file", "sheet", picker, hint)]
    return kit.modal(TITLE, blocks, submit=("Preview", "sheet_preview"))


def cannot_upload() -> Block:
    text = (
        f"This app was installed without {uploading.SCOPE}, so it cannot read uploads. Add that "
        "scope under OAuth & Permissions and reinstall the app, or run `autolf faq FILE` where "
        "autolf is installed."
    )
    return kit.modal(TITLE, [kit.section(text), kit.actions(BACK)])


def preview(
    name: str, changes: Sequence[Change], known: Mapping[str, str], remark: str, left_out: str
) -> Block:
    warning = [kit.section(left_out)] if left_out else []
    changed = sorted(filter(None, changes), key=lambda change: change.is_new)
    if not changed:
        text = f"The FAQ has everything in {name} already, so there is nothing to load."
        return kit.modal(TITLE, [kit.section(text), *warning, kit.actions(BACK)])
    blocks = widgets.remark(remark) if remark else []
    blocks += [kit.section(f"{name} would bring {sheet.summary(changes)}."), *warning]
    for change in changed[:_CHANGES_SHOWN]:
        lines = [sheet.summary([change]).capitalize()]
        if change.replaced:
            lines.append(sheet.note_on_replaced(change))
        if change.answer and change.intent in known:
            lines.append(f"Before: {glimpse(known[change.intent])}")
        if change.answer:
            lines.append(f"Answer: {glimpse(change.answer)}")
        blocks += [
            kit.DIVIDER,
            kit.section(kit.clip(change.title, 200)),
            kit.note("\n".join(lines)),
        ]
    if (more := len(changed) - _CHANGES_SHOWN) > 0:
        blocks.append(kit.note(f"And {more:,} more."))
    return kit.modal(
        TITLE, blocks, submit=("Publish", "sheet_load"), value=[name, fingerprint_of(changes)]
    )


def fingerprint_of(changes: Sequence[Change]) -> str:
    """A press carries it, so that it publishes just what the preview showed."""
    return kit.token(repr(changes))


def loaded(changes: Sequence[Change], load: str) -> Block:
    text = f"Published: {sheet.summary(changes)}. The sheet's questions are answered from now on."
    undo = kit.button("Undo", "sheet_undo", load)
    return kit.modal(TITLE, [kit.section(text, undo), kit.actions(BACK)])
