"""Erasing text: by deletion, by purge and by age."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from labeling.examples import Example
from storage.db import Database, facts
from storage.db.values import IN_LIST, as_list, load_example

_IS_APPROVED = """EXISTS (
    SELECT 1 FROM verdicts v
    WHERE v.subject = texts.key AND v.action = 'approve' AND (NOT v.undone OR v.written)
)"""


@dataclass(frozen=True)
class Erased:
    messages: int
    approvals: list[Example]
    """Approved examples that went with them."""
    written: list[Example]
    """Those of them that stand in the training files, which erasing does not touch."""


def delete_message(db: Database, origin: str) -> Erased:
    """Erase a message that its author deleted, even one that has yet to arrive."""
    with db.transaction():
        ids = db.column(
            """SELECT id FROM messages
            WHERE origin = :it OR twin = :it OR origin BETWEEN :it || '#' AND :it || '$'""",
            {"it": origin},
        )
        if not ids:
            now = time.time()
            db.insert("messages", origin=origin, kind="channel", sent_at=now, logged_at=now)
        return _erase(db, ids)


def purge_user(db: Database, user: str) -> Erased:
    """Erase all that a user sent, and keep a later import from bringing it back."""
    with db.transaction():
        db.write("INSERT OR REPLACE INTO forgotten VALUES (?, ?)", [user, time.time()])
        return _erase(db, db.column("SELECT id FROM messages WHERE user = ?", [user]))


def expire(db: Database, logged_before: float, limit: int) -> int:
    """Expire up to `limit` messages, and return how many."""
    with db.transaction():
        ids = db.column(
            "SELECT id FROM messages WHERE text IS NOT NULL AND logged_at < ? LIMIT ?",
            [logged_before, limit],
        )
        expire_messages(db, ids)
        # Kept for an approval that has been taken back since.
        taken_back = db.column(
            """SELECT m.id FROM verdicts v JOIN texts t ON t.key = v.subject
            JOIN messages m ON m.text_id = t.id WHERE v.undone AND t.asked = 0"""
        )
        expire_messages(db, taken_back)
        return len(ids)


def expire_messages(db: Database, ids: Sequence[int]) -> None:
    """Erase messages but for their approved form, which stays linked to its authors."""
    with db.transaction():
        text_ids = as_list(_blank(db, ids))
        db.write(
            f"""UPDATE texts SET text = (
                SELECT text FROM verdicts WHERE subject = key AND action = 'approve'
                ORDER BY id DESC
            ) WHERE id {IN_LIST} AND asked = 0 AND {_IS_APPROVED}""",
            [text_ids],
        )
        unused = f"id {IN_LIST} AND asked = 0"
        for table in ("predictions", "suggestions"):
            db.write(
                f"DELETE FROM {table} WHERE text_id IN (SELECT id FROM texts WHERE {unused})",
                [text_ids],
            )
        keys = db.column(f"SELECT key FROM texts WHERE {unused} AND NOT {_IS_APPROVED}", [text_ids])
        _drop_texts(db, keys)


def count_of_erasures(db: Database) -> int:
    """Grows whenever a text goes, so that what was fitted on texts knows to be fitted again."""
    return facts.get(db, "erasures", 0)


def _blank(db: Database, ids: Sequence[int]) -> list[int]:
    """Take the text out of these messages, and return the ids of the texts they held."""
    listed = [as_list(ids)]
    held = db.rows(
        f"""SELECT count(text), text_id FROM messages
        WHERE id {IN_LIST} AND text_id IS NOT NULL GROUP BY text_id""",
        listed,
    )
    db.write_many("UPDATE texts SET asked = asked - ? WHERE id = ?", map(tuple, held))
    db.write(f"UPDATE messages SET text = NULL, context = NULL WHERE id {IN_LIST}", listed)
    return [row["text_id"] for row in held]


def _erase(db: Database, ids: Sequence[int]) -> Erased:
    listed = [as_list(ids)]
    kept = db.value(f"SELECT count(text) FROM messages WHERE id {IN_LIST}", listed)
    text_ids = as_list(_blank(db, ids))
    db.write(f"UPDATE messages SET text_id = NULL, user = NULL WHERE id {IN_LIST}", listed)
    # A text that somebody else also sent is theirs too, and stays.
    keys = db.column(
        f"""SELECT key FROM texts
        WHERE id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM messages WHERE text_id = texts.id)""",
        [text_ids],
    )
    approvals = db.rows(
        f"""SELECT *, text_key IN (SELECT key FROM examples) AS in_files FROM verdicts
        WHERE subject {IN_LIST} AND action = 'approve' AND (NOT undone OR written)""",
        [as_list(keys)],
    )
    _drop_texts(db, keys)
    expire_messages(db, db.column(_EXPIRED_ASKERS, [text_ids]))
    return Erased(
        kept,
        [load_example(row) for row in approvals],
        [load_example(row) for row in approvals if row["in_files"]],
    )


# When only expired messages still hold a text, its raw wording has to go as well.
_EXPIRED_ASKERS = f"""SELECT m.id FROM texts t JOIN messages m ON m.text_id = t.id
    WHERE t.id {IN_LIST} AND t.asked = 0"""


def _drop_texts(db: Database, keys: Sequence[str]) -> None:
    if not keys:
        return
    listed = [as_list(keys)]
    # The blank row tells the next retraining that the model learnt from something now gone.
    db.write(
        f"""UPDATE model_examples SET key = '', text = '', entities = '[]'
        WHERE key NOT IN (SELECT key FROM examples)
        AND key IN (SELECT text_key FROM decisions WHERE subject {IN_LIST})""",
        listed,
    )
    db.write(f"DELETE FROM decisions WHERE kind = 'query' AND subject {IN_LIST}", listed)
    db.write(f"DELETE FROM texts WHERE key {IN_LIST}", listed)
    facts.put(db, "erasures", count_of_erasures(db) + 1)
