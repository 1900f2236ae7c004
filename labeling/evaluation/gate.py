"""Would training on the new examples make the NLU worse?

The serving model has seen every old example, and the new ones are mostly its own failures, so
neither is a fair test of it. Instead both sets of examples are trained without the same held-out
ones, and compared on those in pairs.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from labeling.examples import Entity, Example, Prediction
from labeling.models.folds import assign_folds
from labeling.progress import track
from labeling.text import normalize

_FOLDS = 5
_ENOUGH_HELD_OUT = 1_000
_TOO_FEW_HELD_OUT = 40
_SIGNIFICANCE = 0.025
_CLEAR = 0.7


@dataclass(frozen=True)
class Trial:
    """How a model that is never deployed did on examples it did not see."""

    predictions: list[Prediction]
    passed_stories: frozenset[str] = frozenset()
    """The project's own test conversations that it got right."""


@dataclass(frozen=True)
class Movement:
    intent: str
    held_out: int
    right_before: int
    right_after: int


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["pass", "refuse", "ask"]
    reason: str = ""
    held_out: int = 0
    before: float | None = None
    after: float | None = None
    interval: tuple[float, float] = (0, 0)
    """95% interval of the change in accuracy."""
    movements: list[Movement] = field(default_factory=list)
    """The intents that moved, most first."""


@dataclass(frozen=True)
class _Pair:
    truth: Example
    is_old: bool
    before: Prediction
    after: Prediction

    @property
    def right(self) -> tuple[bool, bool]:
        # Without a response selector, Rasa says only `faq` for `faq/ask_hours`.
        names = self.truth.intent, self.truth.intent.partition("/")[0]
        return self.before.intent in names, self.after.intent in names

    @property
    def entities_right(self) -> tuple[bool, bool]:
        truth = _spans(self.truth.entities)
        return truth <= _spans(self.before.entities), truth <= _spans(self.after.entities)


def compare(
    old: Sequence[Example],
    new: Sequence[Example],
    run_trial: Callable[[Sequence[Example], Sequence[str]], Trial],
    *,
    affordable_folds: int = _FOLDS,
    seed: int = 0,
) -> Comparison:
    old = _follow_renames(old, new)
    known = {(normalize(example.text), example.intent) for example in old}
    pairs: list[_Pair] = []
    broken_stories: Counter[str] = Counter()
    folds = _held_out_folds(new, seed)[:affordable_folds]
    for held_out in track(folds, "Comparing old and new"):
        keys = {normalize(example.text) for example in held_out}
        texts = [example.text for example in held_out]
        before, after = (
            run_trial([e for e in side if normalize(e.text) not in keys], texts)
            for side in (old, new)
        )
        pairs += [
            _Pair(truth, (normalize(truth.text), truth.intent) in known, first, second)
            for truth, first, second in zip(
                held_out, before.predictions, after.predictions, strict=True
            )
        ]
        broken_stories.update(before.passed_stories - after.passed_stories)

    measured = _measure(pairs)
    # A story that breaks in a minority of the folds is the luck of what was held out.
    stories = sorted(name for name, times in broken_stories.items() if times > len(folds) / 2)
    if loss := _find_loss(pairs, measured.movements, stories):
        return replace(measured, verdict="refuse", reason=loss)
    if gone := sorted({e.intent for e in old} - {e.intent for e in new}):
        return replace(measured, verdict="ask", reason=f"no example is left of {_some(gone)}")
    if contradiction := _find_contradiction(pairs, {example.intent for example in old}):
        return replace(measured, verdict="ask", reason=contradiction)
    if len(pairs) < _TOO_FEW_HELD_OUT:
        reason = f"{len(pairs)} held-out examples are too few to notice a loss"
        return replace(measured, verdict="ask", reason=reason)
    return measured


def renamed_intents(old: Sequence[Example], new: Sequence[Example]) -> dict[str, str]:
    """For each intent that is gone, the one that took over most of its examples."""
    intent_of = {normalize(example.text): example.intent for example in new}
    remaining = set(intent_of.values())
    heirs: dict[str, Counter[str | None]] = {}
    for example in old:
        if example.intent not in remaining:
            heirs.setdefault(example.intent, Counter())[intent_of.get(normalize(example.text))] += 1
    return {gone: heir for gone, counts in heirs.items() if (heir := counts.most_common(1)[0][0])}


