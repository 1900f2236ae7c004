"""`/autolf bugs`: the list, and editing, merging and splitting drafts."""

from dataclasses import asdict, replace

from bot import jobs
from bot.reports import deciding_listeners, editing, form_views, regrouping, screens, views
from bot.reports.presses import BEING_FILED, on_open_draft, show
from bot.slack import kit, later
from bot.slack.interaction import Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import quoted, remark
from bot.training.masking import masker_of
from labeling.text import one_line, words
from storage.db import drafts, reports
from storage.db.draft_content import IN, OUT, TITLE
from storage.db.drafts import FILE, StoredDraft

_MOST_SEARCHED = 1_000


def register(routes: Routes) -> None:
    routes.command("bugs", show_list, "Read the bug reports and requests that autolf drafted")
    routes.action("bugs", lambda interaction: show_list(interaction, interaction.value or 0))
    routes.action("bugs_read", read_now)
    routes.action("bug_open", lambda interaction: show(interaction, interaction.value))
    routes.action("bug_separate", draft_separately)
    routes.action("bug_edit", on_open_draft(lambda _, draft: form_views.edit_form(draft)))
    routes.submit("bug_save", save)
    routes.action("bug_take", on_open_draft(take_offers))
    routes.action("bug_leave", on_open_draft(leave_offers))
    routes.action("bug_kind", on_open_draft(change_kind))
    routes.action("bug_merge_form", on_open_draft(lambda _, draft: form_views.merge_form(draft)))
    routes.options("bug_others", other_drafts)
    routes.submit("bug_merge", on_open_draft(merge))
    routes.action("bug_split_form", on_open_draft(split_form))
    routes.submit("bug_split", on_open_draft(split))
    deciding_listeners.register(routes)


def show_list(interaction: Interaction, number: int = 0) -> Block:
    return screens.list_screen(interaction.workspace, number)


def read_now(interaction: Interaction) -> Reply:
    return later.placeholder("Drafts", lambda view: jobs.ReadTalk(view).request(interaction.db))


def draft_separately(interaction: Interaction) -> Reply:
    (channel, ts), identity = interaction.value, asdict(interaction.identity)
    return later.placeholder(
        "Draft", lambda view: jobs.Draft(view, channel, ts, identity, True).request(interaction.db)
    )


def save(interaction: Interaction) -> Reply:
    """Only what was changed in the form is saved, over whatever the draft has become meanwhile."""
    db, (draft_id, erasures) = interaction.db, interaction.value
    shown, mask = (
        form_views.shown_in(interaction.body["view"]),
        masker_of(interaction.workspace).mask,
    )
    typed = {
        name: mask(text or "").text.strip()
        for name, text in interaction.inputs.items()
        if (text or "") != shown[name]
    }
    if typed.get(TITLE) == "":
        return interaction.error(TITLE, "An issue needs a title.")
    with db.transaction():
        draft = drafts.find(db, draft_id)
        if (why := _why_not_saved(interaction, draft, set(shown))) or draft is None:
            return interaction.error(TITLE, f"{why} Copy what you still need from this form.")
        content, notes = draft.content, ["Saved."]
        drafts.mark(db, draft_id, edited=draft.edited or bool(typed), handled=True)
        if draft.erasures != erasures:
            kept = drafts.source_texts(db, draft_id).values()
            typed = editing.without_erased(content, shown, typed, kept)
            notes.append("A message was erased or edited meanwhile, and its old words stay out.")
        if title := one_line(typed.pop(TITLE, "")):
            if content.title != shown[TITLE] and content.title_line and content.title_line.is_typed:
                notes.append(f"Your title replaces {quoted(content.title)}, typed meanwhile.")
            content = editing.retitled(content, title)
        if typed:
            parts = {name: shown[name] for name in content.parts}
            content = editing.fitted(editing.retyped(content, parts, typed))
        if full := [name for name, text in content.parts.items() if not editing.fits(text)]:
            return interaction.error(full[0], "This is too long, once it is saved. Shorten it.")
        drafts.write(db, draft_id, replace(content, outdated=False))
        return show(interaction, draft_id, remark(" ".join(notes)))


def _why_not_saved(interaction: Interaction, draft: StoredDraft | None, fields: set[str]) -> str:
    if draft is None:
        return "Not saved: this draft was merged into another, or its messages were erased."
    if draft.action == FILE or drafts.is_being_filed(interaction.db, draft.id):
        return "Not saved: somebody has pressed File on this draft."
    if fields != {TITLE, *draft.content.parts}:
        return f"Not saved: somebody has made this draft a {draft.kind}."
    return ""


def take_offers(interaction: Interaction, draft: StoredDraft) -> Reply:
    wanted = len(draft.content.offered[: views.OFFERS_SHOWN])
    text = "Added to the draft."
    if _settle_offers(interaction, draft, IN) < wanted:
        text = "Not all of it has room. Shorten the draft with Edit, or leave the rest out."
    return show(interaction, draft.id, remark(text))


def leave_offers(interaction: Interaction, draft: StoredDraft) -> Reply:
    _settle_offers(interaction, draft, OUT)
    return show(interaction, draft.id, remark("Left out of the draft."))


def _settle_offers(interaction: Interaction, draft: StoredDraft, state: str) -> int:
    content = editing.with_offers_settled(draft.content, views.OFFERS_SHOWN, state)
    drafts.write(interaction.db, draft.id, content)
    drafts.mark(interaction.db, draft.id, edited=True, handled=True)
    return len(draft.content.offered) - len(content.offered)


def change_kind(interaction: Interaction, draft: StoredDraft) -> Reply:
    db, identity = interaction.db, asdict(interaction.identity)
    regrouping.change_kind(db, draft)
    return later.placeholder(
        "Draft", lambda view: jobs.Redraft(view, draft.id, identity).request(db)
    )


def other_drafts(interaction: Interaction) -> list[Block]:
    wanted = words(interaction.query)
    return [
        kit.option(draft.content.title, draft.id)
        for draft in drafts.still_open(interaction.db, slice(0, _MOST_SEARCHED))
        if draft.id != interaction.carried
        and all(word in draft.content.title.casefold() for word in wanted)
    ]


def merge(interaction: Interaction, draft: StoredDraft) -> Reply:
    db = interaction.db
    other = drafts.find(db, interaction.inputs["other"])
    if other is None or other.action or other.id == draft.id:
        return interaction.error("other", "That draft no longer waits. Choose another.")
    if drafts.is_being_filed(db, other.id):
        return interaction.error("other", BEING_FILED)
    regrouping.merge(db, draft, other)
    return show(interaction, draft.id, remark(f"Merged with {quoted(other.content.title)}."))


def split_form(interaction: Interaction, draft: StoredDraft) -> Reply:
    return form_views.split_form(draft, reports.of_draft(interaction.db, draft.id))


def split(interaction: Interaction, draft: StoredDraft) -> Reply:
    db = interaction.db
    ticked = {report for some in interaction.inputs.values() for report in some or ()}
    present = {report.id for report in reports.of_draft(db, draft.id)}
    if not ticked <= present:
        return interaction.error("reports0", "One of these has left the draft. Go back and look.")
    if not ticked or ticked == present:
        return interaction.error("reports0", "Tick some of the messages, but not all.")
    new = regrouping.split(db, draft, ticked)
    text = f"Split: a new draft has {kit.count(len(ticked), 'message')} from this one."
    return show(interaction, draft.id, remark(text, kit.button("Open it", "bug_open", new)))
