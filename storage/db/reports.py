"""Reports: the messages that tell of a fault or ask for something. A draft has one or more."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field

from storage.db import Database
from storage.db.values import IN_LIST, as_list


@dataclass(frozen=True)
class Evidence:
    """It holds none of the message's words."""

    numbers: dict[str, float] = field(default_factory=dict)
    """What the second stage knows of the dialog and its reporter."""
    confused: bool = False
    """It mixes a fault with a wish."""
    picked: bool = False
    """A maintainer used the shortcut on it."""


@dataclass(frozen=True)
class Report:
    id: int
    draft_id: int
    chat_id: int
    kind: str
    confidence: float
    evidence: Evidence
    asked: bool
    channel: str
    ts: str
    thread_ts: str | None
    user: str | None
    """None once the message is erased."""
    dialog: int

    @property
    def thread(self) -> tuple[str, str]:
        """Where a reply to it goes."""
        return self.channel, self.thread_ts or self.ts


def add(
    db: Database, draft_id: int, chat_id: int, kind: str, confidence: float, evidence: Evidence
) -> int:
    place = {"draft_id": draft_id, "chat_id": chat_id}
    stored = json.dumps(asdict(evidence))
    return db.insert("reports", kind=kind, confidence=confidence, evidence=stored, **place)


def set_affected(db: Database, report_id: int, chat_ids: Collection[int]) -> None:
    known = db.column("SELECT chat_id FROM affected WHERE report_id = ?", [report_id])
    if set(known) == set(chat_ids):
        return
    db.write("DELETE FROM affected WHERE report_id = ?", [report_id])
    db.write_many("INSERT INTO affected VALUES (?, ?)", ((report_id, i) for i in set(chat_ids)))
    db.write(
        """INSERT OR IGNORE INTO draft_messages SELECT draft_id, a.chat_id
        FROM affected a JOIN reports ON id = report_id WHERE id = ?""",
        [report_id],
    )
    # The issue says how many people met it.
    db.write(
        """UPDATE drafts SET version = version + 1
        WHERE id = (SELECT draft_id FROM reports WHERE id = ?)""",
        [report_id],
    )


def move(db: Database, ids: Iterable[int], draft_id: int) -> None:
    db.write(f"UPDATE reports SET draft_id = ? WHERE id {IN_LIST}", [draft_id, as_list(ids)])


def hand_on(db: Database, report_id: int, chat_id: int) -> None:
    """Another message of its dialog now tells of it, and nobody has asked that one's author."""
    sql = "UPDATE reports SET chat_id = ?, asked = 0, evidence = json_remove(evidence, ?)"
    db.write(f"{sql} WHERE id = ?", [chat_id, "$.picked", report_id])
    db.write("INSERT OR IGNORE INTO affected VALUES (?, ?)", [report_id, chat_id])


def note_asked(db: Database, report_id: int) -> None:
    db.write("UPDATE reports SET asked = 1 WHERE id = ?", [report_id])


def remove(db: Database, report_id: int) -> None:
    db.write("DELETE FROM reports WHERE id = ?", [report_id])


def of_draft(db: Database, draft_id: int) -> list[Report]:
    """Earliest first, and without the erased."""
    return of_drafts(db, [draft_id])


def of_drafts(db: Database, ids: Iterable[int]) -> list[Report]:
    return _select(db, f"draft_id {IN_LIST} AND user IS NOT NULL", [as_list(ids)])


def in_dialogs(db: Database, dialogs: Iterable[int | None]) -> list[Report]:
    """With the erased ones of decided drafts, which must not be drafted again."""
    return _select(db, f"dialog {IN_LIST}", [as_list(dialogs)])


def people(db: Database, draft_id: int) -> list[str]:
    return db.column(
        """SELECT user FROM reports r JOIN affected a ON a.report_id = r.id
        JOIN chat c ON c.id = a.chat_id WHERE draft_id = ? AND user IS NOT NULL
        GROUP BY user ORDER BY min(sent_at)""",
        [draft_id],
    )


def awaits_answer(db: Database, channel: str, thread_ts: str | None) -> bool:
    """Whether the reporter of an open draft was asked for more in this thread."""
    sql = """SELECT 1 FROM reports JOIN standing_drafts d ON d.id = draft_id
        WHERE asked AND action IS NULL AND chat_id IN (
            SELECT id FROM chat WHERE channel = ?1 AND ts = ?2
            UNION SELECT id FROM chat WHERE channel = ?1 AND thread_ts = ?2)"""
    return db.row(sql, [channel, thread_ts]) is not None


def _select(db: Database, condition: str, parameters: Sequence[object]) -> list[Report]:
    rows = db.rows(
        f"""SELECT r.*, channel, ts, thread_ts, user, dialog
        FROM reports r JOIN chat c ON c.id = chat_id WHERE {condition} ORDER BY sent_at, r.id""",
        parameters,
    )
    return [Report(**{**row, "evidence": _load_evidence(row["evidence"])}) for row in rows]


def _load_evidence(stored: str) -> Evidence:
    fields = json.loads(stored)
    fields.pop("patterns", None)  # older rows have it
    return Evidence(**fields)
