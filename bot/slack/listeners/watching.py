"""Where drafts come from: `/autolf watch`, and the shortcut on any thread."""

import time
from contextlib import suppress
from dataclasses import asdict
from itertools import islice

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.reports import listening
from bot.slack import events, later, notices
from bot.slack.blocks import kit
from bot.slack.client import CHANNEL_REMEDIES
from bot.slack.courier import error_name
from bot.slack.interaction import Errand, Interaction, Reply
from bot.slack.routes import Routes
from labeling.errors import InputError
from storage.db import chat, job_queue

_MOST_PAGES = 10
_ANNOUNCEMENT = (
    "From now on autolf reads this channel for bug reports and requests, and keeps its messages "
    "for {days:g} days. Only its maintainers see the drafts, and nothing reaches the issue tracker "
    "unless one of them files it. On autolf's Home tab you can have your messages forgotten."
)


def register(routes: Routes) -> None:
    routes.command("watch", watch, "Read this channel for bug reports and requests")
    routes.command("unwatch", unwatch, "Stop that")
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
            for message in thread:
                if events.is_loggable_author(workspace, identity, message):
                    listening.keep(workspace, channel, message)
            place = {"channel": channel, "ts": root_ts, "identity": asdict(identity)}
            job_queue.request(workspace.db, "draft", view_id=view_id, **place)

    return Errand(later.one_moment("Bug"), fetch)
