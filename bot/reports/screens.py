"""Gathers from the database what the list and a draft's screen show."""

import time
from collections.abc import Sequence

from bot import jobs
from bot.reports import views
from bot.slack.client import Identity
from bot.slack.kit import Block
from bot.slack.widgets import Page
from bot.workspace import Workspace
from storage.db import chat, drafts, reports
from storage.db.drafts import StoredDraft

_PAGE_SIZE = 15


def list_screen(workspace: Workspace, number: int = 0, above: Sequence[Block] = ()) -> Block:
    db, quiet_minutes = workspace.db, workspace.config.reports.quiet_minutes
    page = Page(number, _PAGE_SIZE, drafts.count_open(db))
    unread, latest = chat.unread(db)
    reading = views.Reading(
        is_watching=bool(chat.watched_channels(db)),
        unread=unread,
        quiet_minutes=quiet_minutes,
        minutes_left=quiet_minutes - max(0, time.time() - latest) / 60,
        has_failed=bool(jobs.Reports.record(db).failures),
    )
    return views.list_view(drafts.still_open(db, page.rows), page, reading, above)


def draft_screen(
    workspace: Workspace, identity: Identity, draft: StoredDraft, above: Sequence[Block] = ()
) -> Block:
    db, tracker = workspace.db, workspace.config.tracker
    return views.draft_view(
        draft,
        reports.of_draft(db, draft.id),
        identity,
        quoted_from=chat.with_ids(db, (line.message for line in draft.content.lines)),
        people=reports.people(db, draft.id),
        similar=drafts.find(db, draft.similar),
        repository=tracker.repository if tracker else None,
        above=above,
    )
