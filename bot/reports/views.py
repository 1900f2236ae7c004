"""Drafts of bug reports and requests: the list, one draft, and filing it."""

from collections.abc import Sequence

from bot.reports.writing import HEADINGS, MAX_PART, markdown, missing_parts
from bot.slack import kit
from bot.slack.client import Identity
from bot.slack.kit import Block
from bot.slack.widgets import Page, pager, quoted
from bot.trackers import inert
from bot.workspace import Workspace
from labeling.dialogs import HIGH_CONFIDENCE
from storage.db import drafts
from storage.db.drafts import DISMISS, FILE, StoredDraft

_KINDS = {"bug": "Bug", "request": "Request"}
_STATES = {None: "waiting", FILE: "filed", DISMISS: "dismissed"}
_OUTDATED = "Its author has edited a message since. The draft may hold words that they took back."
_LINKS_SHOWN = 6
_BACK = kit.button("All drafts", "bugs")


def list_view(
    shown: Sequence[StoredDraft], page: Page, is_watching: bool, above: Sequence[Block] = ()
) -> Block:
    blocks = list(above)
    if not page.total:
        hint = "" if is_watching else " Type /autolf watch in a channel to have its talk read."
        blocks.append(kit.section(f"No drafts wait.{hint}"))
    for draft in shown:
        blocks.append(kit.section(draft.content.title, kit.button("Open", "bug_open", draft.id)))
        blocks += [kit.note(_standing(draft)), kit.DIVIDER]
    return kit.modal("Drafts", [*blocks, *pager(page, "bugs")])


def draft_view(
    draft: StoredDraft,
    *,
    links: Sequence[str],
    people: int,
    similar: StoredDraft | None,
    repository: str | None,
    above: Sequence[Block] = (),
) -> Block:
    content = draft.content
    facts = _standing(draft) + (f" · {people} people asked" if people > 1 else "")
    messages = [kit.link(url, f"Message {n}") for n, url in enumerate(links[:_LINKS_SHOWN], 1)]
    blocks = [*above, kit.header(content.title), kit.note(facts, *messages)]
    if content.confused:
        blocks.append(kit.note("It seems to mix a fault with a wish."))
    if content.outdated and not draft.action:
        blocks.append(kit.section(_OUTDATED))
    if similar:
        state = _STATES[similar.action]
        text = f"Like an earlier report ({state}): {quoted(similar.content.title)}"
        blocks.append(kit.section(text, kit.button("Open", "bug_open", similar.id)))
    for name, text in content.parts.items():
        if text or name in missing_parts(content):
            blocks.append(kit.markup(f"*{HEADINGS[name]}*"))
            blocks.append(_with_code(text) if text else kit.note("Missing"))
    return kit.modal(_KINDS[draft.kind], [*blocks, kit.DIVIDER, *_choices(draft, repository)])


def edit_form(draft: StoredDraft) -> Block:
    unique = f"{draft.id}.{draft.version}"
    fields = [kit.field("Title", f"title#{unique}", kit.text_box(draft.content.title, False, 250))]
    fields += [
        kit.field(HEADINGS[name], f"{name}#{unique}", kit.text_box(text, True, MAX_PART), "", True)
        for name, text in draft.content.parts.items()
    ]
    blocks = [*fields, kit.actions(kit.button("Back", "bug_open", draft.id))]
    return kit.modal("Edit the draft", blocks, submit=("Save", "bug_save"), value=_place(draft))


def markdown_form(draft: StoredDraft) -> Block:
    text, size = f"# {inert(draft.content.title)}\n\n{markdown(draft.content)}", kit.MAX_TEXT // 2
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    blocks = [
        kit.section("No tracker is configured, so here is the Markdown to copy."),
        *(
            kit.field(
                f"Part {n}" if pieces[1:] else "Markdown", f"copy{n}#{draft.id}", box, "", True
            )
            for n, box in enumerate((kit.text_box(piece, True) for piece in pieces), 1)
        ),
        kit.actions(kit.button("Back", "bug_open", draft.id)),
    ]
    return kit.modal(
        "Markdown", blocks, submit=("I have filed it", "bug_done"), value=_place(draft)
    )


def confirm_public(draft: StoredDraft, repository: str) -> Block:
    text = (
        f"This text may come from a private channel, and {repository} is public: people outside "
        "this workspace could read it. Nothing has been filed yet."
    )
    file = kit.button("File it in public", "bug_file_public", _place(draft), "danger")
    back = kit.button("Back", "bug_open", draft.id)
    return kit.modal("File in public?", [kit.section(text), kit.actions(file, back)])


def filed(url: str, *warnings: str) -> Block:
    blocks = [kit.markup(f"Filed: <{kit.escape(url)}>"), kit.note("The thread gets the link too.")]
    return kit.modal("Filed", [*blocks, *map(kit.note, warnings), kit.actions(_BACK)])


def _with_code(text: str) -> Block:
    """Rich text sets code apart and, like plain text, interprets nothing."""
    pieces = [(at % 2, piece.strip("\n")) for at, piece in enumerate(text.split("```"))]
    elements = [
        {
            "type": "rich_text_preformatted" if is_code else "rich_text_section",
            "elements": [{"type": "text", "text": piece}],
        }
        for is_code, piece in pieces
        if piece.strip()
    ]
    return {"type": "rich_text", "elements": elements} if elements else kit.section(text)


def _place(draft: StoredDraft) -> list[int]:
    return [draft.id, draft.version]


def _standing(draft: StoredDraft) -> str:
    level = "high" if draft.confidence >= HIGH_CONFIDENCE else "normal"
    return f"{_KINDS[draft.kind]} · {level} confidence" + " · reporter asked" * draft.asked


def _choices(draft: StoredDraft, repository: str | None) -> list[Block]:
    place = _place(draft)
    if draft.action == FILE:
        where = f"Filed: <{kit.escape(draft.url)}>" if draft.url else "Filed by hand."
        return [kit.markup(where), kit.actions(_BACK)]
    if draft.action:
        reopen = kit.button("Reopen", "bug_reopen", draft.id)
        return [kit.section("Dismissed."), kit.actions(reopen, _BACK)]
    label = f"File in {repository}" if repository else "Get the Markdown"
    buttons = [
        kit.button(label, "bug_file", place, "primary"),
        kit.button("Edit", "bug_edit", place),
    ]
    if draft.kind == "bug" and missing_parts(draft.content) and not draft.asked:
        buttons.append(kit.button("Ask the reporter", "bug_ask", place))
    return [kit.actions(*buttons, kit.button("Dismiss", "bug_dismiss", place), _BACK)]


def draft_screen(
    workspace: Workspace, identity: Identity, draft: StoredDraft, above: Sequence[Block] = ()
) -> Block:
    sources = drafts.sources(workspace.db, draft.id)
    tracker = workspace.config.tracker
    return draft_view(
        draft,
        links=[identity.link(source.channel, source.ts) for source in sources],
        people=len({source.user for source in sources}),
        similar=drafts.find(workspace.db, draft.similar),
        repository=tracker.repository if tracker else None,
        above=above,
    )
