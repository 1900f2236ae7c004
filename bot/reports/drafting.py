"""The jobs that untangle channel talk, and draft from quiet dialogs and picked messages."""

import time
from collections import Counter

from bot import jobs
from bot.reports import screens, views
from bot.reports.finding import Drafter
from bot.reports.untangling import BATCH, link_thread, untangle_batch
from bot.slack import later
from bot.slack.client import Identity
from bot.slack.kit import Block, count
from bot.slack.widgets import remark
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.dialogs.untangle.model import CONTEXT
from labeling.encoder.english import english_encoder
from labeling.encoder.layers import MemoLayers
from labeling.errors import InputError
from labeling.progress import track
from storage.db import Database, chat, drafts, reports
from storage.db.chat import ChatMessage
from storage.db.draft_content import BUG, REQUEST
from storage.db.reports import Report

_DIALOGS_AT_ONCE = 200
_TEXTS_KEPT = 6 * BATCH
"""A message makes three or four: itself, and its sentences as each model cuts them."""


def draft_quiet_dialogs(workspace: Workspace, _: jobs.Reports) -> str:
    return _read(workspace, time.time() - workspace.config.reports.quiet_minutes * 60)


def read_now(workspace: Workspace, job: jobs.ReadTalk) -> str:
    def make() -> Block:
        _read(workspace, float("inf"))
        return screens.list_screen(workspace)

    later.fill(workspace.db, job.view_id, make)
    return "Read the channels on request."


def _shared_encoder(workspace: Workspace) -> MemoLayers:
    """Encoding is most of the work, and untangling and drafting read the same sentences."""
    return MemoLayers(english_encoder(workspace.config.encoder), _TEXTS_KEPT)


def _read(workspace: Workspace, quiet_before: float) -> str:
    db = workspace.db
    if not chat.unread(db)[0]:
        return "No message waited to be read."
    encoder = _shared_encoder(workspace)
    drafter, untangled = Drafter(workspace, encoder), 0
    read: set[int] = set()
    new: Counter[str] = Counter()

    def read_dialogs(ended_by: float) -> dict[int, float]:
        """Returns the others, and when each was last spoken in."""
        last_spoken = chat.unjudged_dialogs(db)
        quiet = [dialog for dialog, at in last_spoken.items() if at <= ended_by]
        for ids in batched(quiet, _DIALOGS_AT_ONCE):
            new.update(drafter.read(chat.dialogs(db, ids)))
        read.update(quiet)
        return {dialog: at for dialog, at in last_spoken.items() if at > ended_by}

    for batch in track(iter(lambda: untangle_batch(db, encoder), []), "Reading conversations"):
        untangled += len(batch)
        # A backlog is drafted as it goes, while the encoder still has its sentences. The dialogs
        # at the end of a batch may go on in the next.
        if len(batch) == BATCH:
            read_dialogs(min(quiet_before, batch[-CONTEXT].sent_at))
    if lively := read_dialogs(quiet_before):
        jobs.Reports().request(db, min(lively.values()) - quiet_before)
        # A draft that exists need not wait for its dialog to rest.
        drafter.rewrite(chat.dialogs(db, [r.dialog for r in reports.in_dialogs(db, lively)]))
    return (
        f"Sorted {count(untangled, 'new message')} into conversations. "
        f"Read {count(len(read), 'finished conversation')}, and drafted "
        f"{count(new[BUG], 'new bug report')} and {count(new[REQUEST], 'new request')}."
    )


def draft_picked(workspace: Workspace, job: jobs.Draft) -> str:
    db = workspace.db

    def make() -> Block:
        encoder = _shared_encoder(workspace)
        picked, messages = _dialog_around(db, job.channel, job.ts, encoder)
        drafter, known = Drafter(workspace, encoder), _report_near(db, picked)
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
    return "Drafted a report from a picked message."


def redraft(workspace: Workspace, job: jobs.Redraft) -> str:
    db = workspace.db

    def make() -> Block:
        dialogs = [report.dialog for report in reports.of_draft(db, job.draft_id)]
        Drafter(workspace, _shared_encoder(workspace)).rewrite(chat.dialogs(db, dialogs))
        if (draft := drafts.find(db, job.draft_id)) is None:
            return screens.list_screen(workspace, above=views.gone())
        above = remark(f"This draft is now a {draft.kind}.")
        return screens.draft_screen(workspace, Identity(**job.identity), draft, above)

    later.fill(db, job.view_id, make)
    return "Wrote a draft again, as another kind."


def _dialog_around(
    db: Database, channel: str, ts: str, encoder: MemoLayers
) -> tuple[ChatMessage, list[ChatMessage]]:
    if picked := chat.find(db, channel, ts):
        # A thread that is new to autolf is one dialog, whatever the talk before it.
        link_thread(db, channel, picked.thread_ts or ts)
        while untangle_batch(db, encoder):
            pass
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
