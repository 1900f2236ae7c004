"""Draft the bug reports and requests in dialogs that have gone quiet."""

import time

from bot.reports.bugs import BugDrafter
from bot.reports.requests import RequestDrafter
from bot.reports.untangling import untangle
from bot.slack.blocks.kit import count
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.progress import track
from storage.db import chat, job_queue

_DIALOGS_AT_ONCE = 200


def run(workspace: Workspace) -> str:
    db = workspace.db
    untangled = untangle(db)
    quiet_before = time.time() - workspace.config.reports.quiet_minutes * 60
    last_spoken = chat.unjudged_dialogs(db)
    quiet = [dialog for dialog, at in last_spoken.items() if at <= quiet_before]
    if lively := [at for at in last_spoken.values() if at > quiet_before]:
        job_queue.request(db, "reports", delay=min(lively) - quiet_before)
    bugs = requests = 0
    if quiet:
        bug_drafter, request_drafter = BugDrafter(workspace), RequestDrafter(workspace)
        for ids in track(list(batched(quiet, _DIALOGS_AT_ONCE)), "Reading dialogs"):
            dialogs = chat.dialogs(db, ids)
            said = [message for dialog in dialogs for message in dialog]
            bugs += bug_drafter.draft_unasked(dialogs)
            requests += request_drafter.draft(said)
            chat.mark_judged(db, said)
    return (
        f"{count(untangled, 'message')} untangled, {count(len(quiet), 'dialog')} read: "
        f"{count(bugs, 'new bug report')}, {count(requests, 'new request')}"
    )
