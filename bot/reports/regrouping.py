"""Merging and splitting drafts, and changing their kind. Call each in a transaction."""

from collections.abc import Collection
from dataclasses import replace

from bot.reports.editing import fits, fitted
from labeling.errors import InputError
from storage.db import Database, drafts, reports
from storage.db.draft_content import BUG, REQUEST, Content
from storage.db.drafts import StoredDraft

OTHER_KIND = {BUG: REQUEST, REQUEST: BUG}


def merge(db: Database, draft: StoredDraft, other: StoredDraft) -> None:
    """What was typed into `other` goes with its first report, so that a split gives it back."""
    told = reports.of_draft(db, other.id)
    lines = (replace(line, report=line.report or told[0].id) for line in other.content.lines)
    outdated = draft.content.outdated or other.content.outdated
    _write(db, draft.id, Content(draft.kind, (*draft.content.lines, *lines), outdated))
    reports.move(db, (report.id for report in told), draft.id)
    drafts.share_sources(db, other.id, draft.id)
    drafts.remove(db, other.id)
    similar = drafts.find(db, draft.similar) or drafts.find(db, other.similar)
    drafts.mark(
        db,
        draft.id,
        edited=draft.edited or other.edited,
        similar=similar.id if similar and similar.id != draft.id else None,
        filing_key=draft.filing_key or other.filing_key,
    )


def split(db: Database, draft: StoredDraft, report_ids: Collection[int]) -> int:
    """Returns the id of the new draft, which has these reports."""
    content = draft.content
    new = drafts.create(db, draft.kind, edited=draft.edited)
    _write(db, new.id, content.with_lines(x for x in content.lines if x.report in report_ids))
    _write(db, draft.id, content.with_lines(x for x in content.lines if x.report not in report_ids))
    reports.move(db, report_ids, new.id)
    drafts.share_sources(db, draft.id, new.id)
    return new.id


def change_kind(db: Database, draft: StoredDraft) -> None:
    _write(db, draft.id, replace(draft.content, kind=OTHER_KIND[draft.kind]))
    drafts.mark(db, draft.id, similar=None)


def _write(db: Database, draft_id: int, content: Content) -> None:
    content = fitted(content)
    if not all(map(fits, content.parts.values())):
        raise InputError(
            "What maintainers have typed would not fit into one part, so nothing was changed. "
            "Shorten it with Edit first."
        )
    drafts.write(db, draft_id, content)
    drafts.mark(db, draft_id, handled=True)
