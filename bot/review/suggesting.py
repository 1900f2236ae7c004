"""Labelling the open texts, no more of them than a change calls for."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from bot import jobs
from bot.intake.small_talk import MereCourtesies
from bot.jobs.isolation import each_that_works
from bot.labeler import fitting
from bot.labeler.state import LABELER_STATE, LabelerState
from bot.review.saving import LABELLED_AFTER
from bot.slack.kit import count
from bot.workspace import Workspace
from labeling.batches import batched
from labeling.intents import Label, Labeler
from labeling.progress import track
from storage.db import Database, decisions, predictions, review_queue, suggestions
from storage.db.facts import Fact
from storage.db.suggestions import OpenText

Labelled = list[tuple[OpenText, Label]]

_CHUNK = 2_000
# The next few screens get their new suggestions before all others.
_UPCOMING = 50
# A few more answers hardly move a sure label, so those take turns to be looked at again.
_REFITS_BETWEEN_LOOKS = 3

_LABELLED_TO = Fact[int]("labelled_to", 0)


@dataclass
class _Memory:
    """The labels that this process last stored, and the labeler's state at the time."""

    state: LabelerState = field(default_factory=LabelerState)
    refits: int = 0
    labels: dict[int, tuple[OpenText, Label]] = field(default_factory=dict)


_memories: WeakKeyDictionary[Workspace, _Memory] = WeakKeyDictionary()


def label_pool(workspace: Workspace, labeler: Labeler, pool: Sequence[OpenText]) -> Labelled:
    state = LABELER_STATE.get(workspace.db)
    memory = _memories.get(workspace, _Memory())
    if (memory.state.get("generated"), memory.state.get("pool")) != (
        state["generated"],
        state["pool"],
    ):
        memory = _Memory()
    is_refitted = memory.state.get("fitted") != state["fitted"]
    refits = memory.refits + is_refitted

    def still_holds(text: OpenText) -> bool:
        before, label = memory.labels.get(text.text_id, (None, None))
        if before is None or label is None or before.nlu != text.nlu:
            return False
        turn = (zlib.crc32(text.text.casefold().encode()) + refits) % _REFITS_BETWEEN_LOOKS
        return not is_refitted or (label.status == "sure" and turn != 0)

    labels = {t.text_id: (t, memory.labels[t.text_id][1]) for t in pool if still_holds(t)}
    outdated = [text for text in pool if text.text_id not in labels]
    upcoming = set(review_queue.planned(workspace.db, _UPCOMING))
    outdated.sort(key=lambda text: text.text_id not in upcoming)
    chunks = [outdated[:_UPCOMING], *batched(outdated[_UPCOMING:], _CHUNK)]
    for chunk in track(list(filter(None, chunks)), "Suggesting intents, in batches"):
        labels |= {pair[0].text_id: pair for pair in _label_and_keep(workspace, labeler, chunk)}
    _memories[workspace] = _Memory(state, refits, labels)
    return [labels[text.text_id] for text in pool if text.text_id in labels]


def label_upcoming(workspace: Workspace, job: jobs.LabelUpcoming) -> str:
    db = workspace.db
    if LABELLED_AFTER.get(db) >= decisions.last_id(db):
        return "The suggestions are up to date."
    inputs, upcoming = fitting.gather(workspace), set(review_queue.planned(db, _UPCOMING))
    if job.only_intent is not None:
        upcoming.update(review_queue.waiting_under(db, job.only_intent or None, _UPCOMING))
    texts = [text for text in inputs.pool if text.text_id in upcoming]
    labeler = fitting.uncalibrated(workspace, inputs) if texts else None
    labelled = _labels(workspace, labeler, texts) if labeler else []
    suggestions.keep(db, ((text.text_id, label, True) for text, label in labelled))
    # So that `label_pool` replaces these, even if the answers behind them are undone.
    for text_id in upcoming:
        _memories.get(workspace, _Memory()).labels.pop(text_id, None)
    return f"Suggested intents for the next {count(len(labelled), 'message')}."


def label_beyond_the_pool(workspace: Workspace, _: jobs.LabelBacklog) -> str:
    """Older texts are labelled once, and again as they enter the pool."""
    db, done = workspace.db, 0
    batches = iter(lambda: _unlabelled(db, _CHUNK), [])
    for texts in track(batches, "Suggesting intents for older messages, in batches"):
        workspace.follow_encoder()
        if (labeler := fitting.current(workspace)) is None:
            break
        done += len(_label_and_keep(workspace, labeler, texts))
        _LABELLED_TO.put(db, texts[-1].text_id)
    return outcome(db, count(done, "older message")) if done else ""


def outcome(db: Database, labelled: str) -> str:
    waiting = count(suggestions.count_waiting(db), "message waits", "messages wait")
    return f"Suggested intents for {labelled}. {waiting} for review."


def request_labelling_beyond_the_pool(db: Database) -> None:
    if _unlabelled(db, 1):
        jobs.LabelBacklog().request(db)


def _unlabelled(db: Database, limit: int) -> list[OpenText]:
    """None while the NLU is behind, since the texts that it has yet to parse would be passed."""
    if predictions.has_backlog(db) or predictions.are_many_unparsed(db, _CHUNK):
        return []
    return suggestions.unlabelled(db, _LABELLED_TO.get(db), limit)


def needs_review(workspace: Workspace, text: OpenText, label: Label) -> bool:
    disagrees = label.intent != text.nlu.intent or label.status == "unknown"
    return disagrees or text.is_disputed or text.nlu.is_unsure(workspace.config.threshold)


def _labels(workspace: Workspace, labeler: Labeler, texts: Sequence[OpenText]) -> Labelled:
    entities = dict(zip((t.text for t in texts), fitting.entities_of(texts), strict=True))
    return each_that_works(
        workspace, texts, lambda some: labeler.label(some, [entities.get(text) for text in some])
    )


def _label_and_keep(workspace: Workspace, labeler: Labeler, texts: Sequence[OpenText]) -> Labelled:
    labelled = _labels(workspace, labeler, texts)
    courtesies = MereCourtesies(workspace.db)

    def waits(text: OpenText, label: Label) -> bool:
        return needs_review(workspace, text, label) and text.text not in courtesies

    suggestions.keep(workspace.db, ((t.text_id, label, waits(t, label)) for t, label in labelled))
    return labelled
