"""Logging the messages in a file or a Slack export."""

import hashlib
import time
from collections.abc import Iterator
from pathlib import Path

from bot import jobs
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.errors import InputError
from labeling.progress import track
from storage.db import messages
from storage.db.messages import Message, slack_origin
from storage.formats.slack_export import is_slack_export, read_slack_export
from storage.rasa.datasets import read_pool

_BATCH = 500


def import_file(workspace: Workspace, path: Path, *, private: bool = False) -> tuple[int, int]:
    """Returns how many messages were read, and how many of them were new."""

    def read() -> Iterator[Message]:
        found = (
            _from_export(workspace, path, private) if is_slack_export(path) else _from_file(path)
        )
        return (m for m in found if m.text.strip() and not workspace.nlu.is_payload(m.text))

    # A fault on the last line must not leave the file half imported.
    total = sum(1 for _ in track(read(), "Checking"))
    if not total and is_slack_export(path) and any(_from_export(workspace, path, private=True)):
        raise InputError(
            f"{path}: no channel in it is listed as public in channels.json. "
            "Add --private to log its messages all the same"
        )
    new = 0
    for batch in track(batched(read(), _BATCH), "Logging", -(-total // _BATCH)):
        new += messages.log_all(workspace.db, batch)
    jobs.Parse().request(workspace.db)
    return total, new


def _from_file(path: Path) -> Iterator[Message]:
    """A row is known by all rows up to it, so a file imported again, or grown, adds no repeats."""
    so_far = hashlib.blake2b(digest_size=12)
    now = time.time()
    for text in read_pool(path):
        so_far.update(text.encode() + b"\0")
        yield Message(f"file:{so_far.hexdigest()}", "file", text, now)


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
