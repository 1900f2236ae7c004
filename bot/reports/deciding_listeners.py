"""Asking a draft's reporter, and dismissing or filing it."""

import re

from slack_sdk import WebClient

from bot import jobs
from bot.reports import filing, filing_views, screens, views
from bot.reports.presses import on_open_draft, show
from bot.reports.replying import ask_reporter
from bot.slack import kit, later
from bot.slack.interaction import Errand, Interaction, Reply
from bot.slack.kit import Block
from bot.slack.routes import Routes
from bot.slack.widgets import quoted, remark, stale
from storage.db import chat, drafts, reports
from storage.db.drafts import DISMISS, FILE, StoredDraft


def register(routes: Routes) -> None:
    routes.action("bug_ask", on_open_draft(ask))
    routes.action("bug_dismiss", on_open_draft(dismiss))
    routes.action("bug_reopen", reopen)
    routes.action("bug_file", on_open_draft(file, even_if_being_filed=True))
    routes.action("bug_file_confirmed", on_open_draft(file_confirmed, even_if_being_filed=True))
    routes.submit("bug_done", on_open_draft(filed_by_hand))
    routes.action("bug_comment_form", on_open_draft(comment_form))
    routes.submit("bug_comment", on_open_draft(look_up_issue))
    routes.action("bug_comment", on_open_draft(file, even_if_being_filed=True))


def ask(interaction: Interaction, draft: StoredDraft) -> Reply:
    def post(client: WebClient) -> Block:
        outcome = ask_reporter(interaction.workspace, client, draft.id)
        return show(interaction, draft.id, remark(outcome))

    drafts.mark(interaction.db, draft.id, handled=True)
    return Errand(
        later.one_moment("Asking"),
        lambda client, view_id: later.fill(interaction.db, view_id, lambda: post(client)),
    )


def dismiss(interaction: Interaction, draft: StoredDraft) -> Reply:
    return _decide(interaction, draft, DISMISS, "Dismissed")


def filed_by_hand(interaction: Interaction, draft: StoredDraft) -> Reply:
    return _decide(interaction, draft, FILE, "Marked as filed:")


def _decide(interaction: Interaction, draft: StoredDraft, action: str, done: str) -> Reply:
    filing.decide(interaction.db, draft, action, interaction.user)
    undo = kit.button("Undo", "bug_reopen", draft.id)
    above = remark(f"{done} {quoted(draft.content.title)}.", undo)
    return screens.list_screen(interaction.workspace, above=above)


def reopen(interaction: Interaction) -> Reply:
    """After a dismissal, or "filed by hand". An issue that autolf filed cannot be taken back."""
    db = interaction.db
    with db.transaction():
        draft = drafts.find(db, interaction.value)
        if not (draft and draft.action and reports.of_draft(db, draft.id)) or draft.url:
            return show(interaction, interaction.value, stale())
        filing.reopen(db, draft, interaction.user)
        # Talk passed it by while it was decided.
        chat.read_again(db, (report.dialog for report in reports.of_draft(db, draft.id)))
        jobs.Reports().request(db)
        return show(interaction, draft.id)


def file(interaction: Interaction, draft: StoredDraft, confirmed: bool = False) -> Reply:
    """A third number in the button's value is the issue to comment on."""
    return _request(interaction, draft, confirmed, next(iter(interaction.value[2:]), None))


def file_confirmed(interaction: Interaction, draft: StoredDraft) -> Reply:
    return file(interaction, draft, confirmed=True)


def comment_form(interaction: Interaction, draft: StoredDraft) -> Reply:
    if (tracker := interaction.workspace.config.tracker) is None:
        return show(interaction, draft.id, stale())
    number = views.issue_number(drafts.find(interaction.db, draft.similar))
    return filing_views.comment_form(draft, tracker.repository, number)


def look_up_issue(interaction: Interaction, draft: StoredDraft) -> Reply:
    if not (typed := re.fullmatch(r"\s*#?([1-9][0-9]*)\s*", interaction.inputs["number"] or "")):
        return interaction.error("number", "Type the issue's number, such as 42.")
    return _request(interaction, draft, False, int(typed[1]))


def _request(
    interaction: Interaction, draft: StoredDraft, confirmed: bool, issue: int | None
) -> Reply:
    db, user = interaction.db, interaction.user
    drafts.mark(db, draft.id, handled=True)
    if interaction.workspace.config.tracker is None:
        return filing_views.markdown_form(draft)
    return later.placeholder(
        "Filing",
        lambda view: jobs.File(view, draft.id, draft.version, user, confirmed, issue).request(db),
    )
