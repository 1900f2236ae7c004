"""Bringing an older copy of the database up to date with what has been erased since.

The record is a file of purged ids and of deleted messages' timestamps. It holds no text.
"""

import json
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from labeling.atomic import replacing
from labeling.errors import InputError
from storage.db import Database, chat, erased_approvals, erasing, messages, sweeping
from storage.db.facts import Fact
from storage.db.messages import Message, slack_origin
from storage.db.values import IN_LIST, as_list

TO_CATCH_UP_WITH = Fact[list[str]]("erasure_records", [])
"""Only in a backup: the places where the record of later erasures will be."""

_Record = tuple[list[tuple[str, float]], list[tuple[str, str]]]
"""The purges and the deletions."""


def write(db: Database, path: Path) -> None:
    if any(record := _record_of(db)):
        with replacing(path) as file:
            file.write(json.dumps(record).encode())


def catch_up(db: Database) -> None:
    """The first time that a restored database is opened."""
    if not (places := TO_CATCH_UP_WITH.get(db)):
        return
    with db.transaction():
        for path in map(Path, places):
            try:
                _repeat(db, TypeAdapter(_Record).validate_json(path.read_bytes()))
            except (FileNotFoundError, NotADirectoryError):
                continue  # nothing was erased, or this is another machine
            except (ValidationError, PermissionError):
                raise InputError(
                    f"{path}: this record of what was erased since the backup cannot be read. "
                    "Mend it, or delete it and run those purges again"
                ) from None
        TO_CATCH_UP_WITH.remove(db)


def erase_from_copy(copy: Database, db: Database, logged_before: float) -> bool:
    """Repeat edits, deletions, purges and expiry. False if the copy held nothing of that."""
    before = sweeping.count_of_erased_rows(copy)
    with copy.transaction():
        is_edited = _repeat_edits(copy, db)
        _repeat(copy, _record_of(db))
        while erasing.expire(copy, logged_before, 1_000):
            pass
        if not is_edited and sweeping.count_of_erased_rows(copy) == before:
            return False
        # These are read from the files again, or made again, once the copy is in use.
        copy.write("DELETE FROM examples WHERE key IN (SELECT key FROM erased_examples)")
        copy.write("DELETE FROM functions")
        copy.write("DELETE FROM facts WHERE name IN ('masking_terms', 'masking_versions')")
        copy.write("DELETE FROM requests WHERE arguments != '{}' AND job != 'forget'")
        copy.write("DELETE FROM outbox WHERE method != 'chat_delete'")
        copy.write(
            f"DELETE FROM function_choices WHERE origin != 'written' AND id NOT {IN_LIST}",
            [as_list(db.column("SELECT id FROM function_choices"))],
        )
        erased_approvals.drop_copies_of_examples(copy)
    return True


def _record_of(db: Database) -> _Record:
    purges, deletions = (db.rows(f"SELECT * FROM {name}") for name in ("forgotten", "deletions"))
    return [(user, at) for user, at in purges], [(channel, ts) for channel, ts in deletions]


def _repeat(db: Database, record: _Record) -> None:
    done = {erasure for some in _record_of(db) for erasure in some}
    for user, at in record[0]:
        if (user, at) not in done:
            erasing.purge_user(db, user, at)
    for channel, ts in record[1]:
        if (channel, ts) not in done:
            erasing.delete_slack_message(db, slack_origin(channel, ts), channel, ts)


def _repeat_edits(copy: Database, db: Database) -> bool:
    edited, changes = "WHERE edited_at > 0 AND text IS NOT NULL", 0
    for row in db.rows(f"SELECT origin, kind, text, sent_at, edited_at FROM messages {edited}"):
        if messages.is_logged(copy, row["origin"]):
            changes += messages.log(copy, Message(**row))
    for row in db.rows(f"SELECT channel, ts, thread_ts, user, text, edited_at FROM chat {edited}"):
        if chat.text_of(copy, row["channel"], row["ts"]):
            changes += chat.keep(copy, *row)
    for row in db.rows(f"SELECT text, edited_at, origin FROM people_replies {edited}"):
        sql = "UPDATE people_replies SET text = ?1, edited_at = ?2 WHERE origin = ?3 AND text != ?1"
        changes += copy.write(sql, list(row))
    return changes > 0
