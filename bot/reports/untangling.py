"""Giving each new message of channel talk its dialog."""

from collections.abc import Sequence
from functools import cache

from labeling.dialogs.messages import Dialog, Message
from labeling.dialogs.untangle.model import CONTEXT, Untangler
from labeling.masking import mask
from labeling.progress import track
from storage.db import Database, chat
from storage.db.chat import ChatMessage

_BATCH = 2_000

_untangler = cache(Untangler.load)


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


def as_dialog(said: Sequence[ChatMessage], masking: Sequence[str] | None = None) -> Dialog:
    """`masking` are the configured patterns, where the text is to be masked."""
    position = {message.id: at for at, message in enumerate(said)}
    return [
        Message(
            message.user,
            message.text if masking is None else mask(message.text, masking).text,
            message.sent_at,
            # A reply to an erased message is taken to answer the opener.
            (min(position.get(message.parent or 0, 0), at - 1),) if at else (),
        )
        for at, message in enumerate(said)
    ]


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
