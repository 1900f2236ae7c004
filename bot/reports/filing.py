"""File a draft in the issue tracker, after a maintainer's press."""

from datetime import UTC, datetime

from bot import jobs
from bot.reports import views as blocks
from bot.reports.deciding import decide, reply_in_threads
from bot.reports.writing import markdown
from bot.slack import later
from bot.slack.kit import Block, escape
from bot.trackers import connect
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import drafts
from storage.db.drafts import FILE


def file_draft(workspace: Workspace, job: jobs.File) -> str:
    later.fill(
        workspace.db,
        job.view_id,
        lambda: _file(workspace, job.draft_id, job.version, job.by, job.confirmed),
    )
    return "answered"


def _file(workspace: Workspace, draft_id: int, version: int, by: str, confirmed: bool) -> Block:
    db, settings = workspace.db, workspace.config.tracker
    draft = drafts.find(db, draft_id)
    if draft and draft.url:
        return blocks.filed(draft.url)
    if draft is None or settings is None or draft.action or draft.version != version:
        raise InputError("That draft has changed or was decided meanwhile, so nothing was filed.")
    sources = drafts.sources(db, draft.id)
    tracker = connect(settings.kind, settings.api_root, settings.repository)
    if not confirmed and not all(source.is_public for source in sources) and tracker.is_public():
        return blocks.confirm_public(draft, tracker.repository)
    labels = settings.bug_labels if draft.kind == "bug" else settings.request_labels
    link = tracker.create_issue(
        draft.content.title,
        markdown(draft.content),
        # Its first message outlasts the draft's id, which a restore or a redraft may change.
        key=f"{draft.kind}:{sources[0].channel}:{sources[0].ts}",
        labels=labels,
        since=datetime.fromtimestamp(float(sources[0].ts), UTC),
    )
    with db.transaction():
        drafts.mark(db, draft.id, url=link.url)
        if drafts.find(db, draft.id):
            decide(db, draft, FILE, by)
        reply_in_threads(db, draft, sources, f"This is now filed: <{escape(link.url)}>")
    if lacking := link.lacks(labels):
        return blocks.filed(
            link.url,
            f"{tracker.name} did not set these labels: {', '.join(lacking)}. Add them there. "
            f"To set labels, the token's user needs {tracker.role_for_labels}.",
        )
    return blocks.filed(link.url)
