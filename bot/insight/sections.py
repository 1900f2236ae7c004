"""The report in plain words, as sections that the terminal, Slack and the HTML file all show.

A new section is a function from the report to a `Section`, named in `SECTIONS`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from bot.helpdesk.figures import Figures, in_words
from bot.insight.report import VOLUME_WEEKS, Confusion, IntentOnTraffic, Report, WeekOfTraffic
from bot.review.overview_views import task_wording
from bot.review.spot_checking import READS_A_CHECK
from bot.slack import kit
from bot.slack.kit import count
from bot.slack.widgets import Titles, day, moment
from labeling.evaluation.accuracy import Estimate

OFFER_WAITS = (
    "A new model waits for a maintainer's decision. The message about its retraining says why."
)

_NEXT_STEPS = 3
_MUCH_WITHOUT_INTENT = 0.15
_BAR = 10


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    value: Any = None


@dataclass(frozen=True)
class Row:
    name: str
    facts: Sequence[str] = ()
    quotes: Sequence[str] = ()
    """Logged text. It goes nowhere else, so that it can be left out."""
    button: Button | None = None
    """For Slack."""
    bar: float | None = None
    """From 0 to 1, for the HTML file."""


@dataclass(frozen=True)
class Section:
    title: str
    lead: str = ""
    rows: Sequence[Row] = ()
    note: str = ""
    sketch: str = ""
    """The rows in fixed-width type, narrow enough for a phone. It holds no user's text."""
    has_chart: bool = False


def accuracy(report: Report) -> Section:
    note = (
        "A spot check is a message drawn at random, which a maintainer answers in the review "
        "without seeing the bot's guess."
    )
    if report.accuracy.estimate:
        note += " The true figure lies outside such a range about one time in 20."
    lines = [accuracy_sentence(report), _evidence_wanted(report), no_intent_sentence(report)]
    return Section("How often the bot is right", "\n".join(filter(None, lines)), note=note)


def accuracy_sentence(report: Report) -> str:
    found, checks = report.accuracy.estimate, count(report.accuracy.checked, "spot check")
    if found:
        return (
            f"The bot understands about {found.value:.0%} of the messages that have an intent. "
            f"Going by {checks}, the true figure is between {_ends(found, ' and ')}."
        )
    if held_back := report.accuracy.held_back:
        return (
            f"It is not known how often the bot is right: {held_back:,} recent approvals look "
            f"wrong, so the {checks} from the same reviews may be wrong too."
        )
    if report.is_measuring:
        return "autolf has yet to try the live model on the spot checks."
    had = f"only {checks}" if report.accuracy.checked else "no spot checks"
    return f"It is too early to say how often the bot is right: the live model has {had}."


def _evidence_wanted(report: Report) -> str:
    if report.accuracy.held_back:
        return (
            "Take back the wrong answers in /autolf history, and correct the rest in /autolf audit."
        )
    more = report.accuracy.checks_to_go
    if not more or report.is_measuring:
        return ""
    aim = "narrow that range" if report.accuracy.estimate else "give a useful figure"
    reads, waiting = more * READS_A_CHECK, report.overview.total
    how = f"Reviewing {reads:,} messages brings that many."
    if waiting < reads:
        now = f"Only {count(waiting, 'message waits', 'messages wait')}" if waiting else "None wait"
        how += f" {now} now, so the rest must come from new messages."
    return f"About {count(more, 'more spot check')} would {aim}. {how}"


def no_intent_sentence(report: Report) -> str:
    share = report.no_intent
    if share is None:
        return ""
    if not share.value:
        return (
            "Every checked message had an intent. "
            f"At most {share.high:.0%} of all messages fit none."
        )
    return (
        f"About {share.value:.0%} of all messages fit no intent (between {_ends(share, ' and ')})."
    )


def by_week(report: Report) -> Section:
    if not report.weeks:
        return Section("Week by week", "No messages came lately.")
    rows = [
        Row(day(week.monday), [count(week.messages, "message"), _figure(week), _changes(week)])
        for week in report.weeks
    ]
    has_figures = any(week.accuracy.estimate for week in report.weeks)
    note = "Each line is the week that begins on that day."
    if has_figures:
        note += (
            " It shows how often the bot was right, and in brackets the range of the true figure."
        )
    if any(week.deployments and week.accuracy.estimate for week in report.weeks):
        note += " A week with a new model counts the answers of both models."
    return Section(
        "Week by week",
        rows=rows,
        note=note,
        sketch="\n".join(line for week in report.weeks for line in _sketch(week)),
        has_chart=has_figures,
    )


def _figure(week: WeekOfTraffic) -> str:
    if found := week.accuracy.estimate:
        return f"{found.value:.0%} right ({_ends(found, ' to ')})"
    if week.accuracy.held_back:
        return "spot checks in doubt"
    return "too few spot checks" if week.messages else ""


def _changes(week: WeekOfTraffic) -> str:
    changes = ("rolled back" if each.is_return else "new model" for each in week.deployments)
    return ", ".join(dict.fromkeys(changes))


