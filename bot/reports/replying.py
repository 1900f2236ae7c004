"""What autolf posts in a report's thread: a question for the reporter, and the issue's link."""

from collections.abc import Sequence
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.reports.writing import missing_parts
from bot.slack.client import CHANNEL_REMEDIES, error_name
from bot.slack.kit import escape
from bot.slack.outbox import is_refusal
from bot.workspace import Workspace
from storage.db import Database, drafts, outbox, reports
from storage.db.draft_content import BUG
from storage.db.reports import Report

_MOST_THREADS = 20
_QUESTIONS = {
    "observed": "what exactly happened",
    "expected": "what you expected to happen",
    "steps": "the steps that lead to it",
}


def ask_reporter(workspace: Workspace, client: WebClient, draft_id: int) -> str:
    """Asks once, and says what came of it. The answer joins the dialog, and so the draft."""
    db = workspace.db
    with workspace.lock("asking"):
        draft, told = drafts.find(db, draft_id), reports.of_draft(db, draft_id)
        if not (draft and told and draft.kind == BUG and (missing := missing_parts(draft.content))):
            return "Nothing is missing any more, so nobody was asked."
        if told[0].asked:
            return "The reporter has been asked already."
        wanted = " and ".join(_QUESTIONS[name] for name in missing)
        text = f"<@{told[0].user}> To make this a bug report, could you add {wanted}?"
        try:
            client.chat_postMessage(**_reply(told[0].thread, text))
        except (SlackApiError, OSError) as error:
            cause = error_name(error)
            if not is_refusal(error):
                return "Slack gave no clear answer. Look in the thread before you ask again."
            remedy = CHANNEL_REMEDIES.get(cause, f"Slack answered {cause}").replace("`", "")
            return f"autolf could not post in that channel, so nobody was asked: {remedy}."
        reports.note_asked(db, told[0].id)
    then = "will be offered here" if draft.edited else "will join the draft"
    return f"autolf has asked the reporter in the thread. The answer {then}."


def tell_of_issue(
    db: Database, told: Sequence[Report], url: str, if_refused: dict[str, Any]
) -> None:
    text = f"This is now filed: <{escape(url)}>"
    with db.transaction():
        for thread in list(dict.fromkeys(report.thread for report in told))[:_MOST_THREADS]:
            outbox.put(db, "chat_postMessage", if_refused=if_refused, **_reply(thread, text))


def _reply(thread: tuple[str, str], text: str) -> dict[str, Any]:
    """`text` is mrkdwn."""
    quiet = {"unfurl_links": False, "unfurl_media": False}
    return {"channel": thread[0], "thread_ts": thread[1], "text": text, **quiet}
