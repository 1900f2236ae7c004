"""Open review batches. A text in one is claimed, so two maintainers never get the same."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from labeling.examples import Entity
from storage.db import Database
from storage.db.values import IN_LIST, as_list

SKIP = "skip"
"""An item's action that decides nothing."""

_CLAIM_SECONDS = 30 * 60


@dataclass(frozen=True, slots=True)
class Wording:
    """An item's text before masking, and what masking does with it."""

    text: str = ""
    entities: tuple[Entity, ...] = ()
    """Those that a maintainer typed."""
    replaced: list[list[str]] = field(default_factory=list)
    """Each private value, its kind and its stand-in."""
    kept: list[str] = field(default_factory=list)
    """The values that the maintainer put back."""
    hidden: list[str] = field(default_factory=list)
    """The words that the maintainer masked."""


@dataclass(frozen=True, slots=True)
class Item:
    """A message as it is shown, and what saving the batch would do with it."""

    text_id: int
    key: str
    text: str
    """Exactly as it would enter the training data."""
    masked: list[str]
    """The stand-ins in it."""
    suggested: str | None
    confidence: float
    alternatives: list[str]
    is_hard: bool
    action: str
    intent: str | None
    entities: tuple[Entity, ...] = ()
    unannotated: list[str] = field(default_factory=list)
    """Entity types that most of the intent's examples have, and this text does not."""
    is_checked: bool = False
    """The maintainer has pressed something on it."""
    is_pointed_out: bool = False
    """It is a hard case, and the maintainer was asked to look again."""
    is_edited: bool = False
    is_new_intent: bool = False
    """The intent was named in this batch, and does not exist yet."""
    is_spot_check: bool = False
    """It was drawn at random, and carries no guess."""
    is_labelled: bool = False
    """A spot check whose text was decided on before, or is an example."""
    wording: Wording = field(default_factory=Wording)

    @property
    def is_answered(self) -> bool:
        """The guess on a hard case is often wrong, so it counts only once it is pressed."""
        return self.action != SKIP and (self.is_checked or not self.is_hard)


@dataclass(frozen=True)
class ReviewBatch:
    """The texts that one maintainer is shown together, and saves with one press."""

    id: int
    only_intent: str | None
    remaining: int
    group_id: int | None
    items: list[Item]
    of_skipped: bool = False


def release(db: Database, maintainer: str) -> None:
    """Close this maintainer's batch, and any that was left open for long."""
    db.write(
        "DELETE FROM review_batches WHERE maintainer = ? OR touched_at < ?",
        [maintainer, time.time() - _CLAIM_SECONDS],
    )


def close(db: Database, review_batch_id: int, maintainer: str) -> None:
    db.write(
        "DELETE FROM review_batches WHERE id = ? AND maintainer = ?", [review_batch_id, maintainer]
    )


def create(
    db: Database,
    maintainer: str,
    items: Sequence[Item],
    *,
    only_intent: str | None,
    remaining: int,
    group_id: int | None,
    of_skipped: bool = False,
) -> ReviewBatch:
    with db.transaction():
        review_batch_id = db.insert(
            "review_batches",
            maintainer=maintainer,
            touched_at=time.time(),
            only_intent=only_intent,
            remaining=remaining,
            group_id=group_id,
            of_skipped=of_skipped,
        )
        db.write_many(
            "INSERT INTO review_items VALUES (?, ?, ?)",
            ((review_batch_id, item.text_id, json.dumps(asdict(item))) for item in items),
        )
    return ReviewBatch(review_batch_id, only_intent, remaining, group_id, list(items), of_skipped)


def find(db: Database, review_batch_id: int, maintainer: str) -> ReviewBatch | None:
    row = db.row(
        "SELECT * FROM review_batches WHERE id = ? AND maintainer = ?",
        [review_batch_id, maintainer],
    )
    if row is None:
        return None
    stored = db.column(
        "SELECT item FROM review_items WHERE review_batch_id = ? ORDER BY rowid", [review_batch_id]
    )
    items = [_load_item(item) for item in stored]
    return ReviewBatch(
        review_batch_id,
        row["only_intent"],
        row["remaining"],
        row["group_id"],
        items,
        bool(row["of_skipped"]),
    )


def update(db: Database, review_batch_id: int, item: Item) -> None:
    with db.transaction():
        db.write(
            "UPDATE review_batches SET touched_at = ? WHERE id = ?", [time.time(), review_batch_id]
        )
        db.write(
            "UPDATE review_items SET item = ? WHERE review_batch_id = ? AND text_id = ?",
            [json.dumps(asdict(item)), review_batch_id, item.text_id],
        )


def choose(db: Database, review_batch_id: int, maintainer: str, item: Item) -> None:
    """Update the batch, and keep the choice beyond it, all but a new intent's name."""
    kept = replace(item, intent=None, is_new_intent=False) if item.is_new_intent else item
    with db.transaction():
        update(db, review_batch_id, item)
        forget_choices(db, maintainer, [item.text_id])
        if item.is_edited or not item.is_new_intent:
            keep_choices(db, maintainer, [kept])


def keep_choices(
    db: Database, maintainer: str, items: Sequence[Item], saved_on: int | None = None
) -> None:
    """Those that a batch saved are kept for its Undo alone."""
    db.write_many(
        """INSERT OR REPLACE INTO unsaved_choices
        SELECT id, ?, ?, ? FROM texts WHERE id = ? AND asked > 0""",
        ((maintainer, json.dumps(asdict(item)), saved_on, item.text_id) for item in items),
    )


def unsave_choices(db: Database, review_batch_id: int | None) -> None:
    db.write("UPDATE unsaved_choices SET saved_on = NULL WHERE saved_on = ?", [review_batch_id])


def unsaved_choices(db: Database, maintainer: str) -> dict[int, Item]:
    sql = "SELECT item FROM unsaved_choices WHERE maintainer = ? AND saved_on IS NULL"
    return {item.text_id: item for item in map(_load_item, db.column(sql, [maintainer]))}


def forget_choices(db: Database, maintainer: str, text_ids: Sequence[int]) -> None:
    db.write(
        f"DELETE FROM unsaved_choices WHERE maintainer = ? AND text_id {IN_LIST}",
        [maintainer, as_list(text_ids)],
    )


def _load_item(stored: str) -> Item:
    fields = json.loads(stored)
    fields["wording"] = Wording(**_with_entities(fields.get("wording", {})))
    return Item(**_with_entities(fields))


def _with_entities(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"entities": tuple(Entity(**e) for e in fields.get("entities", ()))}
