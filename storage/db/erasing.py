"""Erasing messages by deletion, purge or age, with every copy of their text.

Channel talk goes by the same calls, through `erasing_talk`.
"""

import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from labeling.examples import Example
from labeling.text.edits import has_any, words_taken_out
from storage.db import Database, erasing_talk, outbox
from storage.db.erased_approvals import drop_copies_of_examples
from storage.db.facts import Fact
from storage.db.sweeping import note_erasure
from storage.db.values import IN_LIST, as_list, load_example

# Rasa's sender ids may add the channel and the thread to a Slack user's id.
_SLACK_SENDER = re.compile(r"([UW][A-Z0-9]{6,})_[CDG][A-Z0-9]{6,}(?:_[\d.]+)?")

_IS_APPROVED = """EXISTS (
    SELECT 1 FROM recorded_decisions v
    WHERE v.subject = texts.key AND v.action = 'approve' AND (NOT v.undone OR v.written)
)"""
# When only expired messages still hold a text, its raw wording has to go as well.
_EXPIRED_ASKERS = f"""SELECT m.id FROM texts t JOIN messages m ON m.text_id = t.id
    WHERE t.id {IN_LIST} AND t.asked = 0"""
# An export may be of another Slack workspace, so its messages are not looked for in this one.
_FROM_SLACK = """(SELECT channel, ts, thread_ts FROM messages
    WHERE text IS NOT NULL AND sent_at > :since AND kind != 'export'
        AND 'slack:' || channel || ':' || ts IN (origin, twin)
    UNION SELECT channel, ts, thread_ts FROM chat WHERE text IS NOT NULL AND sent_at > :since)"""

_TEXTS_ERASED = Fact[int]("erasures", 0)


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
            erased, messages=max(erased.messages, erasing_talk.delete(db, channel, ts))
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
        erased = erase_messages(db, ids)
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
        erased = erase_messages(db, db.column(f"SELECT id FROM messages WHERE {theirs}", given))
        talk = erasing_talk.erase(db, db.column(f"SELECT id FROM chat WHERE {theirs}", given))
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
        erase_messages(db, ids)


class Purges(dict[str | None, float]):
    """When each user was last purged."""

    def cover(self, user: str | None, sent_at: float) -> bool:
        return user in self and sent_at <= self[user]


def is_forgotten(db: Database, user: str, sent_at: float) -> bool:
    return purges_of(db, [user]).cover(user, sent_at)


def purges_of(db: Database, users: Iterable[str | None]) -> Purges:
    people = {user: _person(user) for user in set(users) if user}
    sql = f"SELECT user, at FROM forgotten WHERE user {IN_LIST}"
    times = {row["user"]: row["at"] for row in db.rows(sql, [as_list(people.values())])}
    return Purges({user: times[person] for user, person in people.items() if person in times})


def count_erasable(db: Database, user: str) -> int:
    """How many of this user's messages are kept, as sent or as approved examples."""
    others = erasing_talk.count_of(db, _person(user)) + _count_replies(db, _person(user))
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
        return len(ids) + erasing_talk.expire(db, logged_before, limit)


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
        note_erasure(db)
    return [row["text_id"] for row in held]


def erase_messages(db: Database, ids: Sequence[int]) -> Erased:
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
        note_erasure(db)
    return erased


def _count_replies(db: Database, user: str) -> int:
    """Those that are not logged as messages too."""
    sql = """SELECT count(*) FROM people_replies r
        WHERE user = ? AND NOT EXISTS (SELECT 1 FROM messages WHERE origin = r.origin)"""
    return db.value(sql, [user])


def channels_with_text(db: Database, since: float) -> list[str]:
    return db.column(f"SELECT DISTINCT channel FROM {_FROM_SLACK}", {"since": since})


def texts_in(db: Database, channel: str, since: float) -> list[tuple[str, str | None]]:
    """The timestamp and the thread of each message whose text is stored."""
    sql = f"SELECT ts, thread_ts FROM {_FROM_SLACK} WHERE channel = :channel"
    return [(ts, thread) for ts, thread in db.rows(sql, {"since": since, "channel": channel})]
