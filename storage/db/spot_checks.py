"""Spot checks: messages drawn at random, their answers, and which models those may grade."""

import time
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from datetime import date
from random import Random
from typing import NamedTuple

from labeling.examples import Example
from storage.db import Database, intent_changes, models, traffic
from storage.db.decisions import Decision
from storage.db.predictions import LoggedText
from storage.db.values import IN_LIST, as_list, key_of, monday_of, present_name

CHECK = "check"
"""The kind and the action of an answer about a text that is labelled already. It trains nothing."""
LEAST_TRAFFIC = 30
"""Messages are drawn from the latest week of traffic, or from this many if that had fewer."""

_WEEK = 7 * 24 * 3600
_DRAWS_AT_ONCE = 40
_ENOUGH_TO_TAKE_OVER = 10
_KEPT_OUT_SECONDS = 6 * 24 * 3600

_TRAFFIC = "messages INDEXED BY messages_to_draw WHERE text IS NOT NULL AND model IS NOT NULL"
_ANSWERS = """spot_answers a CROSS JOIN recorded_decisions v
    ON v.id = a.decision_id AND NOT v.undone"""
_ANSWERED_TEXTS = f"(SELECT a.text_id FROM {_ANSWERS})"
_COUNTS = f"text_id IN {_ANSWERED_TEXTS} AND asked_text_id IN {_ANSWERED_TEXTS}"


class Answered(NamedTuple):
    text: str
    intent: str | None
    """None if it fits no intent."""


@dataclass(frozen=True, slots=True)
class Drawn(LoggedText):
    key: str
    is_open: bool


@dataclass(frozen=True, slots=True)
class Check(LoggedText):
    """One drawn message with its answer. Intents have the names that they have now."""

    intent: str | None
    monday: date
    handled_by: str
    guess: str | None
    confidence: float
    """That and the guess are of the model that handled it."""
    grades: bool
    """It is a fair test of the model that was asked about."""
    is_parsed: bool
    that_models_guess: str | None
    is_released: bool


def draw(db: Database, wanted: int, random: Random, left_out: Container[str] = ()) -> None:
    """Draw messages until that many new texts are to be asked."""
    with db.transaction():
        known = set(db.column(f"SELECT text_id FROM {_ANSWERED_TEXTS}"))
        waiting = {drawn.text_id for drawn in unanswered(db)}
        met: list[tuple[int, int]] = []
        for message_id, text_id, text in _random_messages(db, random) if wanted > 0 else []:
            if text in left_out:
                continue
            met.append((message_id, text_id))
            if text_id not in known:
                db.write_many(
                    "INSERT INTO spot_draws (message_id, text_id, asked_text_id) VALUES (?, ?, ?)",
                    ((*pair, text_id) for pair in met),
                )
                met, wanted = [], wanted - (text_id not in waiting)
                waiting.add(text_id)
            if not wanted:
                break


def _random_messages(db: Database, random: Random) -> list[tuple[int, int, str]]:
    """By their place in time, which unlike their ids does not depend on the order of delivery."""
    latest = db.column(
        f"SELECT sent_at FROM {_TRAFFIC} ORDER BY sent_at DESC LIMIT {LEAST_TRAFFIC}"
    )
    if len(latest) < LEAST_TRAFFIC:
        return []
    since = min(min(latest[0], time.time()) - _WEEK, latest[-1])
    total = db.value(f"SELECT count(*) FROM {_TRAFFIC} AND sent_at >= ?", [since])
    places = random.choices(range(total), k=_DRAWS_AT_ONCE)
    found, last, passed = {}, (since, 0), 0
    # One walk along the index finds them all. A backlog's messages share their time, and SQLite
    # would pass over all of those again at each step if asked for (sent_at, id) > (?, ?).
    for place in sorted(set(places)):
        sent_at, message_id = db.rows(
            f"""SELECT sent_at, id FROM {_TRAFFIC} AND sent_at = :at AND id > :id
            UNION ALL SELECT sent_at, id FROM {_TRAFFIC} AND sent_at > :at
            LIMIT 1 OFFSET :skipped""",
            {"at": last[0], "id": last[1], "skipped": place - passed},
        )[0]
        text_id, text = db.rows("SELECT text_id, text FROM messages WHERE id = ?", [message_id])[0]
        found[place], last, passed = (message_id, text_id, text), (sent_at, message_id), place + 1
    return [found[place] for place in places]


def unanswered(db: Database) -> list[Drawn]:
    """The texts that wait to be asked, in the order in which they were drawn."""
    rows = db.rows(
        f"""SELECT t.id, t.text, t.key, EXISTS (SELECT 1 FROM open_texts WHERE id = t.id)
        FROM spot_draws d CROSS JOIN texts t ON t.id = d.text_id
        WHERE d.text_id NOT IN {_ANSWERED_TEXTS} GROUP BY t.id ORDER BY min(d.id)"""
    )
    return [Drawn(text_id, text, key, bool(is_open)) for text_id, text, key, is_open in rows]


def contexts(db: Database, text_ids: Sequence[int]) -> dict[int, str]:
    """What the assistant had just asked, where it had."""
    rows = db.rows(
        f"""SELECT d.text_id, context FROM spot_draws d CROSS JOIN messages m ON m.id = message_id
        WHERE d.text_id {IN_LIST} AND context IS NOT NULL""",
        [as_list(text_ids)],
    )
    return {row["text_id"]: row["context"] for row in rows}


