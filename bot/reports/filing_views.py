"""The screens on the way to an issue or a comment."""

from bot.reports.views import ALL_DRAFTS, back_to, seen, whereabouts
from bot.reports.writing import markdown
from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.widgets import quoted
from bot.trackers import Issue, inert
from storage.db.drafts import StoredDraft


def markdown_form(draft: StoredDraft) -> Block:
    text = f"# {inert(draft.content.title)}\n\n{markdown(draft.content, draft.people)}"
    size, unique = kit.MAX_TEXT // 2, f"{draft.id}.{draft.version}"
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    blocks = [
        kit.section("No issue tracker is set up, so copy this text into a new issue yourself."),
        *(
            kit.field(f"Part {n}" if pieces[1:] else "Markdown", f"copy{n}#{unique}", box, "", True)
            for n, box in enumerate((kit.text_box(piece, True) for piece in pieces), 1)
        ),
        kit.actions(back_to(draft.id)),
    ]
    return kit.modal("Markdown", blocks, submit=("I have filed it", "bug_done"), value=draft.id)


def comment_form(draft: StoredDraft, repository: str, number: int | None) -> Block:
    text = f"If {repository} has an issue for this already, the draft can be a comment on it."
    box, hint = (
        kit.text_box(str(number or ""), max_length=10),
        "You see its title before it is sent.",
    )
    field = kit.field("The issue's number", f"number#{draft.id}.{draft.version}", box, hint)
    blocks = [kit.section(text), field, kit.actions(back_to(draft.id))]
    return kit.modal("Add to an issue", blocks, submit=("Next", "bug_comment"), value=seen(draft))


def confirm_public(draft: StoredDraft, repository: str) -> Block:
    text = f"{_public_warning(repository)} Nothing has been filed yet."
    file = kit.button("File it in public", "bug_file_confirmed", seen(draft), "danger")
    return kit.modal("File in public?", [kit.section(text), kit.actions(file, back_to(draft.id))])


def confirm_comment(draft: StoredDraft, issue: Issue, public_repository: str | None) -> Block:
    closed = "" if issue.is_open else " That issue is closed, and a comment does not reopen it."
    blocks = [
        kit.section(
            f"Add {quoted(draft.content.title)} as a comment to issue {issue.number}, "
            f"{quoted(issue.title)}?{closed}"
        ),
        kit.markup_note(f"<{kit.escape(issue.url)}>"),
    ]
    if public_repository:
        blocks.append(kit.section(_public_warning(public_repository)))
    style = "danger" if public_repository else "primary"
    add = kit.button("Add the comment", "bug_file_confirmed", [*seen(draft), issue.number], style)
    return kit.modal("Add a comment?", [*blocks, kit.actions(add, back_to(draft.id))])


def filed(url: str, *notes: str) -> Block:
    return kit.modal("Filed", [whereabouts(url), *map(kit.section, notes), kit.actions(ALL_DRAFTS)])


def not_filed(draft_id: int, why: str) -> Block:
    return kit.modal("Filing", [kit.section(why), kit.actions(back_to(draft_id))])


def _public_warning(repository: str) -> str:
    return (
        f"This text may come from a private channel, and {repository} is public: people outside "
        "this workspace could read it."
    )
