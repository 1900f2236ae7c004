"""Turning a topic that discovery found into examples of an intent."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.curation.correcting import correction
from bot.review.annotating import proposals
from bot.review.new_intents import adding
from bot.review.overview import TEXTS_SHOWN
from bot.review.saving import decide, request_refit
from bot.training.masking import as_example, stand_ins
from bot.workspace import Workspace
from labeling.examples import Example
from storage.db import decisions, examples, history, topics
from storage.db.decisions import APPROVE, MOVE, Decision, RecordedDecision
from storage.db.history import Scope
from storage.db.topics import Size, Unexplained
from storage.db.values import key_of

LONGEST_TEXT = 1_000
"""A longer text is left to the review: what is approved here must be shown whole."""


@dataclass(frozen=True)
class Member:
    text_id: int
    key: str
    text: str
    """Exactly as it would enter the training data."""
    masked: list[str]
    line: Example | None
    """Its line under the out-of-scope intent, where the training files have one."""


@dataclass(frozen=True)
class Topic:
    phrases: str
    size: Size
    members: list[Member]
    """The most typical."""


def topic(workspace: Workspace, topic_id: int, shown: int = TEXTS_SHOWN) -> Topic:
    db = workspace.db
    candidates = topics.most_typical(db, topic_id, 3 * shown)
    members: dict[str, Member] = {}
    for member in (_member(workspace, text) for text in candidates):
        # Texts that differ only in what is masked are one example.
        if len(member.text) <= LONGEST_TEXT:
            members.setdefault(key_of(member.text), member)
        if len(members) == shown:
            break
    return Topic(topics.phrases_of(db, topic_id), topics.size_of(db, topic_id), [*members.values()])


def still_open(workspace: Workspace, text_ids: Sequence[int]) -> list[Member]:
    found = {text.text_id: text for text in topics.still_unexplained(workspace.db, text_ids)}
    return [_member(workspace, found[text_id]) for text_id in text_ids if text_id in found]


def approve(
    workspace: Workspace, members: Sequence[Member], intent: str, maintainer: str
) -> list[RecordedDecision]:
    """One press, which supersedes any "fits no intent" and closes their topics."""
    db = workspace.db
    logged = [member for member in members if member.line is None]
    with adding(db, [intent], maintainer):
        earlier = [found for m in logged for found in history.standing(db, Scope(subject=m.key))]
        # One batch, so that taking the press back restores what it superseded.
        batch = decisions.last_id(db) + 1
        decisions.undo(db, earlier, maintainer, batch)
        wanted = [
            Decision("query", m.key, APPROVE, m.text, intent, proposals(db, m.text, intent)[0])
            for m in logged
        ]
        recorded = decide(db, wanted, maintainer, batch)
        moves = [correction(m.line, MOVE, intent) for m in members if m.line]
        recorded += decisions.record(db, moves, maintainer, batch)
        topics.mark_named(db, [member.text_id for member in members], batch)
        request_refit(db, at_once=True)
    return recorded


def _member(workspace: Workspace, logged: Unexplained) -> Member:
    db = workspace.db
    approvals = history.page(db, Scope(subject=logged.key), 0, 1)
    written_as = approvals[0].text_key if approvals and not approvals[0].undone else logged.key
    if lines := examples.in_files(db, written_as):
        return Member(logged.text_id, logged.key, lines[0].text, [], lines[0])
    shown = as_example(workspace, logged.text)
    return Member(logged.text_id, logged.key, shown.text, stand_ins(shown), None)
