"""What maintainers do with a draft."""

from collections.abc import Sequence

from bot.reports.writing import missing_parts
from storage.db import Database, decisions, drafts, outbox
from storage.db.decisions import Decision
from storage.db.drafts import Source, StoredDraft

_MOST_THREADS = 20
_QUESTIONS = {
    "observed": "what exactly happened",
    "expected": "what you expected to happen",
    "steps": "the steps that lead to it",
}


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
