"""What waits for a maintainer, and what is most worth doing."""

import math
from dataclasses import dataclass

from bot.slack.widgets import NO_TITLES, Titles
from bot.workspace import Workspace
from storage.db import (
    Database,
    drafts,
    examples,
    groups,
    handovers,
    outcomes,
    people_replies,
    predictions,
    review_queue,
    suggestions,
    suspects,
    topics,
)
from storage.db.topics import Size

SITTING = 50
"""Messages in one go, unless the maintainer asks for another number."""
SECONDS_A_MESSAGE = 8

_SECONDS_TO_NAME = 30
_SECONDS_A_TICK = 3
_SECONDS_A_SUSPECT = 15
_SECONDS_A_DRAFT = 40
_SECONDS_AN_ANSWER = 60
TEXTS_SHOWN = 20


@dataclass(frozen=True)
class Task:
    kind: str
    """review, topics, suspects, drafts, questions, replies or rewrites"""
    count: int
    seconds: float
    """For all of it, for one sitting of the review, or for naming one topic."""
    worth: float
    """How many messages or examples its first minute should put right."""


@dataclass(frozen=True)
class Overview:
    by_intent: dict[str | None, int]
    """Largest first. None counts the messages that seem to fit no intent."""
    sample: int
    unread: int
    """What reading the sample could approve."""
    has_intents: bool = True
    largest_topic: Size | None = None
    other_tasks: tuple[Task, ...] = ()
    skipped: int = 0
    unparsed: int = 0
    titles: Titles = NO_TITLES

    @property
    def total(self) -> int:
        return max(sum(self.by_intent.values()), self.sample)

    @property
    def tasks(self) -> list[Task]:
        """What is most worth doing first. Empty when nothing waits."""
        read = min(self.total, SITTING)
        seconds = read * SECONDS_A_MESSAGE
        worth = 60 * (read + self.unread) / seconds if read and self.has_intents else 0
        tasks = [Task("review", self.total, seconds, worth), *self.other_tasks]
        return sorted((task for task in tasks if task.count), key=lambda task: -task.worth)


def overview(workspace: Workspace) -> Overview:
    db = workspace.db
    group = groups.current(db)
    sample, unread = (group.sample_left, group.unread) if group else (0, 0)
    open_topics = topics.still_open(db)
    largest = topics.size_of(db, open_topics[0]) if open_topics else None
    scores = [suspect.score for suspect in suspects.still_open(db)]
    return Overview(
        suggestions.waiting_by_intent(db),
        sample,
        unread,
        has_intents=bool(examples.intents(db)),
        largest_topic=largest,
        other_tasks=(
            *_naming(len(open_topics), largest),
            *_correcting(scores),
            _filing(db),
            *_helping(workspace),
        ),
        skipped=len(review_queue.skipped(db)),
        unparsed=predictions.count_unparsed(db),
        titles=Titles.read(db),
    )


def _naming(count: int, largest: Size | None) -> list[Task]:
    if largest is None:
        return []
    each = _SECONDS_TO_NAME + _SECONDS_A_TICK * min(largest.texts, TEXTS_SHOWN)
    return [Task("topics", count, each, 60 * largest.askings / each)]


def _correcting(scores: list[float]) -> list[Task]:
    worth = 60 * max(scores, default=0) / _SECONDS_A_SUSPECT
    return [Task("suspects", len(scores), len(scores) * _SECONDS_A_SUSPECT, worth)]


def _filing(db: Database) -> Task:
    waiting = drafts.count_open(db)
    return Task("drafts", waiting, waiting * _SECONDS_A_DRAFT, 60 / _SECONDS_A_DRAFT)


def _helping(workspace: Workspace) -> list[Task]:
    """Somebody who waits for a person comes before all else."""
    db, stale_days = workspace.db, workspace.config.helpdesk.stale_days
    found = [
        ("questions", handovers.count_open(db), math.inf),
        ("replies", people_replies.count_proposed(db), 10),
        ("rewrites", len(outcomes.due_for_rewriting(db, stale_days)), 3),
    ]
    return [Task(kind, count, count * _SECONDS_AN_ANSWER, worth) for kind, count, worth in found]
