"""Where drafts come from: `/autolf watch`, and the shortcut on any thread."""

import time
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot import jobs
from bot.slack import events, kit, later, notices
from bot.slack.client import CHANNEL_REMEDIES, Identity, error_name
from bot.slack.events import Event
from bot.slack.interaction import Errand, Interaction, Reply
from bot.slack.routes import Routes
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.text.edits import words_taken_out
from storage.db import chat, erasing_talk, reports
from storage.formats.slack_talk import talk_text

_MOST_PAGES = 10
_ANNOUNCEMENT = (
    "From now on autolf reads this channel for bug reports and requests, and keeps its messages "
    "for {days:g} days. Only its maintainers see the drafts, and nothing reaches the issue tracker "
    "unless one of them files it. On autolf's Home tab you can have your messages forgotten."
)


def register(routes: Routes) -> None:
    routes.on_message.append(hear)
    routes.command("watch", watch, "Have autolf read this channel for bug reports and requests")
    routes.command("unwatch", unwatch, "Stop reading this channel")
    routes.shortcut("draft_report", draft_thread)


def watch(interaction: Interaction) -> Reply:
    db, channel = interaction.db, interaction.body["channel_id"]
    if channel.startswith("D"):
        return "Type this in the channel that you want watched."
    if channel in chat.watched_channels(db):
        return "This channel is watched already. /autolf unwatch stops it."

    def begin(client: WebClient) -> kit.Block:
        """Watching begins only once the members have been told."""
        text = _ANNOUNCEMENT.format(days=interaction.workspace.config.privacy.keep_days)
        try:
            client.conversations_history(channel=channel, limit=1)
            client.chat_postMessage(channel=channel, **notices.Notice(text).as_arguments())
        except (SlackApiError, OSError) as error:
            cause = error_name(error)
            remedy = CHANNEL_REMEDIES.get(cause, f"Slack answered {cause}; try again")
            raise InputError(f"This channel cannot be watched: {remedy}.") from None
        chat.watch(db, channel, interaction.user, time.time())
        text = "This channel is watched, and its members are told. Drafts go to /autolf bugs."
        return kit.modal("Watching", [kit.section(text)])

    return Errand(
        later.one_moment("Watching"),
        lambda client, view_id: later.fill(db, view_id, lambda: begin(client)),
    )


def unwatch(interaction: Interaction) -> Reply:
    channel = interaction.body["channel_id"]
    with interaction.db.transaction():
        if not chat.unwatch(interaction.db, channel):
            return "This channel is not watched."
        notices.tell(
            interaction.workspace, "autolf no longer reads this channel for reports.", channel
        )
    return None


def draft_thread(interaction: Interaction) -> Reply:
    workspace, identity = interaction.workspace, interaction.identity
    channel, picked = interaction.body["channel"]["id"], interaction.body["message"]
    root_ts = picked.get("thread_ts") or picked["ts"]

    def fetch(client: WebClient, view_id: str) -> None:
        thread = [picked]
        # Where the bot may not read, the picked message is all there is.
        with suppress(SlackApiError, OSError):
            pages = client.conversations_replies(channel=channel, ts=root_ts, limit=200)
            thread = [
                message for page in islice(pages, _MOST_PAGES) for message in page["messages"]
            ]
        with workspace.db.transaction():
            # A long thread may end after the pages that were read.
            for message in [*thread, picked]:
                if events.is_loggable_author(workspace, identity, message):
                    keep_message(workspace, channel, message)
            jobs.Draft(view_id, channel, picked["ts"], asdict(identity)).request(workspace.db)

    return Errand(later.one_moment("Draft"), fetch)


def hear(workspace: Workspace, identity: Identity, message: Event) -> None:
    # Messages from the history lack the type of their channel.
    channel, where = message["channel"], message["channel_type"]
    db, ts = workspace.db, message["ts"]
    since = chat.watched_channels(db).get(channel)
    if where and since is not None:
        chat.note_privacy(db, channel, where == "channel")
    # Members were told when the watching began, so nothing from before is taken.
    is_wanted = since is not None and float(ts) >= since
    is_edit = chat.holds(db, channel, ts)
    if is_edit and chat.is_from_ended_watch(db, channel, ts):
        # The new words are not read, but what the edit took out must not stay.
        if words_taken_out(chat.text_of(db, channel, ts) or "", talk_text(channel, message)):
            with db.transaction():
                erasing_talk.delete(db, channel, ts)
                jobs.Forget().request(db)
        return
    is_urgent = is_edit or reports.awaits_answer(db, channel, message.get("thread_ts"))
    if is_wanted or is_urgent:
        with db.transaction():
            if keep_message(workspace, channel, message, where):
                quiet = workspace.config.reports.quiet_minutes * 60
                jobs.Reports().request(db, 0 if is_urgent else quiet)


def keep_message(
    workspace: Workspace, channel: str, message: dict[str, Any], where: str | None = None
) -> bool:
    thread_ts = message.get("thread_ts")
    is_new = chat.keep(
        workspace.db,
        channel,
        message["ts"],
        None if thread_ts == message["ts"] else thread_ts,
        message["user"],
        talk_text(channel, message),
        float(message.get("edited", {}).get("ts", 0)),
    )
    # A channel that was made private sends no more events to say so.
    if is_new and not where:
        chat.note_privacy(workspace.db, channel, False)
    return is_new
