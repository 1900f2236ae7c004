"""Erasing messages and channel talk by deletion, purge or age, with every copy of their text."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from labeling.errors import InputError
from labeling.examples import Example
from labeling.text.edits import has_any, words_taken_out
from storage.db import Database, outbox, search_index
from storage.db.facts import Fact
from storage.db.values import IN_LIST, as_list, load_example

# Rasa's sender ids may add the channel and the thread to a Slack user's id.
_SLACK_SENDER = re.compile(r"([UW][A-Z0-9]{6,})_[CDG][A-Z0-9]{6,}(?:_[\d.]+)?")

_IS_APPROVED = """EXISTS (
    SELECT 1 FROM recorded_decisions v
    WHERE v.subject = texts.key AND v.action = 'approve' AND (NOT v.undone OR v.written)
)"""
_QUOTING = f"id IN (SELECT draft_id FROM draft_messages WHERE chat_id {IN_LIST})"
# Compacting holds up every writer, so unasked it takes a ten-thousandth of the time at most.
_REST_PER_SECOND_OF_WORK = 10_000

_GONE = """(SELECT key FROM erased_examples e
    WHERE NOT EXISTS (SELECT 1 FROM examples WHERE key = e.key) AND NOT EXISTS (
        SELECT 1 FROM decisions WHERE text_key = e.key AND action = 'approve'))"""

# An export may be of another Slack workspace, so its messages are not looked for in this one.
_FROM_SLACK = """(SELECT channel, ts, thread_ts FROM messages
    WHERE text IS NOT NULL AND sent_at > :since AND kind != 'export'
        AND 'slack:' || channel || ':' || ts IN (origin, twin)
    UNION SELECT channel, ts, thread_ts FROM chat WHERE text IS NOT NULL AND sent_at > :since)"""

_TEXTS_ERASED = Fact[int]("erasures", 0)
_ROWS_ERASED = Fact[int]("rows_erased", 0)
_COMPACTED = Fact[tuple[int, float]]("compacted", (0, 0))
"""The count of erased rows at the last compacting, and the earliest time for the next."""


@dataclass(frozen=True)
class Erased:
    messages: int
    approvals: list[Example]
    """Approved examples that went with them."""
    shared: int
    """Texts that stay because they also came from somebody else, or from a file."""

    @property
    def is_nothing(self) -> bool:
        return not (self.messages or self.approvals or self.shared)


def delete_slack_message(db: Database, origin: str, channel: str, ts: str) -> Erased:
    """As a query, as a reply and as channel talk."""
    with db.transaction():
        erased = delete_message(db, origin)
        erased = replace(
            erased, messages=max(erased.messages, delete_chat_message(db, channel, ts))
        )
        if not erased.is_nothing:
            db.write("INSERT OR IGNORE INTO deletions VALUES (?, ?)", [channel, ts])
        return erased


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
        is_reply = _erase_replies(db, "origin", origin)
        erased = _erase(db, ids)
        return replace(erased, messages=max(erased.messages, is_reply))


def purge_user(db: Database, user: str, until: float | None = None) -> Erased:
    """Erase all that a user sent, and keep a later import from bringing it back."""
    person, latest = _person(user), until or float("inf")
    with db.transaction():
        db.write(
            """INSERT INTO forgotten VALUES (?, ?)
            ON CONFLICT DO UPDATE SET at = max(at, excluded.at)""",
            [person, until or time.time()],
        )
        replies = _count_replies(db, person)
        _erase_replies(db, "user", person)
        theirs, given = (
            f"user {IN_LIST} AND logged_at <= ?",
            [as_list(_senders(db, person)), latest],
        )
        erased = _erase(db, db.column(f"SELECT id FROM messages WHERE {theirs}", given))
        talk = _erase_chat(db, db.column(f"SELECT id FROM chat WHERE {theirs}", given))
        return replace(erased, messages=erased.messages + replies + talk)


def erase_what_was_edited_out(db: Database, origin: str, before: str | None, after: str) -> None:
    """Erase the message's earlier wordings whose approved form has a word that an edit took out.

    `before` is None if it has expired. Call it once the message holds its new wording.
    """
    approved = db.rows(
        """SELECT m.id, v.text FROM messages m JOIN texts t ON t.id = m.text_id
        JOIN decisions v ON v.subject = t.key AND v.action = 'approve'
        WHERE origin BETWEEN :it || '#' AND :it || '$' OR origin = :it AND m.text IS NULL""",
        {"it": origin},
    )
    if ids := [i for i, text in approved if has_any(text, words_taken_out(before or text, after))]:
        _erase(db, ids)


def is_forgotten(db: Database, user: str, sent_at: float) -> bool:
    sql = "SELECT 1 FROM forgotten WHERE user = ? AND at >= ?"
    return db.row(sql, [_person(user), sent_at]) is not None


def count_erasable(db: Database, user: str) -> int:
    """How many of this user's messages are kept, as sent or as approved examples."""
    others = _count_chat(db, _person(user)) + _count_replies(db, _person(user))
    return others + db.value(
        f"""SELECT count(*) FROM messages
        WHERE user {IN_LIST} AND text_id IS NOT NULL AND origin NOT LIKE 'slack:%#%'""",
        [as_list(_senders(db, user))],
    )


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
            """SELECT m.id FROM recorded_decisions v JOIN texts t ON t.key = v.subject
            JOIN messages m ON m.text_id = t.id WHERE v.undone AND t.asked = 0"""
        )
        expire_messages(db, taken_back)
        return len(ids) + _expire_chat(db, logged_before, limit)


