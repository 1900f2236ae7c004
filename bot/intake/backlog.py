"""Logging the messages in a file or a Slack export."""

import hashlib
import marshal
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from bot import jobs
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.progress import track
from storage.db import messages
from storage.db.messages import Message, slack_origin
from storage.formats.row import Row
from storage.formats.rows import stream_rows
from storage.formats.slack_export import is_slack_export, read_slack_export
from storage.rasa.datasets import is_rasa_source, read_pool

# Live messages wait for their turn to be written, so a batch must not take long.
_BATCH = 10_000
_SENDER_COLUMNS = ("user", "user_id", "sender", "sender_id")


def import_file(workspace: Workspace, path: Path, *, private: bool = False) -> tuple[int, int]:
    """Returns how many messages were read, and how many of them were new."""
    db, is_export = workspace.db, is_slack_export(path)
    found = _from_export(workspace, path, private) if is_export else _from_file(path)
    is_payload = workspace.nlu.is_payload
    asked = (m for m in found if m.text.strip() and not is_payload(m.text))
    total = new = 0
    with TemporaryFile(dir=workspace.state, buffering=0) as checked, db.writing_much():
        # A fault on the last line must not leave the file half imported.
        sizes = [_put(batch, checked) for batch in batched(track(asked, "Checking"), _BATCH)]
        checked.seek(0)
        for size in track(sizes, "Logging"):
            batch = marshal.loads(checked.read(size))
            total += len(batch)
            new += messages.log_all(db, map(Message._make, batch))
    if not total and is_export and any(_from_export(workspace, path, private=True)):
        raise InputError(
            f"{path}: no channel in it is listed as public in channels.json. "
            "Add --private to log its messages all the same"
        )
    jobs.Parse().request(db)
    return total, new


def _put(batch: list[Message], file: IO[bytes]) -> int:
    """Returns the bytes written."""
    packed = marshal.dumps(list(map(tuple, batch)))
    if file.write(packed) < len(packed):
        raise OSError("The messages could not be stored; the disk may be full")
    return len(packed)


def _from_file(path: Path) -> Iterator[Message]:
    """A row is known by all rows up to it, so a file imported again, or grown, adds no repeats."""
    so_far = hashlib.blake2b(digest_size=12)
    now = time.time()
    for text, user in _texts_and_senders(path):
        so_far.update(text.encode() + b"\0")
        yield Message(f"file:{so_far.hexdigest()}", "file", text, now, user)


def _texts_and_senders(path: Path) -> Iterator[tuple[str, str | None]]:
    if is_rasa_source(path):
        return ((text, None) for text in read_pool(path))
    return ((row.text(), _sender(row)) for row in stream_rows(path, ("text",), _SENDER_COLUMNS))


def _sender(row: Row) -> str | None:
    for name in _SENDER_COLUMNS:
        if row.get(name) is not None and (sender := row.text(name).strip()):
            return sender
    return None


def _from_export(workspace: Workspace, path: Path, private: bool) -> Iterator[Message]:
    log_outsiders = workspace.config.slack.log_outsiders
    for exported in read_slack_export(path):
        is_wanted = (private or not exported.is_private) and (
            log_outsiders or not exported.is_outsider
        )
        if is_wanted and not exported.is_bot:
            yield Message(
                slack_origin(exported.channel, exported.ts),
                "export",
                exported.text,
                float(exported.ts),
                exported.user,
                exported.channel,
                exported.ts,
                exported.thread_ts,
            )
