"""`/autolf bugs`: editing, dismissing and filing drafts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps

from bot import jobs
from bot.reports import views as blocks
from bot.reports.filing import ask_reporter, decide, reopen
from bot.reports.views import draft_screen
from bot.slack import kit, later
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Listener, Routes
from bot.slack.widgets import Page, quoted, remark, stale
from bot.training.masking import masker_of
from storage.db import chat, drafts
from storage.db.drafts import DISMISS, FILE, StoredDraft

_PAGE_SIZE = 15


def register(routes: Routes) -> None:
    routes.command("bugs", show_list, "Bug reports and requests drafted from channel talk")
    routes.action("bugs", lambda interaction: show_list(interaction, interaction.value or 0))
    routes.action("bug_open", lambda interaction: _show(interaction, interaction.value))
    routes.action("bug_edit", _if_unchanged(edit))
    routes.submit("bug_save", _if_unchanged(save))
    routes.action("bug_ask", _if_unchanged(ask))
    routes.action("bug_dismiss", _if_unchanged(dismiss))
    routes.action("bug_reopen", undo)
    routes.action("bug_file", _if_unchanged(file))
    routes.action("bug_file_public", _if_unchanged(file_in_public))
    routes.submit("bug_done", _if_unchanged(filed_by_hand))


def show_list(interaction: Interaction, number: int = 0, above: Sequence[Block] = ()) -> Block:
    db = interaction.db
    page = Page(number, _PAGE_SIZE, drafts.count_open(db))
    return blocks.list_view(
        drafts.still_open(db, page.rows), page, bool(chat.watched_channels(db)), above
    )


def edit(interaction: Interaction, draft: StoredDraft) -> Reply:
    return blocks.edit_form(draft)


def save(interaction: Interaction, draft: StoredDraft) -> Reply:
    masking = masker_of(interaction.workspace).mask
    typed = {name: masking(text or "").text.strip() for name, text in interaction.inputs.items()}
    if not (title := typed.pop("title")):
        return interaction.error("title", "An issue needs a title.")
    parts = {name: typed[name] for name in draft.content.parts}
    content = replace(draft.content, title=title, parts=parts, outdated=False)
    drafts.rewrite(interaction.db, draft.id, content, draft.confidence)
    drafts.mark(interaction.db, draft.id, pinned=True)
    return _show(interaction, draft.id)


def ask(interaction: Interaction, draft: StoredDraft) -> Reply:
    if draft.asked:
        return _show(interaction, draft.id, stale())
    ask_reporter(interaction.db, draft)
    then = "Add the answer with Edit." if draft.pinned else "The answer will join the draft."
    return _show(interaction, draft.id, remark(f"The reporter is asked in the thread. {then}"))


def dismiss(interaction: Interaction, draft: StoredDraft) -> Reply:
    decide(interaction.db, draft, DISMISS, interaction.user)
    undo = kit.button("Undo", "bug_reopen", draft.id)
    return show_list(interaction, above=remark(f"Dismissed {quoted(draft.content.title)}.", undo))


def undo(interaction: Interaction) -> Reply:
    """Of a dismissal, or of "filed by hand". An issue that autolf filed cannot be taken back."""
    with interaction.db.transaction():
        draft = drafts.find(interaction.db, interaction.value)
        if draft is None or draft.action is None or draft.url:
            return _show(interaction, interaction.value, stale())
        reopen(interaction.db, draft, interaction.user)
    return _show(interaction, draft.id)


def file(interaction: Interaction, draft: StoredDraft, confirmed: bool = False) -> Reply:
    drafts.mark(interaction.db, draft.id, pinned=True)
    if interaction.workspace.config.tracker is None:
        return blocks.markdown_form(draft)
    return later.placeholder(
        "Filing",
        lambda view_id: jobs.File(
            view_id, draft.id, draft.version, interaction.user, confirmed
        ).request(interaction.db),
    )


def file_in_public(interaction: Interaction, draft: StoredDraft) -> Reply:
    return file(interaction, draft, confirmed=True)


def filed_by_hand(interaction: Interaction, draft: StoredDraft) -> Reply:
    decide(interaction.db, draft, FILE, interaction.user)
    text = f"Marked as filed: {quoted(draft.content.title)}."
    return show_list(interaction, above=remark(text, kit.button("Undo", "bug_reopen", draft.id)))


def _if_unchanged(act: Callable[[Interaction, StoredDraft], Reply]) -> Listener:
    """A press counts only for the open draft exactly as the maintainer saw it."""

    @wraps(act)
    def listener(interaction: Interaction) -> Reply:
        draft_id, version = interaction.value
        with interaction.db.transaction():
            draft = drafts.find(interaction.db, draft_id)
            if draft is None or draft.action or draft.version != version:
                return _show(interaction, draft_id, stale())
            return act(interaction, draft)

    return listener


def _show(interaction: Interaction, draft_id: int, above: Sequence[Block] = ()) -> Block:
    if (draft := drafts.find(interaction.db, draft_id)) is None:
        return show_list(interaction, above=stale())
    return draft_screen(interaction.workspace, interaction.identity, draft, above)
