"""How each model did on each intent's held-out examples."""

from collections.abc import Mapping
from dataclasses import dataclass

from storage.db import Database


@dataclass(frozen=True, slots=True)
class Score:
    intent: str
    correct: int
    held_out: int


def keep(db: Database, model: str, scores: Mapping[str, tuple[int, int]]) -> None:
    """`scores` gives (correct, held out) by intent."""
    db.write_many(
        "INSERT OR REPLACE INTO intent_scores VALUES (?, ?, ?, ?)",
        ((model, intent, *score) for intent, score in scores.items()),
    )


def weakest(db: Database, limit: int) -> list[Score]:
    """Of the serving model. The smoothing ranks 2 of 20 as weaker than 0 of 1."""
    rows = db.rows(
        """SELECT intent, correct, held_out FROM intent_scores
        WHERE model = (SELECT id FROM models WHERE state = 'serving') AND correct < held_out
        ORDER BY (correct + 1.0) / (held_out + 2), intent LIMIT ?""",
        [limit],
    )
    return [Score(*row) for row in rows]
