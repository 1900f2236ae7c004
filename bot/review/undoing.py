"""Taking decisions back, with those that stand on them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from bot.review.saving import request_refit
from storage.db import Database, decisions, history


@dataclass(frozen=True)
class Reach:
    """All that one press would take back."""

    chosen: list[int]
    unread: list[int]
    """Further approvals, which nobody read and which rest on a sample among the chosen."""

    @property
    def total(self) -> int:
        return len(self.chosen) + len(self.unread)

    @property
    def seal(self) -> str:
        """A button carries it, so that it takes back just what its label counted."""
        ids = sorted([*self.chosen, *self.unread])
        return hashlib.blake2b(repr(ids).encode(), digest_size=8).hexdigest()


def reach_of(db: Database, standing: Sequence[int]) -> Reach:
    return Reach(list(standing), list(set(history.unread_standing_on(db, standing)) - {*standing}))


def take_back(db: Database, reach: Reach, maintainer: str) -> None:
    ids = [*reach.chosen, *reach.unread]
    with db.transaction():
        # A move or removal left standing would overrule the next approval of that text.
        undone = decisions.undo(db, [*ids, *history.corrections_of(db, ids)], maintainer)
        history.drop_unused_new_intents(db, list({v.intent for v in undone if v.intent}))
        request_refit(db, at_once=True)
