"""Drafts of bug reports and requests."""

import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field

from storage.db import Database
from storage.db.values import IN_LIST, as_list

FILE, DISMISS = "file", "dismiss"
"""Actions on a draft."""


@dataclass(frozen=True)
class Content:
    title: str
    parts: dict[str, str]
    """By name, in order. An empty one is missing."""
    confused: bool = False
    """It mixes a fault with a wish."""
    evidence: dict[str, float] = field(default_factory=dict)
    """What was known of the dialog and its reporter, for learning from the decision."""
    outdated: bool = False
    """A message that it quotes was edited afterwards."""

    @property
    def body(self) -> str:
        return "\n".join(filter(None, self.parts.values()))


@dataclass(frozen=True)
class StoredDraft:
    id: int
    kind: str
    dialog: int | None
    content: Content
    confidence: float
    version: int
    pinned: bool
    asked: bool
    similar: int | None
    url: str | None
    created_at: float
    action: str | None


@dataclass(frozen=True, slots=True)
class Source:
    """A message that a draft quotes."""

    channel: str
    ts: str
    thread_ts: str | None
    user: str
    is_public: bool


def create(
    db: Database,
    kind: str,
    content: Content,
    confidence: float,
    *,
    dialog: int | None = None,
    similar: int | None = None,
) -> int:
    return db.insert(
        "drafts",
        kind=kind,
        dialog=dialog,
        content=json.dumps(asdict(content)),
        confidence=confidence,
        similar=db.value("SELECT id FROM drafts WHERE id = ?", [similar]),
        created_at=time.time(),
    )


def rewrite(db: Database, draft_id: int, content: Content, confidence: float) -> None:
    db.write(
        """UPDATE drafts SET version = version + (content != ?1), content = ?1, confidence = ?2
        WHERE id = ?3 AND content IS NOT NULL""",
        [json.dumps(asdict(content)), confidence, draft_id],
    )


def quote(db: Database, draft_id: int, chat_ids: Iterable[int]) -> None:
    rows = ((draft_id, chat_id) for chat_id in chat_ids)
    db.write_many("INSERT OR IGNORE INTO draft_messages VALUES (?, ?)", rows)


def mark(db: Database, draft_id: int, **values: object) -> None:
    """Set `pinned`, `asked` or `url`."""
    assignments = ", ".join(f"{name} = ?" for name in values)
    db.write(f"UPDATE drafts SET {assignments} WHERE id = ?", [*values.values(), draft_id])


def find(db: Database, draft_id: int | None) -> StoredDraft | None:
    return next(iter(_select(db, "id = ?", [draft_id])), None)


def id_for_dialog(db: Database, dialog: int | None) -> int | None:
    """Also of one that was decided and then erased."""
    return db.value("SELECT id FROM drafts WHERE dialog = ?", [dialog])


def forget_erased(db: Database, dialog: int | None) -> None:
    db.write("DELETE FROM drafts WHERE dialog = ? AND content IS NULL", [dialog])


def latest(db: Database, kind: str, limit: int) -> list[StoredDraft]:
    return _select(db, "kind = ? ORDER BY id DESC LIMIT ?", [kind, limit])


def still_open(db: Database, rows: slice) -> list[StoredDraft]:
    """The likeliest first."""
    order = "ORDER BY confidence DESC, id LIMIT ? OFFSET ?"
    return _select(db, f"action IS NULL {order}", [rows.stop - rows.start, rows.start])


def count_open(db: Database) -> int:
    return db.value("SELECT count(*) FROM standing_drafts WHERE action IS NULL")


def sources(db: Database, draft_id: int) -> list[Source]:
    rows = db.rows(
        """SELECT channel, ts, thread_ts, user, coalesce(w.is_public, 0) FROM draft_messages
        JOIN chat c ON c.id = chat_id LEFT JOIN watched w USING (channel)
        WHERE draft_id = ? ORDER BY sent_at""",
        [draft_id],
    )
    return [Source(*row) for row in rows]


def awaits_answer(db: Database, channel: str, thread_ts: str | None) -> bool:
    """Whether the reporter of an open draft was asked for more in this thread."""
    sql = """SELECT 1 FROM standing_drafts WHERE asked AND action IS NULL AND dialog IN (
        SELECT id FROM chat WHERE channel = ?1 AND ts = ?2
        UNION SELECT id FROM chat WHERE channel = ?1 AND thread_ts = ?2)"""
    return db.row(sql, [channel, thread_ts]) is not None


def quoted_in_requests(db: Database, chat_ids: Sequence[int]) -> set[int]:
    sql = f"""SELECT chat_id FROM draft_messages JOIN drafts ON id = draft_id
        WHERE chat_id {IN_LIST} AND kind = 'request'"""
    return set(db.column(sql, [as_list(chat_ids)]))


def _select(db: Database, condition: str, parameters: Sequence[object]) -> list[StoredDraft]:
    rows = db.rows(f"SELECT * FROM standing_drafts WHERE {condition}", parameters)
    return [_load(row) for row in rows]


def _load(row: sqlite3.Row) -> StoredDraft:
    return StoredDraft(**{**row, "content": Content(**json.loads(row["content"]))})