def expire_messages(db: Database, ids: Sequence[int]) -> None:
    """Erase messages but for their approved form, which stays linked to its authors."""
    with db.transaction():
        text_ids = as_list(_blank(db, ids))
        db.write(
            f"""UPDATE texts SET text = (
                SELECT text FROM recorded_decisions WHERE subject = key AND action = 'approve'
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
        # An approved text keeps its row, but the vector is of the wording before masking.
        db.write(
            f"DELETE FROM vectors WHERE key IN (SELECT key FROM texts WHERE {unused})", [text_ids]
        )
        keys = db.column(f"SELECT key FROM texts WHERE {unused} AND NOT {_IS_APPROVED}", [text_ids])
        _drop_texts(db, keys)
        # An author stays on record only for an approved example, so that a purge can find it.
        db.write(
            f"""UPDATE messages SET user = NULL, text_id = NULL WHERE id {IN_LIST}
            AND NOT EXISTS (SELECT 1 FROM texts WHERE id = text_id AND {_IS_APPROVED})""",
            [as_list(ids)],
        )


def count_of_erasures(db: Database) -> int:
    """Grows whenever a text goes, so that what was fitted on texts knows to be fitted again."""
    return _TEXTS_ERASED.get(db)


def _person(user: str) -> str:
    sender = _SLACK_SENDER.fullmatch(user)
    return sender[1] if sender else user


def _senders(db: Database, person: str) -> list[str]:
    longer = db.column(
        "SELECT DISTINCT user FROM messages WHERE user > :it || '_' AND user < :it || '`'",
        {"it": person},
    )
    return [person, *(sender for sender in longer if _person(sender) == person)]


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
    db.write(f"DELETE FROM replies WHERE message_id {IN_LIST}", listed)
    db.write(f"DELETE FROM outbox WHERE reply_to {IN_LIST}", listed)
    if held:
        _note_erasure(db)
    return [row["text_id"] for row in held]


def _erase(db: Database, ids: Sequence[int]) -> Erased:
    listed = [as_list(ids)]
    kept = db.value(f"SELECT count(text) FROM messages WHERE id {IN_LIST}", listed)
    held = _blank(db, ids)
    text_ids = as_list(held)
    db.write(f"UPDATE messages SET text_id = NULL, user = NULL WHERE id {IN_LIST}", listed)
    # A text that somebody else also sent is theirs too, and stays.
    keys = db.column(
        f"""SELECT key FROM texts
        WHERE id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM messages WHERE text_id = texts.id)""",
        [text_ids],
    )
    approvals = db.rows(
        f"""SELECT * FROM recorded_decisions
        WHERE subject {IN_LIST} AND action = 'approve' AND (NOT undone OR written)""",
        [as_list(keys)],
    )
    outbox.strike_out(db, [row["text"] for row in approvals])
    _drop_texts(db, keys)
    expire_messages(db, db.column(_EXPIRED_ASKERS, [text_ids]))
    return Erased(kept, [load_example(row) for row in approvals], len(held) - len(keys))


# When only expired messages still hold a text, its raw wording has to go as well.
_EXPIRED_ASKERS = f"""SELECT m.id FROM texts t JOIN messages m ON m.text_id = t.id
    WHERE t.id {IN_LIST} AND t.asked = 0"""


def _drop_texts(db: Database, keys: Sequence[str]) -> None:
    if not keys:
        return
    listed = [as_list(keys)]
    db.write(
        f"""INSERT OR REPLACE INTO erased_examples (key)
        SELECT text_key FROM decisions WHERE subject {IN_LIST} AND action = 'approve'""",
        listed,
    )
    db.write(
        f"""INSERT OR IGNORE INTO erased_lines SELECT text_key FROM recorded_decisions
        WHERE subject {IN_LIST} AND action = 'approve' AND (written OR proposed)""",
        listed,
    )
    db.write(f"DELETE FROM decisions WHERE kind = 'query' AND subject {IN_LIST}", listed)
    db.write(f"DELETE FROM texts WHERE key {IN_LIST}", listed)
    drop_copies_of_examples(db)
    _TEXTS_ERASED.put(db, count_of_erasures(db) + 1)


def _erase_replies(db: Database, column: str, value: str) -> int:
    """People's replies to questions, which also go with the question."""
    if erased := db.write(f"DELETE FROM people_replies WHERE {column} = ?", [value]):
        _note_erasure(db)
    return erased