def _sketch(week: WeekOfTraffic) -> list[str]:
    shown = _figure(week) or "no messages"
    if found := week.accuracy.estimate:
        filled = round(found.value * _BAR)
        bar = "█" * filled + "░" * (_BAR - filled)
        shown = f"{bar} {found.value:.0%} ({100 * found.low:.0f}–{100 * found.high:.0f})"
    changes = _changes(week)
    return [f"{day(week.monday):6} {shown}", *([f"{'':6} ▲ {changes}"] if changes else [])]


def confusions(report: Report) -> Section:
    lead = "Some of these may be mistakes of the review." if report.accuracy.held_back else ""
    if not report.accuracy.checked:
        lead = "Nothing is known until spot checks are answered."
    elif not report.confusions:
        lead = "No spot check has found a mistake of the live model."
    rows = [_confusion(each, report.titles) for each in report.confusions]
    return Section("What it mixes up", lead, rows)


def _confusion(confusion: Confusion, titles: Titles) -> Row:
    pair = [kit.token(name or "") for name in (confusion.intent, confusion.mistaken_for)]
    guess = confusion.mistaken_for
    mistake = f"was taken for {titles.quoted(guess)}" if guess else "was not recognised"
    return Row(
        f"{titles.quoted(confusion.intent)} {mistake}",
        [count(confusion.count, "time")],
        confusion.examples,
        Button("Review", "review_confusion", pair),
    )


def intents(report: Report) -> Section:
    if not report.intents:
        return Section("What people ask", "The bot has handled no messages yet.")
    most = max(report.intents[0].messages, 1)
    note = (
        f"These are the latest {VOLUME_WEEKS} weeks' messages, sorted by what the bot took them "
        "for. Those that it could not place are left out. A few spot checks give only a hint."
    )
    rows = [_intent(each, most, report.titles) for each in report.intents]
    return Section("What people ask", "", rows, note)


def _intent(intent: IntentOnTraffic, most: int, titles: Titles) -> Row:
    right = f"{intent.right:,} of {count(intent.checked, 'spot check')} right"
    return Row(
        titles.of(intent.intent),
        [count(intent.messages, "message"), right if intent.checked else "no spot check yet"],
        button=Button("Review", "review_start", kit.token(intent.intent)),
        bar=intent.messages / most,
    )


def next_steps(report: Report) -> Section:
    """After members who wait for a person, what the checks point to comes first."""
    tasks = {}
    for task in report.overview.tasks:
        text, _, _, action = task_wording(report.overview, task)
        tasks[task.kind] = Row(text, button=Button("Start", action))
    steps = [tasks.pop("questions")] if "questions" in tasks else []
    if report.accuracy.held_back and "suspects" in tasks:
        steps.append(tasks.pop("suspects"))
    if report.has_offer:
        steps.append(Row(OFFER_WAITS))
    if report.no_intent and report.no_intent.value >= _MUCH_WITHOUT_INTENT and "topics" in tasks:
        steps.append(tasks.pop("topics"))
    if report.accuracy.checks_to_go and "review" in tasks:
        review = tasks.pop("review")
        steps.append(replace(review, name=f"{review.name} Some will be spot checks."))
    trusted = [] if report.accuracy.held_back else report.confusions
    mixed_up = [confusion for confusion in trusted if confusion.mistaken_for]
    often = [confusion for confusion in mixed_up[:1] if confusion.count > 1]
    steps += [*(_tell_apart(each, report.titles) for each in often), *tasks.values()]
    if report.without_answer:
        text = f"{without_answer(report)} Add what is missing with /autolf answers."
        steps.append(Row(text, button=Button("Start", "answers")))
    steps += [_tell_apart(each, report.titles) for each in mixed_up[len(often) : _NEXT_STEPS]]
    return Section(
        "Most worth doing next", "" if steps else "There is nothing to do now.", steps[:_NEXT_STEPS]
    )


def _tell_apart(confusion: Confusion, titles: Titles) -> Row:
    names = f"{titles.quoted(confusion.intent)} from {titles.quoted(confusion.mistaken_for or '')}"
    text = f"Teach the bot to tell {names}, by reviewing messages that could be either."
    return Row(text, button=_confusion(confusion, titles).button)


def help_desk(desk: Figures) -> Section:
    lines = in_words(desk)
    rows = [
        Row("No answer yet", [f"asked {count(most.asked, 'time')}"], [most.text])
        for most in desk.most_asked_unanswered
    ]
    return Section(f"The help desk in the last {count(desk.days, 'day')}", "\n".join(lines), rows)


SECTIONS: list[Callable[[Report], Section]] = [accuracy, next_steps, by_week, confusions, intents]


def sections_of(report: Report, but: object = None) -> list[Section]:
    made = [make(report) for make in SECTIONS if make is not but]
    if report.help_desk:
        made.insert(1, help_desk(report.help_desk))
    return made


def without_answer(report: Report) -> str:
    return f"{count(report.without_answer, 'intent has', 'intents have')} no answer."


def next_retraining(at: datetime) -> str:
    return f"The next retraining is on {moment(at)}."


def _ends(estimate: Estimate, between: str) -> str:
    return f"{estimate.low:.0%}{between}{estimate.high:.0%}"
