"""Logging the messages in a file or a Slack export."""

import marshal
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from bot import jobs
from bot.intake.file_reading import Entry, MessageFile
from bot.intake.small_talk import MereCourtesies
from bot.privacy.erasing import after_erasing
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.progress import track
from storage.db import messages
from storage.db.file_rows import Counts, FileLog
from storage.db.messages import Message, slack_origin
from storage.formats.slack_export import is_slack_export, read_slack_export

# Live messages wait for their turn to be written, so a batch must not take long.
_BATCH = 10_000


def import_file(
    workspace: Workspace, path: Path, *, private: bool = False
) -> tuple[Counts, list[str]]:
    """Also returns what to tell the user about the file."""
    file = MessageFile(path)
    with workspace.db.writing_much():
        if is_slack_export(path):
            counts = _import_export(workspace, path, private)
        else:
            counts = _import_rows(workspace, file)
    jobs.Parse().request(workspace.db)
    return counts, list(file.remarks())


def _import_rows(workspace: Workspace, file: MessageFile) -> Counts:
    db = workspace.db
    log = FileLog(db, workspace.config.threshold, MereCourtesies(db))
    for batch in _checked(workspace, file.entries(), may_reverse=True):
        rows = [file.row(Entry._make(entry)) for entry in batch]
        with db.transaction():
            after_erasing(workspace, log.log(rows))
    return log.counts


def _import_export(workspace: Workspace, path: Path, private: bool) -> Counts:
    read = new = 0
    for batch in _checked(workspace, _from_export(workspace, path, private), may_reverse=False):
        read += len(batch)
        new += messages.log_all(workspace.db, map(Message._make, batch))
    if not read and any(_from_export(workspace, path, private=True)):
        raise InputError(
            f"{path}: no channel in it is listed as public in channels.json. "
            "Add --private to log its messages all the same"
        )
    return Counts(read, new)


def _checked(
    workspace: Workspace, found: Iterable[Message | Entry], *, may_reverse: bool
) -> Iterator[list[tuple[Any, ...]]]:
    """Batches, once all are read: a fault on the last line must not leave a file half imported."""
    is_payload = workspace.nlu.is_payload
    asked = (m for m in found if m.text.strip() and not is_payload(m.text))
    with TemporaryFile(dir=workspace.state, buffering=0) as checked:
        batches = [_put(batch, checked) for batch in batched(track(asked, "Checking"), _BATCH)]
        # The last to be logged are taken for the newest, and many files begin with those.
        step = -1 if may_reverse and sum(batch.trend for batch in batches) < 0 else 1
        for batch in track(batches[::step], "Logging"):
            yield marshal.loads(os.pread(checked.fileno(), batch.size, batch.start))[::step]


class _Batch(NamedTuple):
    start: int
    size: int
    trend: int
    """How many more of its messages are later than the one before them than earlier."""


def _put(batch: Sequence[Message | Entry], file: IO[bytes]) -> _Batch:
    start, packed = file.tell(), marshal.dumps(list(map(tuple, batch)))
    if file.write(packed) < len(packed):
        raise OSError("The messages could not be stored; the disk may be full")
    trend = sum((b > a) - (b < a) for a, b in pairwise(message.sent_at for message in batch))
    return _Batch(start, len(packed), trend)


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
