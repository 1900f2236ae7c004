"""What the bot says to each intent, and the title under which members see it."""

import re
import time
from collections.abc import Collection

from labeling.examples import TrainingData
from storage.db import Database, examples
from storage.db.facts import Fact
from storage.db.values import IN_LIST, as_list

# An intent that was merged with others passes no answer on: it would not fit their questions.
_CURRENT_NAME = """coalesce(
    (SELECT new FROM renamed_intents WHERE old = intent AND NOT is_merged), intent)"""

_IN_FILES = Fact[list[dict[str, str]]]("answers_in_files", [{}, {}])
"""The training file's answers and titles, as last read."""


def by_intent(db: Database) -> dict[str, str]:
    """An answer whose intent is gone is left out, and comes back with the intent."""
    rows = db.rows(f"SELECT {_CURRENT_NAME}, text FROM answers ORDER BY at")
    return {intent: text for intent, text in rows if examples.has_intent(db, intent)}


def put(db: Database, intent: str, text: str, maintainer: str) -> None:
    with db.transaction():
        remove(db, intent)
        db.insert("answers", intent=intent, text=text, maintainer=maintainer, at=time.time())


def remove(db: Database, intent: str) -> None:
    db.write(f"DELETE FROM answers WHERE {_CURRENT_NAME} = ?", [intent])


def looked_at(db: Database) -> dict[str, float]:
    """When each answer was last written, or said to be still right."""
    rows = db.rows(f"SELECT {_CURRENT_NAME}, max(at, checked_at) FROM answers ORDER BY at")
    return {intent: at for intent, at in rows if examples.has_intent(db, intent)}


def mark_checked(db: Database, intent: str) -> None:
    db.write(f"UPDATE answers SET checked_at = ? WHERE {_CURRENT_NAME} = ?", [time.time(), intent])


def titles(db: Database) -> dict[str, str]:
    """Every intent's title for people."""
    given = given_titles(db)
    return {name: given.get(name) or title_from(name) for name in examples.intents(db)}


def intent_called(db: Database, typed: str) -> str | None:
    """By its name or its title, in any letter case."""
    known = titles(db)
    by_spelling = {title.casefold(): name for name, title in known.items()}
    by_spelling |= {name.casefold(): name for name in known}
    return typed if typed in known else by_spelling.get(typed.casefold())


def given_titles(db: Database) -> dict[str, str]:
    rows = db.rows(f"SELECT {_CURRENT_NAME}, title FROM intent_titles ORDER BY rowid")
    return {row[0]: row["title"] for row in rows}


def title_from(intent: str) -> str:
    """`reset_password`, `RESET_PASSWORD`, `reset-password` and `resetPassword` read alike."""
    if re.fullmatch(r"[a-z]{2,}(?:[A-Z][a-z]+)+", intent):
        intent = re.sub(r"(?=[A-Z])", "_", intent).lower()
    gaps = r"[_\s]+" if re.search(r"[_\s]", intent) else r"(?<=\w\w\w)[-.](?=\w)"
    spaced = re.sub(gaps, " ", intent).strip() or intent
    spaced = spaced if " " in intent else spaced.replace("/", ": ")
    return spaced.capitalize() if spaced.isupper() else spaced[:1].upper() + spaced[1:]


def set_title(db: Database, intent: str, title: str) -> None:
    """Without one, the title is made from the intent's name."""
    with db.transaction():
        db.write(f"DELETE FROM intent_titles WHERE {_CURRENT_NAME} = ?", [intent])
        if title:
            db.insert("intent_titles", intent=intent, title=title)


def follow_files(db: Database, files: TrainingData, author: str) -> None:
    """Take over what changed in the training file, so that an edit in Slack stands until then."""
    now = [dict(files.answers), dict(files.titles)]
    if (last := _IN_FILES.get(db)) == now:
        return
    with db.transaction():
        renamed = dict(
            map(tuple, db.rows("SELECT old, new FROM renamed_intents WHERE NOT is_merged"))
        )
        old_answers, old_titles, new_answers, new_titles = (
            {renamed.get(intent, intent): text for intent, text in each.items()}
            for each in (*last, *now)
        )
        for intent in old_answers.keys() - new_answers.keys():
            sql = f"DELETE FROM answers WHERE {_CURRENT_NAME} = ? AND maintainer = ?"
            db.write(sql, [intent, author])
        for intent, text in new_answers.items() - old_answers.items():
            put(db, intent, text, author)
        for intent, _ in (old_titles.items() - new_titles.items()) & given_titles(db).items():
            set_title(db, intent, "")
        for intent, title in new_titles.items() - old_titles.items():
            set_title(db, intent, title)
        _IN_FILES.put(db, now)


def last_read(db: Database) -> dict[str, str]:
    """The training file's answers, under the names that it gives."""
    return _IN_FILES.get(db)[0]


def in_files(db: Database) -> set[str]:
    """The intents to which the training file gives an answer."""
    names = examples.renamed_intents(db)
    return {names.get(name, name) for name in last_read(db)}


def was_given_to(db: Database, intent: str, keys: Collection[str]) -> bool:
    """Whether the answer stands beside these texts in the training file, or they were decided."""
    sql = f"SELECT 1 FROM recorded_decisions WHERE text_key {IN_LIST} AND NOT undone"
    return intent in in_files(db) or bool(db.value(sql, [as_list(keys)]))


def learnt(db: Database) -> set[str]:
    """The intents that the serving model can tell from others."""
    names = db.column(
        """SELECT DISTINCT intent FROM model_examples
        WHERE model = (SELECT id FROM models WHERE state = 'serving')"""
    )
    renamed = examples.renamed_intents(db)
    return {renamed.get(name, name) for name in names} if len(names) > 1 else set()


def example_of(db: Database, intent: str) -> str | None:
    return db.value(
        """SELECT text FROM examples WHERE intent = :intent
        UNION ALL SELECT text FROM recorded_decisions
        WHERE intent = :intent AND action = 'approve' AND NOT undone LIMIT 1""",
        {"intent": intent},
    )
