"""Groups of texts that a sample stands for. One is open at a time."""

from collections.abc import Iterable
from dataclasses import dataclass

from storage.db import Database, decisions, review_queue


@dataclass(frozen=True, slots=True)
class GroupText:
    text_id: int
    in_sample: bool
    text: str
    intent: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Progress(GroupText):
    key: str
    is_open: bool
    """Neither decided nor skipped."""
    answer: str | None


@dataclass(frozen=True)
class OpenGroup:
    id: int
    sample: list[Progress]
    members: list[Progress]

    @property
    def unread(self) -> int:
        return sum(member.is_open for member in self.members)

    @property
    def sample_left(self) -> int:
        return sum(text.is_open for text in self.sample)


def current(db: Database) -> OpenGroup | None:
    group_id = db.value("SELECT id FROM groups WHERE outcome IS NULL")
    if group_id is None:
        return None
    rows = db.rows(
        """SELECT g.text_id, g.in_sample, g.text, g.intent, g.confidence, t.key,
            EXISTS (SELECT 1 FROM open_texts WHERE id = t.id)
                AND NOT EXISTS (SELECT 1 FROM skips WHERE text_id = t.id AND at > ?),
            (SELECT intent FROM recorded_decisions
                WHERE subject = t.key AND kind = 'query' AND NOT undone)
        FROM group_texts g JOIN texts t ON t.id = g.text_id WHERE group_id = ?""",
        [review_queue.skipped_since(), group_id],
    )
    texts = [Progress(*row) for row in rows]
    return OpenGroup(
        group_id, [t for t in texts if t.in_sample], [t for t in texts if not t.in_sample]
    )


def is_on_a_screen(db: Database, group_id: int) -> bool:
    return db.row("SELECT 1 FROM review_batches WHERE group_id = ?", [group_id]) is not None


def open_group(db: Database, texts: Iterable[GroupText]) -> None:
    with db.transaction():
        group_id = db.insert("groups", outcome=None)
        db.write_many(
            "INSERT INTO group_texts SELECT ?, id, ?, ?, ?, ? FROM open_texts WHERE id = ?",
            ((group_id, t.in_sample, t.text, t.intent, t.confidence, t.text_id) for t in texts),
        )


def discard(db: Database, group_id: int) -> None:
    """Drop a group whose sample nobody has begun."""
    db.write("DELETE FROM groups WHERE id = ?", [group_id])


def close(db: Database, group_id: int, outcome: str) -> None:
    with db.transaction():
        db.write(
            "UPDATE groups SET outcome = ?, judged_after = ? WHERE id = ?",
            [outcome, decisions.last_id(db), group_id],
        )
        db.write("DELETE FROM group_texts WHERE group_id = ?", [group_id])


def read_since_last(db: Database) -> int:
    judged_after = db.value("SELECT max(judged_after) FROM groups")
    return decisions.count_read_after(db, judged_after or 0)
