"""Drafts of bug reports and requests. `reports` has the messages that each one gathers."""

import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from storage.db import Database
from storage.db.draft_content import Content, Line
from storage.db.values import IN_LIST, as_list

FILE, DISMISS = "file", "dismiss"
"""Actions on a draft."""


@dataclass(frozen=True)
class StoredDraft:
    id: int
    content: Content
    version: int = 0
    erasures: int = 0
    edited: bool = False
    handled: bool = False
    similar: int | None = None
    filing_key: str | None = None
    url: str | None = None
    created_at: float = 0
    action: str | None = None
    confidence: float = 0
    people: int = 1

    @property
    def kind(self) -> str:
        return self.content.kind


def create(db: Database, kind: str, **values: object) -> StoredDraft:
    """An empty one, to be written in the same transaction."""
    content = Content(kind)
    draft_id = db.insert(
        "drafts", kind=kind, content=_dump(content), created_at=time.time(), **values
    )
    return StoredDraft(draft_id, content)


def write(db: Database, draft_id: int, content: Content) -> None:
    quoted = {(draft_id, line.message) for line in content.lines if line.message}
    with db.transaction():
        db.write(
            """UPDATE drafts SET version = version + 1, content = ?1, kind = ?2
            WHERE id = ?3 AND (content != ?1 OR kind != ?2)""",
            [_dump(content), content.kind, draft_id],
        )
        # A row outlasts its line, whose words a maintainer may have used in another.
        db.write_many("INSERT OR IGNORE INTO draft_messages VALUES (?, ?)", quoted)


def share_sources(db: Database, giver: int, taker: int) -> None:
    """Lines have passed between the two, so erasing must look in the taker as well."""
    sql = "INSERT OR IGNORE INTO draft_messages SELECT ?, chat_id FROM draft_messages"
    db.write(f"{sql} WHERE draft_id = ?", [taker, giver])


def mark(db: Database, draft_id: int, **values: object) -> None:
    """Set columns other than the content."""
    assignments = ", ".join(f"{name} = ?" for name in values)
    db.write(f"UPDATE drafts SET {assignments} WHERE id = ?", [*values.values(), draft_id])


def claim_filing_key(db: Database, draft_id: int, wanted: str) -> str:
    """The first try's key serves every later one, whatever became of the draft meanwhile."""
    with db.transaction():
        if db.row("SELECT 1 FROM drafts WHERE filing_key = ?", [wanted]):
            wanted = f"{wanted}:{draft_id}"
        sql = "UPDATE drafts SET filing_key = coalesce(filing_key, ?) WHERE id = ?"
        db.write(sql, [wanted, draft_id])
        return db.value("SELECT filing_key FROM drafts WHERE id = ?", [draft_id]) or wanted


def is_being_filed(db: Database, draft_id: int) -> bool:
    sql = "SELECT 1 FROM requests WHERE job = 'file' AND json_extract(arguments, '$.draft_id') = ?"
    return db.row(sql, [draft_id]) is not None


def remove(db: Database, draft_id: int) -> None:
    forget_decisions(db, draft_id)
    db.write("DELETE FROM drafts WHERE id = ?", [draft_id])


def forget_decisions(db: Database, draft_id: int) -> None:
    sql = "DELETE FROM decisions WHERE kind IN ('bug', 'request') AND subject = ?"
    db.write(sql, [str(draft_id)])


def find(db: Database, draft_id: int | None) -> StoredDraft | None:
    return next(iter(_select(db, "id = ?", [draft_id])), None)


def latest(db: Database, kind: str, limit: int) -> list[StoredDraft]:
    return _select(db, "kind = ? ORDER BY id DESC LIMIT ?", [kind, limit])


def made_from(db: Database, chat_ids: Sequence[int]) -> list[StoredDraft]:
    condition = f"id IN (SELECT draft_id FROM draft_messages WHERE chat_id {IN_LIST})"
    return _select(db, condition, [as_list(chat_ids)])


def still_open(db: Database, rows: slice) -> list[StoredDraft]:
    """What most people met comes first, and among those the likeliest."""
    order = "ORDER BY people DESC, confidence DESC, id LIMIT ? OFFSET ?"
    return _select(db, f"action IS NULL {order}", [rows.stop - rows.start, rows.start])


def count_open(db: Database) -> int:
    return db.value("SELECT count(*) FROM standing_drafts WHERE action IS NULL")


def source_texts(db: Database, draft_id: int) -> dict[int, str]:
    """By id, the kept messages whose words it may hold."""
    sql = """SELECT id, text FROM draft_messages JOIN chat ON id = chat_id
        WHERE draft_id = ? AND text IS NOT NULL"""
    return {row["id"]: row["text"] for row in db.rows(sql, [draft_id])}


def is_from_public_channels(db: Database, draft_id: int) -> bool:
    sql = """SELECT 1 FROM draft_messages JOIN chat c ON c.id = chat_id
        LEFT JOIN watched w USING (channel) WHERE draft_id = ? AND w.is_public IS NOT 1"""
    return db.row(sql, [draft_id]) is None


def _select(db: Database, condition: str, parameters: Sequence[object]) -> list[StoredDraft]:
    rows = db.rows(f"SELECT * FROM standing_drafts WHERE {condition}", parameters)
    return [_load(row) for row in rows]


def _dump(content: Content) -> str:
    lines = [asdict(line) for line in content.lines]
    return json.dumps({"lines": lines, "outdated": content.outdated}, ensure_ascii=False)


def _load(row: sqlite3.Row) -> StoredDraft:
    values = dict(row)
    stored = json.loads(values.pop("content"))
    lines = tuple(Line(**line) for line in stored["lines"])
    return StoredDraft(content=Content(values.pop("kind"), lines, stored["outdated"]), **values)
