"""Untangle channel talk, and draft from quiet dialogs and from picked threads."""

import time
from collections.abc import Sequence
from functools import cache

from bot import jobs
from bot.reports.bugs import BugDrafter
from bot.reports.requests import RequestDrafter
from bot.reports.views import draft_screen
from bot.slack import later
from bot.slack.client import Identity
from bot.slack.kit import Block, count
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.dialogs.messages import Message
from labeling.dialogs.untangle.model import CONTEXT, Untangler
from labeling.errors import InputError
from labeling.progress import track
from storage.db import Database, chat, drafts
from storage.db.chat import ChatMessage

_DIALOGS_AT_ONCE = 200
_BATCH = 2_000

_untangler = cache(Untangler.load)


def draft_quiet_dialogs(workspace: Workspace, _: jobs.Reports) -> str:
    db = workspace.db
    untangled = untangle(db)
    quiet_before = time.time() - workspace.config.reports.quiet_minutes * 60
    last_spoken = chat.unjudged_dialogs(db)
    quiet = [dialog for dialog, at in last_spoken.items() if at <= quiet_before]
    if lively := [at for at in last_spoken.values() if at > quiet_before]:
        jobs.Reports().request(db, min(lively) - quiet_before)
    bugs = requests = 0
    if quiet:
        bug_drafter, request_drafter = BugDrafter(workspace), RequestDrafter(workspace)
        for ids in track(list(batched(quiet, _DIALOGS_AT_ONCE)), "Reading dialogs"):
            dialogs = chat.dialogs(db, ids)
            messages = [message for dialog in dialogs for message in dialog]
            bugs += bug_drafter.draft_unasked(dialogs)
            requests += request_drafter.draft(messages)
            chat.mark_judged(db, messages)
    return (
        f"{count(untangled, 'message')} untangled, {count(len(quiet), 'dialog')} read: "
        f"{count(bugs, 'new bug report')}, {count(requests, 'new request')}"
    )


def draft_picked_thread(workspace: Workspace, job: jobs.Draft) -> str:
    db = workspace.db

    def make() -> Block:
        thread = chat.thread(db, job.channel, job.ts)
        if not thread:
            raise InputError("That thread has no message that autolf may keep.")
        # The maintainer says that a report begins here, whatever the talk before it.
        chat.link(db, ((message.id, thread[0].id) for message in thread))
        [messages] = chat.dialogs(db, [thread[0].id])
        draft = drafts.find(db, BugDrafter(workspace).draft_picked(messages))
        if draft is None:
            raise InputError("The thread changed just now. Please try again.")
        return draft_screen(workspace, Identity(**job.identity), draft)

    later.fill(db, job.view_id, make)
    return "drafted"


def untangle(db: Database) -> int:
    """Returns how many messages were new."""
    count = 0
    for new in track(iter(lambda: chat.tangled(db, _BATCH), []), "Untangling"):
        _link_stream(db, [message for message in new if message.thread_ts is None])
        roots = {(message.channel, message.thread_ts) for message in new if message.thread_ts}
        with db.transaction():
            for channel, root_ts in roots:
                _link_thread(db, chat.thread(db, channel, root_ts))
        count += len(new)
    return count


def _link_stream(db: Database, new: Sequence[ChatMessage]) -> None:
    if not new:
        return
    stream = [*chat.before(db, new[0], CONTEXT), *new]
    messages = [Message(message.user, message.text, message.sent_at) for message in stream]
    parents = _untangler().parents(messages, start=len(stream) - len(new))
    chat.link(db, ((m.id, stream[parent].id) for m, parent in zip(new, parents, strict=True)))


def _link_thread(db: Database, thread: Sequence[ChatMessage]) -> None:
    """Where the thread's first message is unknown, its first reply stands in."""
    chat.link(db, ((message.id, thread[0].id) for message in thread if message.dialog is None))