def about_labelled_text(key: str, text: str, intent: str | None) -> Decision:
    """Its subject is not the key, so that it neither closes the text nor overrules a decision."""
    return Decision(CHECK, f"{CHECK}:{key}", CHECK, text, intent)


def note_answer(db: Database, text_id: int, decision_id: int) -> None:
    db.insert("spot_answers", decision_id=decision_id, text_id=text_id)


def answering_decisions(db: Database) -> set[int]:
    return set(db.column("SELECT decision_id FROM spot_answers"))


def pass_over(db: Database, text_id: int) -> None:
    """A check that was left unanswered is no evidence, and is not asked again."""
    db.write("DELETE FROM spot_draws WHERE ? IN (text_id, asked_text_id)", [text_id])


def checks(db: Database, model: str | None) -> list[Check]:
    """Every drawn message that has an answer, oldest first, and how it stands to this model.

    A check grades the model that handled it. It grades another unless that was trained after its
    release, or on an approval that the message can have led to. An example that is older than the
    message does not count against it: the bot's traffic does repeat what it knows.
    """
    rows = db.rows(
        f"""SELECT t.id, t.text,
            coalesce((SELECT intent FROM recorded_decisions WHERE subject = v.text_key
                AND action = 'move' AND id > v.id AND NOT undone ORDER BY id DESC), v.intent),
            {monday_of("m.sent_at")}, m.model, {present_name("p.intent")}, p.confidence,
            m.model IS :model OR (
                coalesce(d.released_at > (SELECT trained_at FROM models WHERE id = :model), 1)
                AND NOT EXISTS (
                    SELECT 1 FROM decisions a
                    CROSS JOIN model_examples e INDEXED BY model_examples_by_key
                        ON e.key = a.text_key AND e.model = :model
                    WHERE a.subject = t.key AND a.action = 'approve' AND a.at >= m.logged_at)),
            q.id IS NOT NULL, {present_name("q.intent")}, d.released_at IS NOT NULL
        FROM {_ANSWERS} CROSS JOIN spot_draws d ON d.text_id = a.text_id
        CROSS JOIN texts t ON t.id = d.text_id CROSS JOIN messages m ON m.id = d.message_id
        CROSS JOIN predictions p ON p.text_id = t.id AND p.model = m.model
        LEFT JOIN predictions q ON q.text_id = t.id AND q.model = :model
        WHERE +d.asked_text_id IN {_ANSWERED_TEXTS} GROUP BY d.id ORDER BY d.id""",
        {"model": model},
    )
    gone = intent_changes.deleted(db)  # their messages now fit no intent
    return [
        Check(text_id, text, None if intent in gone else intent, date.fromisoformat(monday), *rest)
        for text_id, text, intent, monday, *rest in rows
    ]


def answered(db: Database) -> list[Answered]:
    """The checks that grade the serving model and a candidate alike: one for each draw."""
    serving = models.latest(db, "serving")
    return [
        Answered(check.text, check.intent)
        for check in checks(db, serving.id if serving else None)
        if check.grades and not check.is_released
    ]


def unparsed(db: Database) -> list[Check]:
    """Those that would grade the model that answers now, had it parsed them."""
    found = checks(db, traffic.answering_model(db))
    return list({c.text_id: c for c in found if c.grades and not c.is_parsed}.values())


def count_new_with_intent(db: Database) -> int:
    """The texts that were drawn and given an intent since the last retraining."""
    return db.value(
        f"""SELECT count(DISTINCT a.text_id) FROM {_ANSWERS} WHERE v.intent IS NOT NULL
        AND a.text_id IN (SELECT text_id FROM spot_draws WHERE kept_out_at IS NULL)"""
    )


def begin_retraining(db: Database) -> None:
    """Mark the new checks as kept out of this retraining, and release those of an earlier one.

    A retraining that follows at once releases none, or its model would have nothing to grade it.
    """
    now = time.time()
    with db.transaction():
        new = db.value(f"SELECT count(*) FROM spot_draws WHERE kept_out_at IS NULL AND {_COUNTS}")
        db.write(
            "UPDATE spot_draws SET released_at = ? WHERE released_at IS NULL AND kept_out_at < ?",
            [now, now if new >= _ENOUGH_TO_TAKE_OVER else now - _KEPT_OUT_SECONDS],
        )
        db.write(
            f"UPDATE spot_draws SET kept_out_at = ? WHERE kept_out_at IS NULL AND {_COUNTS}", [now]
        )


def kept_out(db: Database) -> set[str]:
    """The keys of the texts that a candidate must not see: as asked, and as approved.

    What the training files or the serving model have already is not among them.
    """
    return set(
        db.column(
            f"""WITH checked AS (
                SELECT key FROM texts WHERE id IN (SELECT text_id FROM spot_draws WHERE {_COUNTS})
                AND id NOT IN (SELECT text_id FROM spot_draws WHERE released_at IS NOT NULL)
            )
            SELECT key FROM checked
            UNION SELECT text_key FROM decisions WHERE subject IN checked AND text_key IS NOT NULL
            EXCEPT SELECT key FROM examples
            EXCEPT SELECT key FROM model_examples
                WHERE model IN (SELECT id FROM models WHERE state = 'serving')"""
        )
    )


def without(keys: Collection[str], examples: Sequence[Example]) -> list[Example]:
    """Leave out the examples that are `kept_out`, unless their intent would have none."""
    rest = {example.intent for example in examples if key_of(example.text) not in keys}
    return [e for e in examples if key_of(e.text) not in keys or e.intent not in rest]