def _count_replies(db: Database, user: str) -> int:
    """Those that are not logged as messages too."""
    sql = """SELECT count(*) FROM people_replies r
        WHERE user = ? AND NOT EXISTS (SELECT 1 FROM messages WHERE origin = r.origin)"""
    return db.value(sql, [user])


def delete_chat_message(db: Database, channel: str, ts: str) -> int:
    """Leaves a row even for one that has yet to arrive. Returns how many were erased."""
    with db.transaction():
        db.write(
            """INSERT OR IGNORE INTO chat (channel, ts, sent_at, logged_at)
            SELECT channel, ?, ?, ? FROM watched WHERE channel = ?""",
            [ts, float(ts), time.time(), channel],
        )
        sql = "SELECT id FROM chat WHERE channel = ? AND ts = ? AND user IS NOT NULL"
        return _erase_chat(db, db.column(sql, [channel, ts]))


def _count_chat(db: Database, user: str) -> int:
    return db.value("SELECT count(*) FROM chat WHERE user = ?", [user])


def _expire_chat(db: Database, logged_before: float, limit: int) -> int:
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
            _note_erasure(db)
        _erase_chat(db, list(set(ids) - set(filed)))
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


def _erase_chat(db: Database, ids: Sequence[int]) -> int:
    if ids:
        _drop_drafts(db, ids, "1")
        db.write(f"UPDATE chat SET text = NULL, user = NULL WHERE id {IN_LIST}", [as_list(ids)])
        _note_erasure(db)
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


