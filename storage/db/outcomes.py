"""What became of members' questions, and what they said of the answers."""

import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass

from storage.db import Database, answers, decisions
from storage.db.values import as_list

# One or two complaints may be about the question's intent, and not about its answer.
_FAILURES_WORTH_A_LOOK = 3
_FAILING_SHARE = 1 / 3


@dataclass(frozen=True, slots=True)
class Shown:
    """The bot's reply to one question."""

    asker: str
    given: str | None
    """The intent whose answer it shows."""
    helped: bool | None


@dataclass(frozen=True, slots=True)
class DueAnswer:
    intent: str
    helped: int
    failed: int
    """People who said so since it was last looked at."""
    looked_at: float

    @property
    def is_failing(self) -> bool:
        enough = max(_FAILURES_WORTH_A_LOOK, _FAILING_SHARE * (self.helped + self.failed))
        return self.failed >= enough


def note(db: Database, message_id: int, outcome: str | None, given: str | None) -> None:
    sql = "UPDATE replies SET outcome = coalesce(outcome, ?), given = ? WHERE message_id = ?"
    db.write(sql, [outcome, given, message_id])


def shown(db: Database, message_id: int) -> Shown | None:
    row = db.row(
        """SELECT user, given, helped FROM replies JOIN messages ON id = message_id
        WHERE message_id = ?""",
        [message_id],
    )
    if row is None:
        return None
    asker, given, helped = row
    return Shown(asker, given, None if helped is None else bool(helped))


def judge(db: Database, message_id: int, helped: bool) -> None:
    """Either way it is the asker's vote. What did not help also waits for review."""
    with db.transaction():
        db.write(
            """UPDATE replies SET helped = :helped, chosen = CASE WHEN :helped THEN given END
            WHERE message_id = :message""",
            {"helped": helped, "message": message_id},
        )
        if not helped:
            sql = "SELECT key FROM replies JOIN texts ON id = text_id WHERE message_id = ?"
            decisions.set_waiting(db, db.column(sql, [message_id]), True)


def did_not_help(db: Database, user: str, intent: str, since: float) -> bool:
    """Whether that is this person's last word on the intent's answer, as it is written now."""
    helped = db.value(
        """WITH names AS (SELECT :intent
            UNION SELECT old FROM renamed_intents WHERE new = :intent AND NOT is_merged)
        SELECT helped FROM replies INDEXED BY replies_judged CROSS JOIN messages ON id = message_id
        WHERE helped IS NOT NULL AND given IN names AND user = :user
            AND sent_at > max(:since, (SELECT max(at) FROM answers WHERE intent IN names))
        ORDER BY message_id DESC LIMIT 1""",
        {"user": user, "intent": intent, "since": since},
    )
    return helped == 0


def due_for_rewriting(db: Database, stale_days: float) -> list[DueAnswer]:
    """Those that often fail, the worst first, and then those that nobody has looked at for long."""
    looked_at = answers.looked_at(db)
    voters: dict[tuple[str, int], set[str]] = {}
    for intent, helped, user, sent_at in db.rows(
        """SELECT coalesce(r.new, given), helped, user, sent_at
        FROM replies INDEXED BY replies_judged CROSS JOIN messages m ON m.id = message_id
        LEFT JOIN renamed_intents r ON r.old = given WHERE helped IS NOT NULL"""
    ):
        if sent_at > looked_at.get(intent, 0):
            voters.setdefault((intent, helped), set()).add(user)
    found = [
        DueAnswer(name, len(voters.get((name, 1), ())), len(voters.get((name, 0), ())), at)
        for name, at in looked_at.items()
    ]
    stale_before = time.time() - stale_days * 86_400
    due = [answer for answer in found if answer.is_failing or answer.looked_at < stale_before]
    return sorted(due, key=lambda answer: (-answer.failed * answer.is_failing, answer.looked_at))


def asked_since(
    db: Database, since: float, channels: Sequence[str], team: Sequence[str]
) -> list[sqlite3.Row]:
    """The questions that the bot replied to, and those that it let pass in these channels."""
    return db.rows(
        """SELECT m.text, t.key, outcome, given, helped, h.id IS NOT NULL AS is_handed_over,
            f.at - coalesce(min(h.at, f.at), m.sent_at) AS waited,
            coalesce((SELECT -1 - topic_id FROM topic_texts WHERE text_id = t.id), t.id) AS topic
        FROM messages m INDEXED BY messages_from_members CROSS JOIN texts t ON t.id = m.text_id
        LEFT JOIN replies r ON r.message_id = m.id
        LEFT JOIN handovers h ON h.message_id = m.id
        LEFT JOIN first_replies f ON f.message_id = m.id
        WHERE m.text IS NOT NULL AND kind IN ('dm', 'mention', 'channel')
        AND m.sent_at >= :since AND (
            outcome IS NOT NULL
            OR r.message_id IS NULL AND kind = 'channel' AND coalesce(m.thread_ts, ts) = ts
                AND m.channel IN (SELECT value FROM json_each(:channels))
                AND user NOT IN (SELECT value FROM json_each(:team))
                AND (f.at IS NOT NULL OR instr(m.text, '?')))""",
        {"since": since, "channels": as_list(channels), "team": as_list(team)},
    )
