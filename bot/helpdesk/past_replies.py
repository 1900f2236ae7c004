"""Logging the questions that people answered in the past: in a Slack export, or in a channel."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from slack_sdk import WebClient

from bot import jobs
from bot.helpdesk.handing_over import as_draft, could_answer
from bot.slack.client import Identity
from bot.slack.events import Event, is_loggable_author
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.progress import track
from labeling.text import well_formed
from storage.db import handovers, messages, people_replies
from storage.db.messages import Message, slack_origin
from storage.formats.slack_export import read_slack_export
from storage.formats.slack_markup import plain_text

MOST_THREADS = 200
"""Of a channel's history. Slack lets an app read about 50 a minute."""

_THANKS = re.compile(
    r"\b(thanks?|thx|ty|cheers|work(s|ed)|danke|merci|gracias|спасибо)\b|:pray:|:\+1:|ありがとう|谢谢",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Post:
    channel: str
    ts: str
    user: str
    markup: str


def from_export(workspace: Workspace, path: Path, channels: Sequence[str] = ()) -> int:
    """Of its public channels, or those named. Returns how many questions had a reply."""
    threads: defaultdict[tuple[str, str], list[Post]] = defaultdict(list)
    log_outsiders = workspace.config.slack.log_outsiders
    unseen = set(channels)
    for m in track(read_slack_export(path), "Reading"):
        names = {m.channel, m.channel_name}
        unseen -= names
        is_wanted = not names.isdisjoint(channels) if channels else not m.is_private
        is_loggable = not m.is_bot and (log_outsiders or not m.is_outsider)
        if is_wanted and is_loggable and m.user and m.thread_ts:
            threads[m.channel, m.thread_ts].append(Post(m.channel, m.ts, m.user, m.markup))
    if unseen:
        raise InputError(f"{path} has no messages in a channel named {', '.join(sorted(unseen))}")
    whole = [posts for (_, ts), posts in threads.items() if posts[0].ts == ts]
    return _log(workspace, track(whole, "Logging"))


def from_channel(
    workspace: Workspace,
    identity: Identity,
    client: WebClient,
    channel: str,
    progress: Callable[[int, int], None],
) -> int:
    """Its latest threads. Returns how many questions had a reply."""

    def is_loggable(message: Event) -> bool:
        return is_loggable_author(workspace, identity, message)

    pages = client.conversations_history(channel=channel, limit=200)
    top = (message for page in pages for message in page["messages"])
    asked = list(islice((m for m in top if m.get("reply_count") and is_loggable(m)), MOST_THREADS))

    def threads() -> Iterator[list[Post]]:
        for number, first in enumerate(asked):
            progress(number, len(asked))
            pages = client.conversations_replies(channel=channel, ts=first["ts"], limit=200)
            said = {m["ts"]: m for page in pages for m in page["messages"] if is_loggable(m)}
            said = {first["ts"]: first} | said
            yield [Post(channel, ts, m["user"], m.get("text", "")) for ts, m in said.items()]

    return _log(workspace, threads(), identity.user_id)


def _log(workspace: Workspace, threads: Iterable[Sequence[Post]], bot: str | None = None) -> int:
    try:
        return sum(_log_thread(workspace, first, rest, bot) for first, *rest in threads)
    finally:
        jobs.Parse().request(workspace.db)
        jobs.Propose().request(workspace.db)


def _log_thread(workspace: Workspace, first: Post, rest: Sequence[Post], bot: str | None) -> bool:
    db = workspace.db
    replies = [
        (post, bool(after and after.user == first.user and _THANKS.search(after.markup)))
        for post, after in zip_longest(rest, rest[1:])
        if post.user != first.user and could_answer(as_draft(post.markup))
    ]
    if not replies or first.user in workspace.config.team:
        return False
    origin, text = slack_origin(first.channel, first.ts), plain_text(first.markup, bot_user_id=bot)
    place = first.user, first.channel, first.ts
    with db.transaction():
        messages.log(db, Message(origin, "export", well_formed(text), float(first.ts), *place))
        if (asked := handovers.question_at(db, origin)) is None:
            return False
        for post, is_thanked in replies:
            people_replies.keep(
                db,
                asked.message_id,
                post.user,
                as_draft(post.markup),
                float(post.ts),
                slack_origin(post.channel, post.ts),
                is_thanked=is_thanked,
            )
    return True
