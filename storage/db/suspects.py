"""What the audit found: examples that may have the wrong intent, and intents that overlap."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from storage.db import Database

# Still an example of that intent, which no maintainer has confirmed or changed since.
_OPEN = """suspects s WHERE (
        EXISTS (SELECT 1 FROM examples INDEXED BY examples_by_key
            WHERE key = s.key AND intent = s.intent)
        OR EXISTS (SELECT 1 FROM recorded_decisions WHERE text_key = s.key AND intent = s.intent
            AND action = 'approve' AND NOT undone)
    ) AND NOT EXISTS (
        SELECT 1 FROM recorded_decisions WHERE subject = s.key AND kind = 'example' AND NOT undone
            AND (id > s.found_after OR intent = s.intent))"""


@dataclass(frozen=True, slots=True)
class Suspect:
    key: str
    intent: str
    suggested: str
    score: float


@dataclass(frozen=True, slots=True)
class Overlap:
    one: str
    other: str
    share: float
    one_key: str
    other_key: str

    @property
    def sides(self) -> tuple[Suspect, Suspect]:
        """The example of each that is most like the other intent."""
        return (
            Suspect(self.one_key, self.one, self.other, self.share),
            Suspect(self.other_key, self.other, self.one, self.share),
        )


def replace(
    db: Database, suspects: Iterable[Suspect], overlaps: Iterable[Overlap], found_after: int
) -> None:
    with db.transaction():
        db.write("DELETE FROM suspects WHERE NOT held_back")
        db.write("DELETE FROM overlaps")
        held = held_back(db)
        rows = ((*astuple(each), found_after) for each in suspects if each.key not in held)
        db.write_many("INSERT INTO suspects VALUES (?, ?, ?, ?, ?, 0)", rows)
        db.write_many("INSERT INTO overlaps VALUES (?, ?, ?, ?, ?)", map(astuple, overlaps))


def hold_back(db: Database, suspects: Iterable[Suspect], found_after: int) -> int:
    """These approvals stay out of training until they are decided on. Returns how many are new."""
    with db.transaction():
        held = held_back(db)
        new = [suspect for suspect in suspects if suspect.key not in held]
        db.write_many("DELETE FROM suspects WHERE key = ?", ([suspect.key] for suspect in new))
        rows = ((*astuple(suspect), found_after) for suspect in new)
        db.write_many("INSERT INTO suspects VALUES (?, ?, ?, ?, ?, 1)", rows)
        return len(new)


def held_back(db: Database) -> set[str]:
    """Their keys."""
    return set(db.column(f"SELECT key FROM {_OPEN} AND held_back"))


def is_held_back(db: Database, key: str) -> bool:
    return db.row(f"SELECT 1 FROM {_OPEN} AND held_back AND key = ?", [key]) is not None


def held_among_latest(db: Database, approvals: int) -> int:
    """How many are held back, of this many latest approvals that somebody read."""
    sql = """SELECT text_key FROM recorded_decisions
        WHERE action = 'approve' AND read AND NOT undone ORDER BY id DESC LIMIT ?"""
    held = held_back(db)
    return len(held.intersection(db.column(sql, [approvals]))) if held else 0


def still_open(db: Database) -> list[Suspect]:
    """Those held back, then the others, the worst first."""
    columns = "key, intent, suggested, score"
    rows = db.rows(f"SELECT {columns} FROM {_OPEN} ORDER BY held_back DESC, rowid")
    return [Suspect(*row) for row in rows]


def overlaps(db: Database) -> list[Overlap]:
    """The worst first."""
    return [Overlap(*row) for row in db.rows("SELECT * FROM overlaps ORDER BY rowid")]


def is_confirmed(db: Database, key: str, intent: str) -> bool:
    """Whether a maintainer kept the example under this intent, or moved it there."""
    sql = """SELECT 1 FROM recorded_decisions
        WHERE subject = ? AND kind = 'example' AND intent = ? AND NOT undone"""
    return db.row(sql, [key, intent]) is not None
