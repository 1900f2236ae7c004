"""The review of `autolf simulate` without Slack: a real workspace, its jobs, batches and saving."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot import jobs
from bot.answering.parse import parse, parse_backlog
from bot.review import spot_checking
from bot.review.annotating import with_proposals
from bot.review.batches import Sitting, next_batch
from bot.review.planning import label_open_texts
from bot.review.saving import is_worth_a_refit, save
from bot.sandbox.simulation import Reviewer
from bot.service.installation import create_workspace
from bot.training.data import read_training
from bot.training.proposal import Proposal
from bot.training.retrain import serving_model, train_first_model
from bot.workspace import Workspace
from labeling.encoder import Encoder
from labeling.examples import Example, TrainingData
from storage.db import decisions, examples, messages, spot_checks
from storage.db.decisions import APPROVE, NO_INTENT
from storage.db.messages import Message
from storage.db.review_batches import Item
from storage.db.values import key_of
from storage.db.vectors import CachingEncoder

_MAINTAINER = "U0MAINTAINER"


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.reads = 0
        self.verdicts: list[str] = []
        self.truth: dict[str, Example] = {}
        self._answers: dict[str, str | None] = {}
        self._random = Random(0)
        self._is_planned = self._is_fresh = False
        train_first_model(workspace, read_training(workspace).data.examples)
        spot_checking.SEED.put(workspace.db, 0)

    def log(self, traffic: Sequence[Example]) -> None:
        db = self.workspace.db
        new = {key_of(row.text): row for row in reversed(traffic)}
        intents = {key: row.intent for key, row in new.items()}
        answers = Reviewer().answers(intents, examples.intents(db), self._random) or {}
        self.truth, self._answers = new | self.truth, answers | self._answers
        shuffled, now = self._random.sample(traffic, len(traffic)), time.time()
        numbered = enumerate(shuffled, messages.count(db))
        messages.log_all(db, [Message(f"file:{n}", "file", row.text, now) for n, row in numbered])
        parse(self.workspace, jobs.Parse())
        parse_backlog(self.workspace, jobs.Backlog())
        self._is_planned = False

    def read(self, count: int, *, refitting: bool = True) -> None:
        """Stops early when nothing waits. Unless `refitting`, one plan serves for all of them."""
        workspace, end = self.workspace, self.reads + count
        if count <= 0:
            return
        if not self._is_planned or is_worth_a_refit(workspace.db):
            self._plan()
        while self.reads < end:
            if refitting and is_worth_a_refit(workspace.db):
                self._plan()
            batch = next_batch(workspace, _MAINTAINER, Sitting(end - self.reads))
            if batch is None:
                if self._is_fresh:
                    return
                self._plan()
                continue
            answered = [self._answered(item) for item in batch.items]
            saved = save(workspace, _MAINTAINER, replace(batch, items=answered))
            self.verdicts += filter(None, [saved.sample_outcome])
            self.reads, self._is_fresh = self.reads + len(answered), False

    def trainable(self) -> list[Example]:
        """What a retraining would learn now: no spot check, and nothing that vetting holds back."""
        training = read_training(self.workspace)
        return Proposal(self.workspace, training, serving_model(self.workspace, training)[1]).new

    def summary(self) -> str:
        db = self.workspace.db
        unread = [(a, self.truth[a.subject]) for a in decisions.approvals(db) if not a.read]
        right = sum(approval.intent == row.intent for approval, row in unread)
        annotated = [
            _spans(a.example) == _spans(row) for a, row in unread if a.entities or row.entities
        ]
        return (
            f"{self.reads} reads ({len(spot_checks.answering_decisions(db))} spot checks), "
            f"{right} of {len(unread)} unread right, "
            + (f"{sum(annotated)} of {len(annotated)} annotated rightly, " if annotated else "")
            + f"samples {self.verdicts}"
        )

    def _plan(self) -> None:
        label_open_texts(self.workspace, jobs.Label())
        self._is_planned = self._is_fresh = True

    def _answered(self, item: Item) -> Item:
        intent = self._answers[item.key]
        if intent and intent == item.intent:
            return replace(item, is_checked=item.is_hard)
        chosen = replace(item, action=APPROVE if intent else NO_INTENT, intent=intent)
        return with_proposals(self.workspace.db, replace(chosen, is_checked=True))


@contextmanager
def reviewing(data: TrainingData, encoder: Encoder) -> Iterator[Review]:
    with TemporaryDirectory() as scratch:
        train = Path(scratch, "examples.jsonl")
        train.write_text("".join(f"{json.dumps(asdict(example))}\n" for example in data.examples))
        workspace = create_workspace(Path(scratch), train, encoder=encoder.name)
        workspace.encoder = CachingEncoder(encoder, workspace.db)
        yield Review(workspace)


def _spans(example: Example) -> set[tuple[int, int, str, str | None]]:
    return {(entity.start, entity.end, entity.entity, entity.role) for entity in example.entities}
