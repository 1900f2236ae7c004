"""All that an intent's page shows, from rows that are computed already."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from bot.insight.report import grading
from bot.slack.widgets import Titles
from bot.workspace import Workspace
from labeling.examples import Example
from storage.db import answers, functions, intent_usage, spot_checks, traffic, training_data
from storage.db.functions import Function

_WEEKS = 8
_RULES_SHOWN = 3


@dataclass(frozen=True)
class IntentPage:
    name: str
    title: str
    titles: Titles
    answer: str | None
    has_own_replies: bool
    examples: dict[str, Example]
    """By key."""
    weeks: dict[date, int]
    """By Monday, from the first in which it was asked."""
    checked: int
    right: int
    """Of the spot checks that belong to it, those that the serving model gets right."""
    taken_for: Counter[str]
    mistaken_for_it: Counter[str | None]
    """By their true intent, the checks that it wrongly gets. None is no intent."""
    rules: list[Function]
    rule_count: int


def read_page(workspace: Workspace, intent: str) -> IntentPage:
    db, today = workspace.db, datetime.now(UTC).date()
    mondays = [today - timedelta(today.weekday(), weeks=n) for n in reversed(range(_WEEKS))]
    asked = intent_usage.by_week(db, intent, mondays[0])
    model = traffic.answering_model(db)
    checks, _ = grading(spot_checks.checks(db, model), model)
    pairs = [(check.intent, check.that_models_guess) for check in checks]
    guesses = Counter(guess for truth, guess in pairs if truth == intent)
    rule_ids = intent_usage.rule_ids(db, intent)
    return IntentPage(
        intent,
        answers.titles(db)[intent],
        Titles.read(db),
        answers.by_intent(db).get(intent),
        workspace.nlu.has_own_replies,
        training_data.of_intent(db, intent),
        {monday: asked.get(monday, 0) for monday in mondays if asked and monday >= min(asked)},
        checked=guesses.total(),
        right=guesses[intent],
        taken_for=Counter({guess: n for guess, n in guesses.items() if guess and guess != intent}),
        mistaken_for_it=Counter(truth for truth, guess in pairs if guess == intent != truth),
        rules=[rule for each in rule_ids[:_RULES_SHOWN] if (rule := functions.find(db, each))],
        rule_count=len(rule_ids),
    )
