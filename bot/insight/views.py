"""The Home tab, the report in Slack, and the weekly summary."""

from collections.abc import Sequence

from bot.config import Config
from bot.helpdesk.faq_views import summary_blocks
from bot.insight import sections
from bot.insight.report import Report
from bot.insight.sections import Row, Section, next_retraining, sections_of
from bot.review.overview_views import headline, still_reading, task_blocks
from bot.slack import kit
from bot.slack.kit import Block, count
from bot.slack.notices import Notice
from bot.slack.widgets import intent_links, quoted
from labeling.text import some_of

_NAMED = 30
_ROWS_AT_HOME, _ROWS_IN_THE_REPORT = 4, 10


def view(*parts: Sequence[Block]) -> Block:
    return {"type": "home", "blocks": [block for part in parts for block in part]}


def for_maintainers(report: Report) -> list[Block]:
    """All that waits, in place of the report's three next steps, and then its other sections."""
    overview = report.overview
    blocks = [kit.header("To do"), *(task_blocks(overview) or [kit.section(headline(overview))])]
    blocks += still_reading(overview)
    if report.without_answer:
        text = sections.without_answer(report)
        blocks += [kit.DIVIDER, kit.section(text, kit.button("Write answers", "answers"))]
    if report.has_offer:
        blocks.append(kit.section(sections.OFFER_WAITS))
    for section in sections_of(report, but=sections.next_steps):
        blocks += _section(section, _ROWS_AT_HOME)
    blocks += intent_links(each.intent for each in report.intents)
    more = kit.actions(kit.button("Full report", "report"))
    return [*blocks, more, kit.note(next_retraining(report.next_retraining)), kit.DIVIDER]


def report_view(report: Report) -> Block:
    blocks = [b for section in sections_of(report) for b in _section(section, _ROWS_IN_THE_REPORT)]
    blocks += intent_links(each.intent for each in report.intents)
    file = kit.note(
        "To get the whole report as a file that you can pass on, run this in the bot's folder: "
        "autolf report -o report.html"
    )
    return kit.modal("Report", [*blocks, kit.DIVIDER, file])


def _section(section: Section, most: int) -> list[Block]:
    blocks = [kit.header(section.title), *map(kit.section, section.lead.splitlines())]
    more = 0
    if section.sketch:
        blocks.append(kit.markup(f"```{section.sketch}```"))
    else:
        blocks += [block for row in section.rows[:most] for block in _row(row)]
        more = len(section.rows[most:])
    note = f"{count(more, 'more is', 'more are')} not shown. " * bool(more) + section.note
    return [*blocks, *([kit.note(note)] if note else [])]


def _row(row: Row) -> list[Block]:
    press = row.button
    button = kit.button(press.label, press.action, press.value) if press else None
    line = kit.section(f"{row.name}\n{' · '.join(filter(None, row.facts))}", button)
    return [line, *([kit.note("\n".join(map(quoted, row.quotes)))] if row.quotes else [])]


def for_everybody(
    config: Config,
    watched: Sequence[str],
    kept: int,
    remark: str = "",
    reads_assistant: bool = False,
) -> list[Block]:
    """`kept` counts this person's messages."""
    maintainers = some_of([f"<@{user}>" for user in config.slack.maintainers], _NAMED)
    use = (
        "autolf keeps each message with its sender and time, to teach the bot what people ask. "
        f"In Slack, only the bot's maintainers see it: {maintainers or 'none are set'}. "
        "Whoever runs its server can read it too."
    )
    retention = (
        f"A message is erased after {config.privacy.keep_days:g} days, "
        "unless a maintainer approves it "
        "as a training example. Names, addresses, numbers and secrets that autolf recognises "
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
        sources.append(f"Messages in {some_of([f'<#{channel}>' for channel in channels], _NAMED)}")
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


def weekly(report: Report) -> Notice:
    """It may go to a channel, so it quotes no message."""
    overview = report.overview
    sentences = sections.accuracy_sentence(report), sections.no_intent_sentence(report)
    facts = [sentence for sentence in sentences if sentence]
    blocks = [kit.header("autolf this week"), *map(kit.section, facts)]
    blocks += summary_blocks(report.help_desk) if report.help_desk else []
    # One button will do for the tasks: the review's first screen offers each.
    blocks += [block for block in task_blocks(overview) if block["type"] == "section"]
    buttons = kit.button("Review", "review", None, "primary"), kit.button("Full report", "report")
    blocks += [kit.actions(*buttons), kit.note(next_retraining(report.next_retraining))]
    lead = headline(overview) if overview.total else "autolf has something for you to look at."
    return Notice(" ".join([lead, *facts]), blocks)
