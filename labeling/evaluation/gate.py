"""Shall a new model go live? docs/architecture.md gives the reasons for each rule.

Approvals are picked for being hard and begin as autolf's guesses, so they grade nothing here. A
model is refused on answers that are known, and put to a maintainer on what the traffic suggests.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from labeling.evaluation.evidence import Evidence, Message, Tally, is_same_intent
from labeling.text import normalize, some_of

TOLERANCE = 0.02
"""The loss of accuracy that the gate is meant to notice."""

_FEWEST = 5
"""Fewer messages, examples or approvals than this are no pattern."""
_HELD_BACK = 1 / 4
_INTENTS_TRAFFIC = 1 / 3
_TO_NEW_INTENTS = 4 / 5
_INTENTS_EXAMPLES = 1 / 2
_ALL_EXAMPLES = 1 / 10
_SURE_ANSWERS_CHANGED = 0.15
_SURE_ANSWERS_LOST = 3 / 4


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["deployed", "asked", "refused"]
    reasons: Sequence[str] = ()
    """Whole sentences, with no logged text in them."""
    answers_can_settle: bool = False
    """The doubts are about which model is right on the messages in dispute."""
    is_about_the_files: bool = False
    at_risk: Sequence[str] = ()
    """The intents that lose much of their traffic."""


def decide(evidence: Evidence) -> Verdict:
    in_files = list(_lost_examples(evidence))
    faults = [*in_files, *_faults(evidence)]
    if losses := list(_proven_losses(evidence)):
        return Verdict("refused", [*losses, *faults], False, bool(in_files))
    at_risk = _losing_their_traffic(evidence)
    doubts = []
    if at_risk:
        doubts.append(f"Of the messages for {some_of(at_risk)}, a large share would go elsewhere.")
    if not (is_harm_bounded(evidence) or evidence.spot_checks.is_clear_gain):
        doubts += _doubts(evidence)
    if faults or doubts:
        return Verdict("asked", [*faults, *doubts], not faults, bool(in_files), at_risk)
    return Verdict("deployed")


def is_harm_bounded(evidence: Evidence) -> bool:
    """Two models differ in accuracy by no more than they disagree. A few messages prove little."""
    return evidence.disputed + 1 <= TOLERANCE * evidence.messages


def _proven_losses(evidence: Evidence) -> Iterator[str]:
    if evidence.spot_checks.is_clear_loss:
        yield _does_worse("spot checks", evidence.spot_checks)
    if evidence.tests.is_clear_loss:
        yield _does_worse("test examples", evidence.tests)
    if evidence.broken_stories:
        yield f"It fails test stories that passed before: {some_of(evidence.broken_stories)}."


def _faults(evidence: Evidence) -> Iterator[str]:
    """What no answers about the disputed messages could clear."""
    tests = evidence.tests
    if tests.lost - tests.gained >= max(TOLERANCE * tests.total, 1) and not tests.is_clear_loss:
        yield _does_worse("test examples", tests)
    answered = [m for m in _firm(evidence) if not m.before.is_unsure(evidence.threshold)]
    unsure = [message for message in answered if message.after.is_unsure(evidence.threshold)]
    if _is_share(unsure, answered, _SURE_ANSWERS_LOST, 4 * _FEWEST):
        yield "It is unsure of most of the messages that the bot now answers."
    alike = [m for m in evidence.traffic if not m.is_disputed]
    found = [(len(m.before.entities), len(m.after.entities)) for m in alike]
    entities = Tally.of((before > after, after > before) for before, after in found)
    having = sum(before > 0 for before, _ in found)
    if entities.is_clear_loss and entities.lost - entities.gained >= having / 4:
        yield f"It finds fewer entities in {entities.lost:,} recent messages."


def _lost_examples(evidence: Evidence) -> Iterator[str]:
    kept = {(normalize(example.text), example.intent) for example in evidence.new}
    withdrawn = set(evidence.withdrawn)
    had = Counter(example.intent for example in evidence.old)
    has = Counter(example.intent for example in evidence.new)
    lost = Counter(
        e.intent
        for e in evidence.old
        if (normalize(e.text), e.intent) not in kept and e.text not in withdrawn
    )
    # A model that people trained may know intents that no example on record has.
    answered = Counter(m.before.intent for m in evidence.traffic if not m.before.fallback)
    known = {*had, *(name for name, times in answered.items() if name and times >= _FEWEST)}
    names = {*has, *(name.partition("/")[0] for name in has)}
    thinned = [name for name in has if lost[name] >= max(_INTENTS_EXAMPLES * had[name], 2)]
    if gone := sorted(known - names - {*evidence.deleted}):
        yield f"The training data has no example left of {some_of(gone)}."
    elif lost.total() >= max(_ALL_EXAMPLES * had.total(), _FEWEST):
        yield f"{lost.total():,} of {had.total():,} examples have left their intent in the files."
    elif thinned:
        yield f"In the files, half or more of the examples have left {some_of(thinned)}."


def _losing_their_traffic(evidence: Evidence) -> list[str]:
    """A good new intent takes from its neighbours, so that counts only when little is left."""
    old, new = ({example.intent for example in side} for side in (evidence.old, evidence.new))
    added = new - old
    by_intent: dict[str, list[Message]] = {}
    for message in _firm(evidence):
        by_intent.setdefault(message.before.intent or "", []).append(message)

    def is_losing(own: Sequence[Message]) -> bool:
        left = [message for message in own if _goes_elsewhere(message)]
        among_old = [message for message in own if message.after.intent not in added]
        to_old = [message for message in among_old if _goes_elsewhere(message)]
        return _is_share(to_old, among_old, _INTENTS_TRAFFIC) or _is_share(
            left, own, _TO_NEW_INTENTS
        )

    remaining = {*new, *(name.partition("/")[0] for name in new)}
    return sorted(name for name, own in by_intent.items() if name in remaining and is_losing(own))


def _doubts(evidence: Evidence) -> Iterator[str]:
    """They matter only where the models disagree enough to do harm."""
    approvals = evidence.approvals
    if evidence.held_back >= max(_HELD_BACK * approvals, _FEWEST):
        yield (
            f"{evidence.held_back:,} of the {approvals:,} new approvals look wrong, "
            "so some of the others may be wrong too."
        )
    if evidence.untouched == approvals >= 2 * _FEWEST:
        yield f"All {approvals:,} new approvals are autolf's own suggestions, saved untouched."
    old = {example.intent for example in evidence.old}
    firm = [message for message in _firm(evidence) if message.after.intent in old]
    if _is_share([m for m in firm if _goes_elsewhere(m)], firm, _SURE_ANSWERS_CHANGED):
        yield "It changes the answer to many messages that the bot is sure of now."
    sides = Tally.of(
        (is_same_intent(m.before.intent, opinion), is_same_intent(m.after.intent, opinion))
        for m in evidence.traffic
        if (opinion := m.second_opinion) and not m.is_learnt
    )
    if sides.lost - sides.gained >= max(TOLERANCE / 2 * sides.total, _FEWEST):
        yield "Where the two models differ, autolf's own suggestions agree mostly with the old one."


def _firm(evidence: Evidence) -> list[Message]:
    """Those that the serving model is sure of, and probably right about."""
    return [
        message
        for message in evidence.traffic
        if not message.before.is_unsure(min(evidence.threshold, Evidence.threshold))
        and (message.expected is None or is_same_intent(message.before.intent, message.expected))
    ]


def _goes_elsewhere(message: Message) -> bool:
    """A model that has learnt what fits no intent rightly falls back on some sure answers."""
    return message.is_disputed and not message.after.fallback


def _is_share(
    part: Sequence[Message], whole: Sequence[Message], share: float, fewest: int = _FEWEST
) -> bool:
    some, everything = (sum(message.asked for message in each) for each in (part, whole))
    return some >= max(share * everything, fewest)


def _does_worse(what: str, tally: Tally) -> str:
    return (
        f"It gets {tally.after:,} of {tally.total:,} {what} right, "
        f"and the old model {tally.before:,}."
    )
