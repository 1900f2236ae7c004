"""How the bot does on its traffic, from the spot checks and counts that are kept ready."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from bot import jobs
from bot.helpdesk.figures import Figures, figures
from bot.jobs.schedule import next_run
from bot.review.overview import Overview, overview
from bot.review.spot_checking import READS_A_CHECK
from bot.slack.widgets import NO_TITLES, Titles
from bot.workspace import Workspace
from labeling.evaluation.accuracy import (
    FEWEST_CHECKS,
    Estimate,
    Graded,
    checks_to_go,
    estimate_accuracy,
    estimate_share,
)
from storage.db import answers, examples, messages, models, spot_checks, suspects, traffic
from storage.db.spot_checks import Check
from storage.db.traffic import Deployment

VOLUME_WEEKS = 4
_WEEKS = 12
_EXAMPLES = 2
# A careful review has about one approval in a hundred held back. One that slips on a tenth of the
# messages has as many wrong spot checks, which puts the truth outside the range.
_MANY_HELD_BACK, _FEWEST_HELD_BACK = 1 / 10, 10

Confidences = Mapping[tuple[date, str], Mapping[float, int]]


@dataclass(frozen=True)
class Accuracy:
    checked: int = 0
    """Distinct texts that were answered."""
    estimate: Estimate | None = None
    checks_to_go: int = 0
    held_back: int = 0
    """Set, with no estimate, if so many approvals look wrong that the checks cannot be trusted."""


@dataclass(frozen=True)
class WeekOfTraffic:
    monday: date
    messages: int
    accuracy: Accuracy
    """Of whichever models handled them."""
    deployments: Sequence[Deployment] = ()


@dataclass(frozen=True)
class IntentOnTraffic:
    intent: str
    messages: int
    """That the bot took for this intent."""
    checked: int
    """Drawn messages that truly have it."""
    right: int


@dataclass(frozen=True)
class Confusion:
    intent: str
    mistaken_for: str | None
    count: int
    examples: list[str]


@dataclass(frozen=True)
class Report:
    model: str | None
    accuracy: Accuracy
    """Of that model, which answers now."""
    overview: Overview
    next_retraining: datetime
    no_intent: Estimate | None = None
    weeks: list[WeekOfTraffic] = field(default_factory=list)
    """Oldest first. The last is still under way."""
    intents: list[IntentOnTraffic] = field(default_factory=list)
    confusions: list[Confusion] = field(default_factory=list)
    is_measuring: bool = False
    """The model has yet to parse some of its checks."""
    has_offer: bool = False
    without_answer: int = 0
    """Intents, where answers are written in Slack."""
    help_desk: Figures | None = None
    """None while nobody asks it anything."""
    titles: Titles = NO_TITLES


def read_report(workspace: Workspace) -> Report:
    db = workspace.db
    model = traffic.answering_model(db)
    checks = spot_checks.checks(db, model)
    confidences = traffic.confidences(db, min((c.monday for c in checks), default=date.max))
    own, is_measuring = grading(checks, model)
    accuracy = _accuracy(own, [check.that_models_guess for check in own], confidences)
    accuracy = _unless_in_doubt(workspace, accuracy)
    in_doubt = {check.monday: accuracy.held_back for check in own if accuracy.held_back}
    without_intent = sum(check.intent is None for check in own)
    has_share = accuracy.checked >= FEWEST_CHECKS and not accuracy.held_back
    without_answer = set(examples.intents(db)) - set(answers.by_intent(db))
    desk = figures(workspace)
    return Report(
        model,
        accuracy,
        overview(workspace),
        next_run(workspace, jobs.Retrain, time.time()),
        estimate_share(without_intent, len(own)) if has_share else None,
        _weeks(workspace, checks, confidences, in_doubt),
        _intents(traffic.by_intent(db, VOLUME_WEEKS), own),
        _confusions(own),
        is_measuring,
        has_offer=models.latest(db, "offered") is not None,
        without_answer=0 if workspace.nlu.has_own_replies else len(without_answer),
        help_desk=desk if desk.asked or desk.still_open else None,
        titles=Titles.read(db),
    )


def grading(checks: Sequence[Check], model: str | None) -> tuple[list[Check], bool]:
    """The checks that this model is judged by, and whether it has yet to parse some."""
    fair = [check for check in checks if check.grades]
    own = [check for check in fair if check.is_parsed]
    # The checks that it has parsed need not be a random part of them all.
    if is_measuring := len(own) < len(fair):
        own = [check for check in own if check.handled_by == model]
    return own, is_measuring


def _accuracy(
    checks: Sequence[Check], guesses: Sequence[str | None], confidences: Confidences
) -> Accuracy:
    """The confidence is always that of the model that handled a message.

    Only that is known for the unread ones, and no later training can have raised it.
    """
    graded = tuple(
        Graded(check.confidence, None if check.intent is None else guess == check.intent)
        for check, guess in zip(checks, guesses, strict=True)
    )
    # Each week's traffic counts as much as its checks do.
    mixed: defaultdict[float, float] = defaultdict(float)
    drawn = Counter((check.monday, check.handled_by) for check in checks)
    counted = {source: confidences[source] for source in drawn if source in confidences}
    total = sum(sum(bands.values()) for bands in counted.values())
    for source, bands in counted.items():
        scale = total * drawn[source] / len(checks) / sum(bands.values())
        for confidence, number in bands.items():
            mixed[confidence] += number * scale
    is_enough = len({c.text_id for c in checks if c.intent}) >= FEWEST_CHECKS
    by_confidence = mixed or Counter(check.confidence for check in checks)
    found = _estimate(graded, tuple(by_confidence.items())) if is_enough else None
    return Accuracy(len({check.text_id for check in checks}), found, checks_to_go(graded, found))


def _unless_in_doubt(workspace: Workspace, accuracy: Accuracy) -> Accuracy:
    """A spot check is never vetted, but the approvals on the same screens are."""
    reads = accuracy.checked * READS_A_CHECK
    held_back = suspects.held_among_latest(workspace.db, reads)
    if held_back >= max(_MANY_HELD_BACK * reads, _FEWEST_HELD_BACK):
        return Accuracy(accuracy.checked, held_back=held_back)
    return accuracy


# Past weeks do not change, and a screen has no time to work them all out again.
@lru_cache(maxsize=64)
def _estimate(
    graded: tuple[Graded, ...], bands: tuple[tuple[float, float], ...]
) -> Estimate | None:
    return estimate_accuracy(graded, dict(bands))


def _weeks(
    workspace: Workspace,
    checks: Sequence[Check],
    confidences: Confidences,
    in_doubt: Mapping[date, int],
) -> list[WeekOfTraffic]:
    deployments = traffic.deployments(workspace.db)
    weeks = []
    for week in messages.latest_weeks(workspace.db, _WEEKS):
        own = [check for check in checks if check.monday == week.monday]
        days = {week.monday + timedelta(number) for number in range(7)}
        accuracy = _accuracy(own, [check.guess for check in own], confidences)
        if week.monday in in_doubt:
            accuracy = Accuracy(accuracy.checked, held_back=in_doubt[week.monday])
        weeks.append(
            WeekOfTraffic(
                week.monday,
                week.queries,
                accuracy,
                [d for d in deployments if datetime.fromtimestamp(d.at, UTC).date() in days],
            )
        )
    return weeks


def _intents(volumes: Counter[str], checks: Sequence[Check]) -> list[IntentOnTraffic]:
    checked = Counter(check.intent for check in checks if check.intent)
    right = Counter(check.intent for check in checks if check.intent == check.that_models_guess)
    names = sorted({*volumes, *checked}, key=lambda name: (-volumes[name], name))
    return [IntentOnTraffic(name, volumes[name], checked[name], right[name]) for name in names]


def _confusions(checks: Sequence[Check]) -> list[Confusion]:
    """The commonest first, and among equals the one that the bot was surest of."""
    texts = defaultdict(list)
    for check in sorted(checks, key=lambda check: -check.confidence):
        if check.intent and check.intent != check.that_models_guess:
            texts[check.intent, check.that_models_guess].append(check.text)
    found = [
        Confusion(intent, guess, len(some), list(dict.fromkeys(some))[:_EXAMPLES])
        for (intent, guess), some in texts.items()
    ]
    return sorted(found, key=lambda confusion: -confusion.count)
