"""Erasing channel talk, and its words from the drafts."""

import time
from collections.abc import Sequence

from storage.db import Database
from storage.db.sweeping import note_erasure
from storage.db.values import IN_LIST, as_list

_QUOTING = f"id IN (SELECT draft_id FROM draft_messages WHERE chat_id {IN_LIST})"


def delete(db: Database, channel: str, ts: str) -> int:
    """Leaves a row even for one that has yet to arrive. Returns how many were erased."""
    with db.transaction():
        db.write(
            """INSERT OR IGNORE INTO chat (channel, ts, sent_at, logged_at)
            SELECT channel, ?, ?, ? FROM watched WHERE channel = ?""",
            [ts, float(ts), time.time(), channel],
        )
        sql = "SELECT id FROM chat WHERE channel = ? AND ts = ? AND user IS NOT NULL"
        return erase(db, db.column(sql, [channel, ts]))


def count_of(db: Database, user: str) -> int:
    return db.value("SELECT count(*) FROM chat WHERE user = ?", [user])


def expire(db: Database, logged_before: float, limit: int) -> int:
    """A filed draft stays, and with it who wrote its messages, so that a purge can find it."""
    with db.transaction():
        ids = db.column(
            "SELECT id FROM chat WHERE text IS NOT NULL AND logged_at < ? LIMIT ?",
            [logged_before, limit],
        )
        filed = db.column(
            f"""SELECT chat_id FROM draft_messages JOIN standing_drafts ON id = draft_id
            WHERE chat_id {IN_LIST} AND action = 'file'""",
            [as_list(ids)],
        )
        _drop_drafts(db, filed, "action IS NOT 'file'")
        db.write(f"UPDATE chat SET text = NULL WHERE id {IN_LIST}", [as_list(filed)])
        if filed:
            note_erasure(db)
        erase(db, list(set(ids) - set(filed)))
        return len(ids)


def redraft(db: Database, ids: Sequence[int]) -> None:
    """Of the drafts that quote these changed messages, drop the untouched and the dismissed ones,
    and flag the other open ones."""
    _drop_drafts(db, ids, "(action = 'dismiss' OR action IS NULL AND NOT pinned AND NOT asked)")
    db.write(
        f"""UPDATE drafts
        SET version = version + 1, content = json_set(content, '$.outdated', json('true'))
        WHERE id IN (SELECT id FROM standing_drafts WHERE {_QUOTING} AND action IS NULL)""",
        [as_list(ids)],
    )


def erase(db: Database, ids: Sequence[int]) -> int:
    if ids:
        _drop_drafts(db, ids, "1")
        db.write(f"UPDATE chat SET text = NULL, user = NULL WHERE id {IN_LIST}", [as_list(ids)])
        note_erasure(db)
    return len(ids)


def _drop_drafts(db: Database, ids: Sequence[int], condition: str) -> None:
    """An open draft is made again from the messages that remain. A decided one is not."""
    rows = db.rows(
        f"SELECT id, action FROM standing_drafts WHERE {_QUOTING} AND {condition}", [as_list(ids)]
    )
    is_open = [as_list(row["id"] for row in rows if row["action"] is None)]
    db.write(
        f"""UPDATE chat SET judged = 0
        WHERE id IN (SELECT chat_id FROM draft_messages WHERE draft_id {IN_LIST})""",
        is_open,
    )
    db.write(f"DELETE FROM drafts WHERE id {IN_LIST}", is_open)
    db.write(f"UPDATE drafts SET content = NULL WHERE id {IN_LIST}", [as_list(r[0] for r in rows)])
    db.write(
        f"DELETE FROM decisions WHERE kind IN ('bug', 'request') AND subject {IN_LIST}",
        [as_list(str(row["id"]) for row in rows)],
    )
