"""Deciding on a draft: dismissing it, or filing it as an issue or as a comment on one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot import jobs
from bot.reports import filing_views as views
from bot.reports.replying import tell_of_issue
from bot.reports.writing import markdown
from bot.slack import later
from bot.slack.kit import Block
from bot.trackers import Link, Tracker, connect, inert
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import Database, decisions, drafts, reports
from storage.db.decisions import Decision
from storage.db.draft_content import BUG, IN, OUT
from storage.db.drafts import FILE, StoredDraft

_CHANGED = "That draft has changed or was decided meanwhile, so nothing was filed."
_EXISTED = "It was there already, so nothing was added. It lacks any later change to the draft."
_NOT_TOLD = (
    "autolf could not post the link in {where}, so tell the people there yourself. "
    "It can post only in channels that it is in, and that are not archived."
)


@dataclass(frozen=True)
class _Sent:
    draft: StoredDraft
    url: str
    notes: Sequence[str]


def file_draft(workspace: Workspace, job: jobs.File) -> str:
    sent: _Sent | None = None

    def make() -> Block:
        nonlocal sent
        try:
            outcome = _send(workspace, job)
        except InputError as error:
            return views.not_filed(job.draft_id, str(error))
        if not isinstance(outcome, _Sent):
            return outcome
        sent = outcome
        return views.filed(sent.url, *sent.notes)

    later.fill(workspace.db, job.view_id, make)
    # Only now, since the news of a refused post must come after that screen. After a crash in
    # between, the job runs again and finds what it sent.
    if sent:
        _record(workspace.db, job, sent)
    return "Dealt with a draft for the issue tracker."


def _send(workspace: Workspace, job: jobs.File) -> _Sent | Block:
    """Gives a screen if nothing is to be sent, or not yet."""
    db, settings = workspace.db, workspace.config.tracker
    with db.transaction():
        draft, told = drafts.find(db, job.draft_id), reports.of_draft(db, job.draft_id)
    if draft and draft.url:
        return views.filed(draft.url, "It was sent only once.")
    if draft is None or settings is None or draft.action or draft.version != job.version:
        raise InputError(_CHANGED)
    tracker = connect(settings.kind, settings.api_root, settings.repository)
    issue = tracker.issue(job.issue) if job.issue else None
    if not job.confirmed:
        is_exposed = not drafts.is_from_public_channels(db, draft.id) and tracker.is_public()
        if issue:
            return views.confirm_comment(draft, issue, tracker.repository if is_exposed else None)
        if is_exposed:
            return views.confirm_public(draft, tracker.repository)
    first, body = told[0], markdown(draft.content, draft.people)
    # Its first message outlasts the draft's id, which a restore may change.
    key = drafts.claim_filing_key(db, draft.id, f"{first.kind}:{first.channel}:{first.ts}")
    labels = settings.bug_labels if draft.kind == BUG else settings.request_labels
    if issue:
        link, labels = tracker.comment(issue, f"## {inert(draft.content.title)}\n\n{body}", key), ()
    else:
        since = datetime.fromtimestamp(min(float(first.ts), draft.created_at), UTC)
        link = tracker.create_issue(draft.content.title, body, key, labels, since)
    return _Sent(
        draft, link.url, _labels_note(tracker, link, labels) if link.created else [_EXISTED]
    )


def _record(db: Database, job: jobs.File, sent: _Sent) -> None:
    with db.transaction():
        if (draft := drafts.find(db, job.draft_id)) is None:
            return
        # What talk added while the tracker was at work is not in the issue.
        filed = {line.text for line in sent.draft.content.lines if line.state == IN}
        lines = (
            replace(line, state=OUT) if line.is_in_body and line.text not in filed else line
            for line in draft.content.lines
        )
        drafts.write(db, draft.id, draft.content.with_lines(lines))
        drafts.mark(db, draft.id, url=sent.url)
        decide(db, draft, FILE, job.by)
        told = reports.of_draft(db, draft.id)
        where = "every thread" if len({report.thread for report in told}) > 1 else "the thread"
        failure = views.filed(sent.url, *sent.notes, _NOT_TOLD.format(where=where))
        tell_of_issue(db, told, sent.url, {"view_id": job.view_id, "view": failure})


def _labels_note(tracker: Tracker, link: Link, labels: Sequence[str]) -> list[str]:
    if not (lacking := link.lacks(labels)):
        return []
    return [
        f"{tracker.name} did not set these labels: {', '.join(lacking)}. Add them there. "
        f"To set labels, the token's user needs {tracker.role_for_labels}."
    ]


def decide(db: Database, draft: StoredDraft, action: str, maintainer: str) -> None:
    """It replaces an earlier decision: an issue that exists outweighs a dismissal."""
    with db.transaction():
        reopen(db, draft, maintainer)
        # The words stay in the draft alone, where erasing finds each of them.
        decision = Decision(draft.kind, str(draft.id), action, "", confidence=draft.confidence)
        decisions.record(db, [decision], maintainer)


def reopen(db: Database, draft: StoredDraft, maintainer: str) -> None:
    decisions.undo(db, decisions.ids_about(db, draft.kind, str(draft.id)), maintainer)
    drafts.mark(db, draft.id, handled=True)
