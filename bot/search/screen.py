"""A search as one screen shows it, and filling it in: at once, and then by a job.

The screen itself carries all of this, so the database keeps no record of what was searched for.
"""

import logging
import time
from dataclasses import dataclass, field, replace
from itertools import islice

from bot.search import finding
from bot.slack import kit
from bot.workspace import Workspace
from labeling.errors import InputError
from storage.db import Database, examples, search_index
from storage.db.search import Filters

logger = logging.getLogger(__name__)

PAGE_SIZE = 10
MOST_SELECTED = 100
LONGEST_WORDS = 200
CONFIDENCES = {
    "Any confidence": (None, None),
    "Up to 50% sure": (None, 0.5),
    "50% to 90% sure": (0.5, 0.9),
    "90% sure or more": (0.9, None),
}
PERIODS = {
    "Any time": None,
    "Last 24 hours": 1,
    "Last 7 days": 7,
    "Last 30 days": 30,
    "Last 90 days": 90,
}

# What the first screen has time for, with a narrow filter on a common word.
_CHUNKS_AT_ONCE = 8
_EMBEDDED_AT_ONCE = 100


@dataclass(frozen=True)
class Search:
    words: str = ""
    intent: str | None = None
    """Its token."""
    confidence: str = "Any confidence"
    channel: str | None = None
    period: str = "Any time"
    page: int = 0
    selected: list[int] = field(default_factory=list)
    with_words: list[int] = field(default_factory=list)
    """This page's texts, and the next page's first."""
    alike: list[int] | None = field(default_factory=list)
    """Likewise. None when the encoder failed."""
    is_pending: bool = False

    @property
    def shown(self) -> list[int]:
        return [*self.with_words[:PAGE_SIZE], *(self.alike or [])[:PAGE_SIZE]]

    @property
    def has_more(self) -> bool:
        return max(len(self.with_words), len(self.alike or [])) > PAGE_SIZE

    @property
    def rows(self) -> slice:
        return slice(self.page * PAGE_SIZE, (self.page + 1) * PAGE_SIZE + 1)

    def filters(self, db: Database) -> Filters:
        days = PERIODS[self.period]
        since = None if days is None else time.time() - days * 86_400
        return Filters(self.intent_name(db), *CONFIDENCES[self.confidence], self.channel, since)

    def intent_name(self, db: Database) -> str | None:
        return kit.name_of(self.intent, examples.intents(db)) if self.intent else None


def begun(db: Database, search: Search) -> Search:
    """With what can be found at once, and with no model."""
    search_index.add_some(db)
    chunks = finding.by_words(db, search.words, search.filters(db))
    found = finding.first(islice(chunks, _CHUNKS_AT_ONCE), search.rows.stop)
    is_cut_short = len(found) < search.rows.stop and next(chunks, None) is not None
    is_pending = bool(search.words) or is_cut_short
    return replace(search, with_words=found[search.rows], alike=[], is_pending=is_pending)


def finished(workspace: Workspace, search: Search) -> Search:
    db, alike = workspace.db, None
    filters = search.filters(db)
    finding.catch_up(db)
    found = finding.first(finding.by_words(db, search.words, filters), search.rows.stop)
    try:
        close = search.words and finding.by_meaning(
            workspace, search.words, filters, _EMBEDDED_AT_ONCE
        )
        alike = (close or [])[search.rows]
    except InputError as error:
        logger.warning("No search by meaning: %s", error)
    return replace(search, with_words=found[search.rows], alike=alike, is_pending=False)
