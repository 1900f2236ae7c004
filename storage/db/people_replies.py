"""What people replied to questions, and the FAQ entries that are proposed from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from labeling.text.edits import words_taken_out
from storage.db import Database, erasing
from storage.db.sweeping import note_erasure
from storage.db.values import IN_LIST, as_list


@dataclass(frozen=True, slots=True)
class PersonsReply:
    id: int
    user: str
    text: str
    """As it would be typed into an answer, and not yet masked."""
    is_thanked: bool
    like_intent: str | None
    text_id: int
    question: str


@dataclass(frozen=True, slots=True)
class Wording:
    text_id: int
    key: str
    text: str
    asked: int


_WORDINGS_OF = """SELECT text_id FROM alike_questions WHERE reply_id = {0}
    UNION SELECT q.text_id FROM people_replies p JOIN messages q ON q.id = p.message_id
    WHERE p.id = {0} OR p.best = {0}"""
_BEST_BESIDE = "(SELECT coalesce(best, id) FROM people_replies WHERE id = :reply)"
_PROPOSED = "settled_by IS NULL AND best IS NULL"


def keep(
    db: Database,
    message_id: int,
    user: str,
    text: str,
    sent_at: float,
    origin: str | None = None,
    edited_at: float = 0,
    *,
    is_thanked: bool = False,
) -> bool:
    """Store a reply, or follow its edit. False for an old copy, or one that was erased."""
    with db.transaction():
        is_deleted = db.row("SELECT 1 FROM messages WHERE origin = ? AND text IS NULL", [origin])
        if is_deleted or erasing.is_forgotten(db, user, sent_at):
            return False
        before = db.value("SELECT text FROM people_replies WHERE origin = ?", [origin])
        is_new = db.write(
            """INSERT INTO people_replies (message_id, origin, user, text, edited_at, is_thanked)
            SELECT id, ?, ?, ?, ?, ? FROM messages WHERE id = ? AND text IS NOT NULL
            ON CONFLICT DO UPDATE SET text = excluded.text, edited_at = excluded.edited_at
            WHERE excluded.edited_at > edited_at""",
            [origin, user, text, edited_at, is_thanked, message_id],
        )
        if is_new and before and words_taken_out(before, text):
            note_erasure(db)
        return bool(is_new)


def unsettled(db: Database, limit: int) -> list[PersonsReply]:
    return _select(db, "settled_by IS NULL ORDER BY r.id DESC LIMIT ?", [limit])


def get(db: Database, reply_id: int) -> PersonsReply | None:
    """None once it is settled or erased."""
    return next(iter(_select(db, "r.id = ? AND settled_by IS NULL", [reply_id])), None)


def latest_to(db: Database, message_id: int) -> int | None:
    return db.value("SELECT max(id) FROM people_replies WHERE message_id = ?", [message_id])


def proposed(db: Database) -> list[int]:
    """The best replies, with the most asked question first."""
    return db.column(
        f"""SELECT id FROM people_replies r WHERE {_PROPOSED} ORDER BY
        (SELECT sum(asked) FROM texts WHERE id IN ({_WORDINGS_OF.format("r.id")})) DESC, id DESC"""
    )


def count_proposed(db: Database) -> int:
    return db.value(f"SELECT count(*) FROM people_replies WHERE {_PROPOSED}")


def wordings(db: Database, reply: PersonsReply) -> list[Wording]:
    """The one that got the reply, and then the most asked."""
    rows = db.rows(
        f"""SELECT id, key, text, asked FROM texts
        WHERE id IN ({_WORDINGS_OF.format(_BEST_BESIDE)}) AND asked > 0
        ORDER BY id != :own, asked DESC, id""",
        {"reply": reply.id, "own": reply.text_id},
    )
    return [Wording(*row) for row in rows]


def group(
    db: Database, best: int, others: Sequence[int], text_ids: Sequence[int], like_intent: str | None
) -> None:
    """What was erased or settled meanwhile is left out."""
    with db.transaction():
        sql = "UPDATE people_replies SET best = NULL, like_intent = ? WHERE id = ?"
        if not db.write(f"{sql} AND settled_by IS NULL", [like_intent, best]):
            return
        db.write(
            f"UPDATE people_replies SET best = ? WHERE id {IN_LIST} AND settled_by IS NULL",
            [best, as_list(others)],
        )
        db.write(
            f"DELETE FROM alike_questions WHERE reply_id {IN_LIST}", [as_list([best, *others])]
        )
        db.write(
            f"INSERT INTO alike_questions SELECT ?, id FROM texts WHERE id {IN_LIST}",
            [best, as_list(text_ids)],
        )


def settle(db: Database, reply_id: int, text_ids: Sequence[int], maintainer: str) -> list[int]:
    """This reply, and the others to these wordings. Any further one is proposed by itself."""
    with db.transaction():
        settled = db.column(
            f"""UPDATE people_replies SET settled_by = ? WHERE settled_by IS NULL AND (id = ?
                OR message_id IN (SELECT id FROM messages WHERE text_id {IN_LIST})) RETURNING id""",
            [maintainer, reply_id, as_list(text_ids)],
        )
        db.write(
            f"UPDATE people_replies SET best = NULL WHERE best {IN_LIST} AND settled_by IS NULL",
            [as_list(settled)],
        )
        return settled


def reopen(db: Database, reply_ids: Sequence[int]) -> None:
    sql = f"UPDATE people_replies SET settled_by = NULL WHERE id {IN_LIST}"
    db.write(sql, [as_list(reply_ids)])


def _select(db: Database, rest: str, parameters: list[object]) -> list[PersonsReply]:
    rows = db.rows(
        f"""SELECT r.id, r.user, r.text, is_thanked, like_intent, m.text_id, m.text
        FROM people_replies r CROSS JOIN messages m ON m.id = r.message_id WHERE {rest}""",
        parameters,
    )
    return [PersonsReply(*row) for row in rows]