def _follow_renames(old: Sequence[Example], new: Sequence[Example]) -> list[Example]:
    names = renamed_intents(old, new)
    return [replace(e, intent=names.get(e.intent, e.intent)) for e in old]


def _held_out_folds(new: Sequence[Example], seed: int) -> list[list[Example]]:
    """Only what a person read grades a model, and never an intent's only example."""
    read = list({normalize(e.text): e for e in new if e.read}.values())
    sizes = Counter(example.intent for example in read)
    graders = [example for example in read if sizes[example.intent] > 1]
    assigned = assign_folds([example.intent for example in graders], _FOLDS, seed)
    folds: list[list[Example]] = []
    for fold in np.unique(assigned):
        if sum(map(len, folds)) < _ENOUGH_HELD_OUT:
            folds.append([graders[row] for row in np.flatnonzero(assigned == fold)])
    return folds


def _measure(pairs: Sequence[_Pair]) -> Comparison:
    if not pairs:
        return Comparison("pass")
    right = np.array([pair.right for pair in pairs], dtype=float)
    change = right[:, 1] - right[:, 0]
    margin = 1.96 * change.std() / np.sqrt(len(pairs))
    return Comparison(
        "pass",
        held_out=len(pairs),
        before=float(right[:, 0].mean()),
        after=float(right[:, 1].mean()),
        interval=(float(change.mean() - margin), float(change.mean() + margin)),
        movements=_movements(pairs),
    )


def _movements(pairs: Sequence[_Pair]) -> list[Movement]:
    held_out = Counter(pair.truth.intent for pair in pairs)
    before = Counter(pair.truth.intent for pair in pairs if pair.right[0])
    after = Counter(pair.truth.intent for pair in pairs if pair.right[1])
    movements = [Movement(name, n, before[name], after[name]) for name, n in held_out.items()]
    return sorted(movements, key=lambda m: (-abs(m.right_after - m.right_before), m.intent))


def _find_loss(pairs: Sequence[_Pair], movements: Sequence[Movement], stories: list[str]) -> str:
    # Wrong approvals that agree with each other look like a gain, except on the old examples.
    old_pairs = [pair for pair in pairs if pair.is_old]
    checks = {
        "it is less accurate": [pair.right for pair in pairs],
        "it is less accurate on the earlier examples": [pair.right for pair in old_pairs],
        "it misses more entities": [pair.entities_right for pair in pairs],
    }
    for reason, outcomes in checks.items():
        if _is_significant_loss(outcomes):
            return reason
    collapsed = {m.intent for m in [*movements, *_movements(old_pairs)] if _has_collapsed(m)}
    if collapsed:
        return f"it no longer recognises {_some(sorted(collapsed))}"
    return f"it fails the test stories {_some(stories)}" if stories else ""


def _find_contradiction(pairs: Sequence[_Pair], old_intents: set[str]) -> str:
    """New examples that steadily overrule the old ones cost no accuracy if the model can tell
    them apart by their wording, yet only a person can say which of the two are right."""
    clear = [p for p in pairs if not p.is_old and p.before.confidence >= _CLEAR]
    taken_for = Counter(pair.before.intent for pair in clear)
    overruled = Counter((p.before.intent, p.truth.intent) for p in clear if not p.right[0])
    for (before, now), times in overruled.most_common():
        if now in old_intents and times >= max(10, 0.8 * taken_for[before]):
            return f"{times} new examples of {now} are ones that the earlier examples call {before}"
    return ""


def _is_significant_loss(outcomes: Sequence[tuple[bool, bool]]) -> bool:
    """A one-sided sign test on the examples where the two models differ."""
    from scipy.stats import binom

    lost, gained = outcomes.count((True, False)), outcomes.count((False, True))
    return bool(binom.sf(lost - 1, lost + gained, 0.5) < _SIGNIFICANCE)


def _has_collapsed(movement: Movement) -> bool:
    was_known = movement.right_before >= max(4, movement.held_out / 2)
    return was_known and movement.right_after < movement.right_before / 4


def _spans(entities: Sequence[Entity]) -> set[tuple[int, int, str]]:
    return {(entity.start, entity.end, entity.entity) for entity in entities}


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
