"""The jobs that untangle channel talk, and draft from quiet dialogs and picked messages."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import cache

from bot import jobs
from bot.reports import screens, views
from bot.reports.finding import Drafter
from bot.slack import later
from bot.slack.client import Identity
from bot.slack.kit import Block, count
from bot.slack.widgets import remark
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.dialogs.messages import Message
from labeling.dialogs.untangle.model import CONTEXT, Untangler
from labeling.dialogs.untangle.subjects import Subjects
from labeling.encoder.english import english_encoder
from labeling.errors import InputError
from labeling.progress import track
from storage.db import Database, chat, drafts, reports
from storage.db.chat import ChatMessage
from storage.db.draft_content import BUG, REQUEST
from storage.db.reports import Report

_DIALOGS_AT_ONCE = 200
_BATCH = 2_000

_untangler = cache(Untangler.load)


def draft_quiet_dialogs(workspace: Workspace, _: jobs.Reports) -> str:
    return _read(workspace, time.time() - workspace.config.reports.quiet_minutes * 60)


def read_now(workspace: Workspace, job: jobs.ReadTalk) -> str:
    def make() -> Block:
        _read(workspace, float("inf"))
        return screens.list_screen(workspace)

    later.fill(workspace.db, job.view_id, make)
    return "read"


def _read(workspace: Workspace, quiet_before: float) -> str:
    db = workspace.db
    untangled = untangle(workspace)
    last_spoken = chat.unjudged_dialogs(db)
    quiet = [dialog for dialog, at in last_spoken.items() if at <= quiet_before]
    lively = {dialog: at for dialog, at in last_spoken.items() if at > quiet_before}
    if lively:
        jobs.Reports().request(db, min(lively.values()) - quiet_before)
    # A draft that exists need not wait for its dialog to rest.
    drafted = list({report.dialog for report in reports.in_dialogs(db, lively)})
    new: Counter[str] = Counter()
    if quiet or drafted:
        drafter = Drafter(workspace)
        for ids in track(list(batched(quiet, _DIALOGS_AT_ONCE)), "Reading conversations"):
            new += drafter.read(chat.dialogs(db, ids))
        drafter.rewrite(chat.dialogs(db, drafted))
    return (
        f"Sorted {count(untangled, 'new message')} into conversations. "
        f"Read {count(len(quiet), 'finished conversation')}, and drafted "
        f"{count(new[BUG], 'new bug report')} and {count(new[REQUEST], 'new request')}."
    )


def draft_picked(workspace: Workspace, job: jobs.Draft) -> str:
    db = workspace.db

    def make() -> Block:
        picked, messages = _dialog_around(workspace, job.channel, job.ts)
        drafter, known = Drafter(workspace), _report_near(db, picked)
        above: list[Block] = []
        if known and (known.chat_id == picked.id or not job.separately):
            drafter.rewrite([messages])
            draft = drafts.find(db, known.draft_id)
            above = views.drafted_before(None if known.chat_id == picked.id else picked)
        else:
            draft = drafts.find(db, drafter.draft_picked(messages, picked))
            if draft and len(reports.of_draft(db, draft.id)) > 1:
                above = remark("The message has joined this draft, which is about the same thing.")
        if draft is None:
            raise InputError("The conversation changed just now. Please try again.")
        if job.channel not in chat.watched_channels(db):
            chat.mark_judged(db, messages)
        return screens.draft_screen(workspace, Identity(**job.identity), draft, above)

    later.fill(db, job.view_id, make)
    return "drafted"


def redraft(workspace: Workspace, job: jobs.Redraft) -> str:
    db = workspace.db

    def make() -> Block:
        dialogs = [report.dialog for report in reports.of_draft(db, job.draft_id)]
        Drafter(workspace).rewrite(chat.dialogs(db, dialogs))
        if (draft := drafts.find(db, job.draft_id)) is None:
            return screens.list_screen(workspace, above=views.gone())
        above = remark(f"This draft is now a {draft.kind}.")
        return screens.draft_screen(workspace, Identity(**job.identity), draft, above)

    later.fill(db, job.view_id, make)
    return "redrafted"


def _dialog_around(
    workspace: Workspace, channel: str, ts: str
) -> tuple[ChatMessage, list[ChatMessage]]:
    db = workspace.db
    if picked := chat.find(db, channel, ts):
        # A thread that is new to autolf is one dialog, whatever the talk before it.
        _link_thread(db, chat.thread(db, channel, picked.thread_ts or ts))
        untangle(workspace)
        picked = chat.find(db, channel, ts)
    if not (picked and picked.dialog and (found := chat.dialogs(db, [picked.dialog]))):
        raise InputError(
            "autolf may not keep that message: it has no words, was erased, or is from a bot "
            "or a guest."
        )
    return picked, found[0]


def _report_near(db: Database, picked: ChatMessage) -> Report | None:
    """The picked message's own, or else its dialog's latest before it, or else the first."""
    told = [r for r in reports.in_dialogs(db, [picked.dialog]) if drafts.find(db, r.draft_id)]
    earlier = [report for report in told if float(report.ts) <= picked.sent_at]
    return next(iter(earlier[-1:] or told), None)


def untangle(workspace: Workspace) -> int:
    """Returns how many messages were new."""
    db, count = workspace.db, 0
    for new in track(iter(lambda: chat.tangled(db, _BATCH), []), "Untangling"):
        _link_stream(workspace, [message for message in new if message.thread_ts is None])
        roots = {(message.channel, message.thread_ts) for message in new if message.thread_ts}
        with db.transaction():
            for channel, root_ts in roots:
                _link_thread(db, chat.thread(db, channel, root_ts))
        count += len(new)
    return count


def _link_stream(workspace: Workspace, new: Sequence[ChatMessage]) -> None:
    if not new:
        return
    db, subjects = workspace.db, Subjects.load(english_encoder(workspace.config.encoder))
    earlier = chat.before(db, new[0], CONTEXT)
    stream = [*earlier, *new]
    messages = [Message(message.user, message.text, message.sent_at) for message in stream]
    replies = _untangler().parents(messages)
    parents = subjects.parents(messages, replies, [message.dialog for message in earlier])
    chat.link(db, ((m.id, stream[parent].id) for m, parent in zip(new, parents, strict=True)))


def _link_thread(db: Database, thread: Sequence[ChatMessage]) -> None:
    """Where the thread's first message is unknown, its first reply stands in."""
    chat.link(db, ((message.id, thread[0].id) for message in thread if message.dialog is None))
