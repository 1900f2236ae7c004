"""Sorting the stored messages of channels into dialogs."""

from collections.abc import Sequence
from functools import cache

from labeling.dialogs.messages import Message
from labeling.dialogs.untangle.model import CONTEXT, Untangler
from labeling.dialogs.untangle.subjects import Subjects
from labeling.encoder.layers import MemoLayers
from storage.db import Database, chat
from storage.db.chat import ChatMessage

BATCH = 2_000

_untangler = cache(Untangler.load)


def untangle_batch(db: Database, encoder: MemoLayers) -> list[ChatMessage]:
    """One channel's earliest messages that have no dialog get one. Returns those messages."""
    new = chat.tangled(db, BATCH)
    if in_channel := [message for message in new if message.thread_ts is None]:
        _link_stream(db, in_channel, Subjects.load(encoder))
    roots = {(message.channel, message.thread_ts) for message in new if message.thread_ts}
    with db.transaction():
        for channel, root_ts in roots:
            link_thread(db, channel, root_ts)
    return new


def link_thread(db: Database, channel: str, root_ts: str) -> None:
    """Where the thread's first message is unknown, its first reply stands in."""
    thread = chat.thread(db, channel, root_ts)
    chat.link(db, ((message.id, thread[0].id) for message in thread if message.dialog is None))


def _link_stream(db: Database, new: Sequence[ChatMessage], subjects: Subjects) -> None:
    earlier = chat.before(db, new[0], CONTEXT)
    stream = [*earlier, *new]
    messages = [Message(message.user, message.text, message.sent_at) for message in stream]
    replies = _untangler().parents(messages)
    parents = subjects.parents(messages, replies, [message.dialog for message in earlier])
    chat.link(db, ((m.id, stream[parent].id) for m, parent in zip(new, parents, strict=True)))
