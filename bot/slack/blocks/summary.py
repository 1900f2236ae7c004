"""The weekly summary. It may land in a channel, so it holds counts and no logged text."""

from datetime import date

from bot.review.overview import Overview
from bot.slack.blocks import kit
from bot.slack.blocks.kit import count
from bot.slack.blocks.overview import headline, task_blocks
from bot.slack.notices import Notice
from bot.trend import Trend
from storage.db.messages import Week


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
