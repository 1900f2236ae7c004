"""Taking decisions back, with those that stand on them, and putting them back."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from bot.review.saving import request_refit
from storage.db import Database, decisions, history, intent_changes, restoring
from storage.db.history import Scope


@dataclass(frozen=True)
class Affected:
    """All the decisions that one press would take back."""

    chosen: list[int]
    unread: list[int]
    """Further approvals, which nobody read and which rest on a sample among the chosen."""

    @property
    def total(self) -> int:
        return len(self.chosen) + len(self.unread)

    @property
    def fingerprint(self) -> str:
        """A button carries it, so that it takes back just what its label counted."""
        ids = sorted([*self.chosen, *self.unread])
        return hashlib.blake2b(repr(ids).encode(), digest_size=8).hexdigest()


def affected_by(db: Database, standing: Sequence[int]) -> Affected:
    return Affected(
        list(standing), list(set(history.unread_standing_on(db, standing)) - {*standing})
    )


def take_back(db: Database, affected: Affected, maintainer: str) -> int:
    """What the decisions had superseded stands again. Returns the batch, for `put_back`."""
    ids = [*affected.chosen, *affected.unread]
    with db.transaction():
        intent_changes.check_undoing(db, set(ids))
        batch = decisions.last_id(db) + 1
        # A move or removal left standing would overrule the next approval of that text.
        undone = decisions.undo(db, [*ids, *history.corrections_of(db, ids)], maintainer, batch)
        subjects = {(decision.batch, decision.subject) for decision in undone}
        for press in {decision.batch for decision in undone}:
            for superseded in restoring.taken_back_in(db, press):
                if (press, superseded.subject) in subjects:
                    restoring.restore(db, superseded, by_batch=batch)
        history.drop_unused_new_intents(db, list({v.intent for v in undone if v.intent}))
        request_refit(db, at_once=True)
    return batch


def take_back_press(db: Database, batch: int, maintainer: str) -> int:
    """Returns how many decisions that took back."""
    with db.transaction():
        affected = affected_by(db, history.standing(db, Scope(batch)))
        if affected.total:
            take_back(db, affected, maintainer)
    return affected.total


def put_back(db: Database, batch: int, maintainer: str) -> tuple[int, int]:
    """Undo a take-back. Returns how many decisions stand again, and how many were made anew."""
    with db.transaction():
        taken_back = restoring.taken_back_in(db, batch)
        restored = 0
        for decision in taken_back:
            superseded = restoring.restored_by(db, batch, decision.subject)
            decisions.undo(db, superseded, maintainer, decision.batch)
            restored += restoring.restore(db, decision)
        if restored:
            request_refit(db, at_once=True)
    return restored, len(taken_back) - restored
