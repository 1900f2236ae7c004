"""Logging the messages in a file or a Slack export."""

import hashlib
import marshal
import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from reprlib import repr as excerpt
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from bot import jobs
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.progress import track
from storage.db import Database, messages
from storage.db.messages import Message, slack_origin
from storage.db.values import key_of
from storage.formats.row import Row
from storage.formats.rows import stream_rows
from storage.formats.slack_export import is_slack_export, read_slack_export
from storage.rasa.datasets import is_rasa_source, read_pool

# Live messages wait for their turn to be written, so a batch must not take long.
_BATCH = 10_000
_SENDER_COLUMNS = ("user", "user_id", "sender", "sender_id")
_TIME_COLUMNS = ("sent_at", "timestamp", "created_at", "created", "datetime", "time", "date")
_YEAR_2000 = 946_684_800
"""A smaller number is more likely a duration, or a spreadsheet's count of days."""
_DAY = 24 * 3600


@dataclass
class Imported:
    read: int = 0
    new: int = 0
    undated: Row | None = None
    """The first row with a date that could not be read."""

    def about_dates(self) -> str | None:
        if not (row := self.undated):
            return None
        column = next(name for name in _TIME_COLUMNS if row.get(name))
        return (
            f"Line {row.line} has {excerpt(row[column])} under {row.own_name(column)}, which "
            "autolf cannot read as a date. Such messages count as asked today, and another file "
            "that holds them too would log them again. It reads dates that are written like "
            "2026-10-31 or 2026-10-31 09:00."
        )


def import_file(workspace: Workspace, path: Path, *, private: bool = False) -> Imported:
    db, is_export, imported = workspace.db, is_slack_export(path), Imported()
    found = _from_export(workspace, path, private) if is_export else _from_file(db, path, imported)
    is_payload = workspace.nlu.is_payload
    asked = (m for m in found if m.text.strip() and not is_payload(m.text))
    with TemporaryFile(dir=workspace.state, buffering=0) as checked, db.writing_much():
        # A fault on the last line must not leave the file half imported.
        batches = [_put(batch, checked) for batch in batched(track(asked, "Checking"), _BATCH)]
        # The last to be logged are taken for the newest, and many files begin with those.
        step = -1 if not is_export and sum(batch.trend for batch in batches) < 0 else 1
        for batch in track(batches[::step], "Logging"):
            rows = marshal.loads(os.pread(checked.fileno(), batch.size, batch.start))
            imported.read += len(rows)
            imported.new += messages.log_all(db, map(Message._make, rows[::step]))
    if not imported.read and is_export and any(_from_export(workspace, path, private=True)):
        raise InputError(
            f"{path}: no channel in it is listed as public in channels.json. "
            "Add --private to log its messages all the same"
        )
    jobs.Parse().request(db)
    return imported


class _Batch(NamedTuple):
    start: int
    size: int
    trend: int
    """How many more of its messages are later than the one before them than earlier."""


def _put(batch: list[Message], file: IO[bytes]) -> _Batch:
    start, packed = file.tell(), marshal.dumps(list(map(tuple, batch)))
    if file.write(packed) < len(packed):
        raise OSError("The messages could not be stored; the disk may be full")
    trend = sum((b.sent_at > a.sent_at) - (b.sent_at < a.sent_at) for a, b in pairwise(batch))
    return _Batch(start, len(packed), trend)


def _from_file(db: Database, path: Path, imported: Imported) -> Iterator[Message]:
    """A dated row is known by its date, unless this file was once imported without its dates."""
    for batch in batched(_with_origins(path, imported), _BATCH):
        known = messages.logged_among(db, [row.origin for row, by_date in batch if by_date])
        for row, by_date in batch:
            yield row._replace(origin=by_date) if by_date and row.origin not in known else row


def _with_origins(path: Path, imported: Imported) -> Iterator[tuple[Message, str | None]]:
    """Each row's origin by all rows up to it, which survives a file's growing, and by its date."""
    so_far, now = hashlib.blake2b(digest_size=12), time.time()
    times_seen: Counter[bytes] = Counter()
    date, by_date = None, None
    for text, user, sent_at in _texts_senders_and_times(path, imported):
        so_far.update(text.encode() + b"\0")
        if date := sent_at or date:  # a row without one goes by the row above
            # An export may lack its senders, so they count only where there is no time of day.
            likeness = repr((date, key_of(text), None if date % _DAY else user))
            digest = hashlib.blake2b(likeness.encode(), digest_size=12).digest()
            times_seen[digest] += 1
            by_date = f"file:{digest.hex()}:{times_seen[digest]}"
        origin = f"file:{so_far.hexdigest()}"
        yield Message(origin, "file", text, min(sent_at or now, now), user), by_date


def _texts_senders_and_times(
    path: Path, imported: Imported
) -> Iterator[tuple[str, str | None, float | None]]:
    if is_rasa_source(path):
        return ((text, None, None) for text in read_pool(path))
    rows = stream_rows(path, ("text",), _SENDER_COLUMNS + _TIME_COLUMNS)
    return ((row.text(), _sender(row), _sent_at(row, imported)) for row in rows)


def _sent_at(row: Row, imported: Imported) -> float | None:
    """A file is not refused for its dates, since its messages are worth having without them."""
    filled = [name for name in _TIME_COLUMNS if row.get(name)]
    for name in filled:
        if (seconds := row.time(name)) and seconds >= _YEAR_2000:
            return seconds
    if filled and imported.undated is None:
        imported.undated = row
    return None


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
