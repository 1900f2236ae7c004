"""Possible new intents: clusters of texts that no intent explains."""

from collections.abc import Sequence
from dataclasses import dataclass

from storage.db import Database, examples
from storage.db.predictions import LoggedText
from storage.db.values import IN_LIST, as_list

_FEWEST_TEXTS = 3

# Undecided, or answered "fits no intent", or filed under the out-of-scope intent (?1).
_IS_UNEXPLAINED = """t.asked > 0 AND t.problem IS NULL
    AND NOT EXISTS (SELECT 1 FROM examples WHERE key = t.key AND intent IS NOT ?1)
    AND NOT EXISTS (
        SELECT 1 FROM recorded_decisions v WHERE v.subject = t.key AND NOT v.undone AND (
            v.action != 'no_intent' AND NOT coalesce(v.intent = ?1, 0) OR EXISTS (
                SELECT 1 FROM recorded_decisions c
                WHERE c.subject = v.text_key AND c.kind = 'example'
                    AND NOT c.undone AND NOT coalesce(c.intent = ?1, 0))))
    AND NOT EXISTS (
        SELECT 1 FROM recorded_decisions v
        WHERE v.text_key = t.key AND v.action = 'approve' AND NOT v.undone
            AND v.intent IS NOT ?1)"""

_MEMBERS = f"topic_texts m CROSS JOIN texts t ON t.id = m.text_id AND {_IS_UNEXPLAINED}"


@dataclass(frozen=True, slots=True)
class Unexplained(LoggedText):
    key: str
    asked: int


@dataclass(frozen=True)
class Size:
    texts: int
    askings: int
    people: int
    anonymous: int
    """Askings that came without a sender, as from a file."""


def count_ever_logged(db: Database) -> int:
    return db.value("SELECT max(id) FROM messages") or 0


def unexplained(db: Database, limit: int) -> list[Unexplained]:
    """The most recently asked, sorted so that their order of arrival changes no result."""
    found = _select(
        db, f"texts t WHERE {_IS_UNEXPLAINED} ORDER BY last_logged_at DESC LIMIT ?", limit
    )
    return sorted(found, key=lambda text: text.key)


def replace(db: Database, found: Sequence[tuple[str, Sequence[int]]]) -> None:
    """Store (key phrases, text ids). A topic that lost a text meanwhile loses its phrases."""
    with db.transaction():
        db.write("DELETE FROM topics")
        for phrases, text_ids in found:
            topic_id = db.insert("topics", phrases=phrases)
            stored = db.write(
                """INSERT INTO topic_texts
                SELECT t.id, ?, j.key FROM json_each(?) j JOIN texts t ON t.id = j.value""",
                [topic_id, as_list(text_ids)],
            )
            if stored < len(text_ids):
                db.write("UPDATE topics SET phrases = '' WHERE id = ?", [topic_id])


def still_open(db: Database, *, dismissed: bool = False) -> list[int]:
    """The topics that decisions have not emptied since they were found, the most asked first."""
    return db.column(
        f"""SELECT id FROM topics WHERE EXISTS (
            SELECT 1 FROM {_MEMBERS} WHERE m.topic_id = topics.id LIMIT 1 OFFSET ?)
        AND NOT EXISTS (SELECT 1 FROM recorded_decisions WHERE batch = topics.batch AND NOT undone)
        AND ? = EXISTS (
            SELECT 1 FROM topic_texts CROSS JOIN dismissed_texts USING (text_id)
            WHERE topic_id = topics.id)
        ORDER BY id""",
        [examples.out_of_scope_intent(db), _FEWEST_TEXTS - 1, dismissed],
    )


def holding(db: Database, text_id: int) -> int | None:
    """Each search numbers the topics anew, so buttons name a topic by one of its texts."""
    return db.value("SELECT topic_id FROM topic_texts WHERE text_id = ?", [text_id])


def phrases_of(db: Database, topic_id: int) -> str:
    return db.value("SELECT phrases FROM topics WHERE id = ?", [topic_id]) or ""


def most_typical(db: Database, topic_id: int, limit: int) -> list[Unexplained]:
    return _select(db, f"{_MEMBERS} WHERE topic_id = ? ORDER BY position LIMIT ?", topic_id, limit)


def still_unexplained(db: Database, text_ids: Sequence[int]) -> list[Unexplained]:
    """Those of these texts that nobody has labelled or dismissed."""
    return _select(
        db,
        f"""texts t WHERE {_IS_UNEXPLAINED} AND t.id {IN_LIST}
        AND t.id NOT IN (SELECT text_id FROM dismissed_texts)""",
        as_list(text_ids),
    )


def size_of(db: Database, topic_id: int) -> Size:
    [row] = db.rows(
        f"""SELECT count(DISTINCT t.id), count(*), count(DISTINCT user), count(*) - count(user)
        FROM {_MEMBERS} CROSS JOIN messages a ON a.text_id = t.id AND a.text IS NOT NULL
        WHERE topic_id = ?""",
        [examples.out_of_scope_intent(db), topic_id],
    )
    return Size(*row)


def mark_named(db: Database, text_ids: Sequence[int], batch: int) -> None:
    db.write(
        f"""UPDATE topics SET batch = ?
        WHERE id IN (SELECT topic_id FROM topic_texts WHERE text_id {IN_LIST})""",
        [batch, as_list(text_ids)],
    )


def texts_of(db: Database, topic_id: int) -> list[int]:
    return db.column("SELECT text_id FROM topic_texts WHERE topic_id = ?", [topic_id])


def dismiss(db: Database, text_ids: Sequence[int]) -> None:
    sql = f"INSERT OR IGNORE INTO dismissed_texts SELECT id FROM texts WHERE id {IN_LIST}"
    db.write(sql, [as_list(text_ids)])


def bring_back(db: Database, text_ids: Sequence[int]) -> None:
    db.write(f"DELETE FROM dismissed_texts WHERE text_id {IN_LIST}", [as_list(text_ids)])


def dismissed(db: Database) -> set[int]:
    return set(db.column("SELECT text_id FROM dismissed_texts"))


def _select(db: Database, source: str, *parameters: object) -> list[Unexplained]:
    rows = db.rows(
        f"SELECT t.id, t.text, t.key, t.asked FROM {source}",
        [examples.out_of_scope_intent(db), *parameters],
    )
    return [Unexplained(*row) for row in rows]
