"""Keeping what is said in watched channels, and in threads that a maintainer picked."""

import re
from typing import Any

from bot.workspace import Workspace
from labeling.text import MAX_TEXT_LENGTH, well_formed
from storage.db import chat, drafts, job_queue
from storage.formats.slack_markup import plain_text


def hear(workspace: Workspace, channel: str, message: dict[str, Any], where: str | None) -> None:
    """`where` is the event's `channel_type`, which messages from the history lack."""
    db, ts = workspace.db, message["ts"]
    since = chat.watched_channels(db).get(channel)
    if where and since is not None:
        chat.note_privacy(db, channel, where == "channel")
    # Members were told when the watching began, so nothing from before is taken.
    is_wanted = since is not None and float(ts) >= since
    is_edit = chat.holds(db, channel, ts)
    if is_wanted or is_edit or drafts.awaits_answer(db, channel, message.get("thread_ts")):
        with db.transaction():
            if keep(workspace, channel, message, where):
                job_queue.request(db, "reports", delay=workspace.config.reports.quiet_minutes * 60)


def keep(
    workspace: Workspace, channel: str, message: dict[str, Any], where: str | None = None
) -> bool:
    markup = message.get("text", "")[:MAX_TEXT_LENGTH]
    # Who is addressed tells dialogs apart, so people keep their ids until a draft masks them.
    ids = {user: user for user in re.findall(r"<@(\w+)", markup)}
    text = well_formed(plain_text(markup, names=ids, keep_code=True))
    thread_ts = message.get("thread_ts")
    is_new = chat.keep(
        workspace.db,
        channel,
        message["ts"],
        None if thread_ts == message["ts"] else thread_ts,
        message["user"],
        text.strip(),
        float(message.get("edited", {}).get("ts", 0)),
    )
    # A channel that was made private sends no more events to say so.
    if is_new and not where:
        chat.note_privacy(workspace.db, channel, False)
    return is_new
