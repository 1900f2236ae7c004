"""What maintainers do with a draft: ask its reporter, dismiss it, or file it in the tracker."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot import jobs
from bot.reports import views as blocks
from bot.reports.writing import markdown, missing_parts
from bot.slack import later
from bot.slack.kit import Block, escape
from bot.trackers import connect
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import Database, decisions, drafts, outbox
from storage.db.decisions import Decision
from storage.db.drafts import FILE, Source, StoredDraft

_MOST_THREADS = 20
_QUESTIONS = {
    "observed": "what exactly happened",
    "expected": "what you expected to happen",
    "steps": "the steps that lead to it",
}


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


def decide(db: Database, draft: StoredDraft, action: str, maintainer: str) -> None:
    """It replaces an earlier decision: an issue that exists outweighs a dismissal."""
    text = f"{draft.content.title}\n{draft.content.body}"
    with db.transaction():
        reopen(db, draft, maintainer)
        decision = Decision(draft.kind, str(draft.id), action, text, confidence=draft.confidence)
        decisions.record(db, [decision], maintainer)


def reopen(db: Database, draft: StoredDraft, maintainer: str) -> None:
    decisions.undo(db, decisions.ids_about(db, draft.kind, str(draft.id)), maintainer)


def ask_reporter(db: Database, draft: StoredDraft) -> None:
    """The answer joins the dialog, and so the draft."""
    sources = drafts.sources(db, draft.id)
    wanted = " and ".join(_QUESTIONS[name] for name in missing_parts(draft.content))
    text = f"<@{sources[0].user}> To make this a bug report, could you add {wanted}?"
    with db.transaction():
        drafts.mark(db, draft.id, asked=True)
        reply_in_threads(db, draft, sources, text)


def reply_in_threads(
    db: Database, draft: StoredDraft, sources: Sequence[Source], text: str
) -> None:
    """To a bug's reporter, or to each who made a request. `text` is mrkdwn."""
    told = sources[:1] if draft.kind == "bug" else sources[:_MOST_THREADS]
    for channel, thread_ts in dict.fromkeys((s.channel, s.thread_ts or s.ts) for s in told):
        quiet = {"unfurl_links": False, "unfurl_media": False}
        outbox.put(db, "chat_postMessage", channel=channel, thread_ts=thread_ts, text=text, **quiet)