def drop_copies_of_examples(db: Database) -> None:
    """Of erased approvals that no training file holds, or holds any longer."""
    with db.transaction():
        # The blank row tells the next retraining that the model learnt from something now gone.
        dropped = db.write(
            f"UPDATE model_examples SET key = '', text = '', entities = '[]' WHERE key IN {_GONE}"
        )
        dropped += db.write(f"DELETE FROM decisions WHERE kind = 'example' AND subject IN {_GONE}")
        dropped += db.write(
            f"""DELETE FROM vectors WHERE key IN {_GONE}
            AND NOT EXISTS (SELECT 1 FROM texts WHERE key = vectors.key)"""
        )
        if dropped:
            _note_erasure(db)


def erased_examples(db: Database) -> list[str]:
    return db.column("SELECT key FROM erased_examples")


def has_unswept_examples(db: Database) -> bool:
    return db.row("SELECT 1 FROM erased_examples WHERE NOT reported") is not None


def erased_lines(db: Database) -> set[str]:
    """The keys of the lines that autolf wrote for erased messages, and for no other."""
    sql = """SELECT key FROM erased_lines WHERE NOT EXISTS (SELECT 1 FROM recorded_decisions
        WHERE text_key = key AND action = 'approve' AND NOT undone)"""
    return set(db.column(sql))


def approvals_just_erased(db: Database) -> set[str]:
    """The keys of those that a running job may have read."""
    return set(db.column(f"SELECT key FROM {_GONE}"))


def channels_with_text(db: Database, since: float) -> list[str]:
    return db.column(f"SELECT DISTINCT channel FROM {_FROM_SLACK}", {"since": since})


def texts_in(db: Database, channel: str, since: float) -> list[tuple[str, str | None]]:
    """The timestamp and the thread of each message whose text is stored."""
    sql = f"SELECT ts, thread_ts FROM {_FROM_SLACK} WHERE channel = :channel"
    return [(ts, thread) for ts, thread in db.rows(sql, {"since": since, "channel": channel})]


def settle_erased_examples(db: Database, keys: Sequence[str]) -> list[Example]:
    """For `erased_examples` that no job holds. Returns their lines that remain, once."""
    with db.transaction():
        drop_copies_of_examples(db)
        listed = [as_list(keys)]
        new = db.column(
            f"SELECT key FROM erased_examples WHERE key {IN_LIST} AND NOT reported", listed
        )
        db.write(f"UPDATE erased_examples SET reported = 1 WHERE key {IN_LIST}", listed)
        db.write(
            f"""DELETE FROM erased_examples
            WHERE key {IN_LIST} AND key NOT IN (SELECT key FROM examples)""",
            listed,
        )
        return lines_in_files(db, new)


def lines_in_files(db: Database, keys: Sequence[str]) -> list[Example]:
    sql = f"SELECT *, 1 AS read FROM examples WHERE key {IN_LIST} ORDER BY rowid"
    return [load_example(row) for row in db.rows(sql, [as_list(keys)])]


def _note_erasure(db: Database) -> None:
    _ROWS_ERASED.put(db, _ROWS_ERASED.get(db) + 1)


def wipe(db: Database, *, at_any_cost: bool = False) -> None:
    """Clear the write-ahead log, and now and then write the file anew.

    SQLite zeroes a deleted row, but not the copies that moving rows between pages left earlier.
    """
    started, erased = time.time(), _ROWS_ERASED.get(db)
    erased_before, rest_until = _COMPACTED.get(db)
    if at_any_cost or (erased > erased_before and started >= rest_until):
        search_index.rebuild_words(db)
        db.rows("VACUUM")
        rest = (time.time() - started) * _REST_PER_SECOND_OF_WORK
        _COMPACTED.put(db, (erased, started + rest))
    elif erased > erased_before:
        search_index.merge_away_erased_words(db)
    is_busy = db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_busy:
        raise InputError(
            f"{db.path}: another program is reading it, so erased text is still in its "
            "write-ahead log; close that program and try again"
        )


def count_of_erased_rows(db: Database) -> int:
    return _ROWS_ERASED.get(db)
