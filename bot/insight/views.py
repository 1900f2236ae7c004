"""The Home tab and the weekly summary."""

from collections.abc import Sequence
from datetime import date, datetime

from bot.config import Config
from bot.insight.trend import WEAKEST, Trend
from bot.review.overview import Overview
from bot.review.overview_views import headline, task_blocks
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.notices import Notice
from bot.slack.widgets import short
from storage.db.messages import Week
from storage.db.models import TrainedModel

_BAR = 10
_NAMED = 30
_STATES = {
    "serving": "serving",
    "offered": "waits to be deployed",
    "passed_over": "not deployed",
    "rolled_back": "rolled back",
}


def view(*parts: Sequence[Block]) -> Block:
    return {"type": "home", "blocks": [block for part in parts for block in part]}


def for_maintainers(overview: Overview, trend: Trend, unanswered: int | None) -> list[Block]:
    """`unanswered` counts the intents without an answer, where answers are written in Slack."""
    blocks = [kit.header("To do"), *(task_blocks(overview) or [kit.section(headline(overview))])]
    if unanswered:
        text = f"{count(unanswered, 'intent has', 'intents have')} no answer."
        blocks.append(kit.section(text, kit.button("Write answers", "answers")))
    blocks += [kit.header("Low-confidence queries"), *_weeks(trend), kit.header("Models")]
    listed = "\n".join(_model(model, trend) for model in trend.models)
    blocks += [kit.section(listed or "No model has been trained yet.")]
    blocks += [
        kit.note(next_retraining(trend)),
        kit.header("Weakest intents"),
        *_weakest(trend, overview),
    ]
    return [*blocks, kit.DIVIDER]


def for_everybody(
    config: Config,
    watched: Sequence[str],
    kept: int,
    remark: str = "",
    reads_assistant: bool = False,
) -> list[Block]:
    """`kept` counts this person's messages."""
    maintainers = _listed([f"<@{user}>" for user in config.slack.maintainers]) or "none are set"
    use = (
        "The text is kept with its sender and time, to teach the bot what people ask. "
        f"In Slack, only the bot's maintainers see it: {maintainers}. "
        "Whoever runs its server can read it too."
    )
    retention = (
        f"It is erased after {config.privacy.keep_days:g} days, unless a maintainer approves it "
        "as a training example. Email addresses, phone numbers and secrets that autolf recognises "
        "are masked in an example. Deleting a message in Slack erases it here too, except in a "
        "private channel, where Slack does not tell the bot."
    )
    return [
        kit.header("What autolf logs"),
        kit.markup(
            "\n".join(f"• {source}" for source in _sources(config, watched, reads_assistant))
        ),
        kit.markup(use),
        kit.section(retention),
        kit.header("Your messages"),
        *([kit.section(remark)] if remark else []),
        *_own_messages(kept),
    ]


def _sources(config: Config, watched: Sequence[str], reads_assistant: bool) -> list[str]:
    sources = ["Direct messages to the bot, and messages that mention it"]
    if channels := list(dict.fromkeys([*config.slack.logged_channels, *watched])):
        sources.append(f"Messages in {_listed([f'<#{channel}>' for channel in channels])}")
    if reads_assistant:
        sources.append("What you write to this workspace's assistant")
    return [*sources, "Other messages, if a maintainer picks or imports them"]


def _own_messages(kept: int) -> list[Block]:
    question = (
        "This erases what autolf has logged from you, and cannot be undone. Your messages stay "
        "in Slack, and new ones are logged as before."
    )
    button = kit.button("Forget my messages", "forget_me", None, "danger", question)
    text = f"autolf holds {count(kept, 'message') if kept else 'no messages'} from you."
    return [kit.section(text), kit.actions(button)]


def _weeks(trend: Trend) -> list[Block]:
    if not trend.weeks:
        return [kit.section("No queries lately.")]
    table = "\n".join(map(_week, trend.weeks))
    meaning = f"By week, the share of queries with a confidence under {trend.threshold:.0%}."
    return [kit.markup(f"```{table}```"), kit.note(meaning)]


def _week(week: Week) -> str:
    """Narrow enough for a phone."""
    if not week.queries:
        return f"{day(week.monday):6} no queries"
    filled = round(week.share * _BAR)
    bar = "█" * filled + "░" * (_BAR - filled)
    return f"{day(week.monday):6} {bar} {week.share:4.0%} of {week.queries:,}"


def _model(model: TrainedModel, trend: Trend) -> str:
    trained = datetime.fromtimestamp(model.trained_at, trend.next_retraining.tzinfo)
    accuracy = (
        "accuracy not measured" if model.accuracy is None else f"{model.accuracy:.1%} accurate"
    )
    return " · ".join(filter(None, [day(trained), accuracy, _STATES.get(model.state)]))


def _weakest(trend: Trend, overview: Overview) -> list[Block]:
    if trend.weakest:
        facts = {s.intent: f"{s.correct:,} of {s.held_out:,} right" for s in trend.weakest}
        basis = "On examples that were held out of the last training."
    else:
        waiting = [(name, number) for name, number in overview.by_intent.items() if name]
        facts = {name: f"{number:,} waiting" for name, number in waiting[:WEAKEST]}
        basis = "By messages that wait for review, until a retraining has found mistakes."
    rows = [
        kit.section(
            f"{short(name)} · {fact}", kit.button("Review", "review_start", kit.token(name))
        )
        for name, fact in facts.items()
    ]
    return [*rows, kit.note(basis)] if rows else [kit.section("None stands out.")]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def weekly(overview: Overview, trend: Trend, weeks: list[Week]) -> Notice:
    facts = [_last_week(weeks)] if weeks else []
    serving = next((model for model in trend.models if model.state == "serving"), None)
    if serving and serving.accuracy is not None:
        facts.append(f"The serving model is {serving.accuracy:.1%} accurate on held-out examples.")
    blocks = [kit.header("autolf this week"), *map(kit.section, facts)]
    # One button will do: the review's first screen offers each task.
    blocks += [block for block in task_blocks(overview) if block["type"] == "section"]
    blocks.append(kit.actions(kit.button("Review", "review", None, "primary")))
    lead = headline(overview) if overview.total else "autolf has something for you to look at."
    return Notice(" ".join([lead, *facts]), [*blocks, kit.note(next_retraining(trend))])


def next_retraining(trend: Trend) -> str:
    at = trend.next_retraining
    return f"Next retraining: {at:%A} {day(at)}, {at:%H:%M %Z}"


def day(moment: date) -> str:
    return f"{moment.day} {moment:%b}"


def _last_week(weeks: list[Week]) -> str:
    *earlier, week = weeks
    if not week.queries:
        return f"No queries came in the week of {day(week.monday)}."
    before = (
        f" ({earlier[-1].share:.0%} the week before)" if earlier and earlier[-1].queries else ""
    )
    return (
        f"In the week of {day(week.monday)}, the NLU was unsure of {week.share:.0%} of "
        f"{count(week.queries, 'query', 'queries')}{before}."
    )
