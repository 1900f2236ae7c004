"""The help desk's own screen, and the answers to rewrite."""

import time
from collections.abc import Mapping, Sequence

from bot.answering.markup import as_mrkdwn, as_plain
from bot.helpdesk.figures import Figures, in_words, span
from bot.slack import kit, widgets
from bot.slack.kit import Block, count
from bot.slack.widgets import Page, quoted
from storage.db.outcomes import DueAnswer

BACK = kit.button("Back", "faq")
"""To the help desk's screen."""

_PAGE = 10


def desk(
    figures: Figures, entries: int, proposals: int, due: int, channels: Sequence[str]
) -> Block:
    def row(text: str, label: str, action: str, value: object = None) -> Block:
        return kit.markup(text, kit.button(label, action, value))

    blocks = [
        row(f"The FAQ has {count(entries, 'answer')}.", "Edit answers", "answers"),
        row(
            "You can add more from a sheet of questions and answers.",
            "Load a sheet",
            "sheet_upload",
        ),
    ]
    if waiting := figures.still_open:
        text = f"{count(waiting, 'question waits', 'questions wait')} for a person."
        blocks.append(row(text, "Open questions", "questions"))
    if proposals:
        text = f"{count(proposals, 'reply', 'replies')} from people could go into the FAQ."
        blocks.append(row(text, "Read replies", "proposals"))
    if due:
        blocks.append(
            row(f"{count(due, 'answer')} may need rewriting.", "Look at answers", "rewrites")
        )
    blocks += [
        row(
            f"autolf can propose answers from past threads in <#{channel}>.",
            "Read its history",
            "faq_past",
            channel,
        )
        for channel in channels[:10]
    ]
    blocks += [kit.DIVIDER, _figures(figures)]
    if figures.most_asked_unanswered:
        lines = [
            f"{quoted(u.text)} was asked {count(u.asked, 'time')}."
            for u in figures.most_asked_unanswered
        ]
        blocks += [kit.markup("*Most asked with no answer*"), kit.section("\n".join(lines))]
    return kit.modal("Help desk", blocks)


def summary_blocks(figures: Figures) -> list[Block]:
    """They may go to a channel, so the questions' words are a press away."""
    if not (most := figures.most_asked_unanswered):
        return [_figures(figures)]
    text = f"The commonest question with no answer was asked {count(most[0].asked, 'time')}."
    return [_figures(figures), kit.section(text, kit.button("See the questions", "faq"))]


def _figures(figures: Figures) -> Block:
    heading = f"*The help desk in the last {count(figures.days, 'day')}*"
    return kit.markup("\n".join([heading, *in_words(figures)]))


def rewrites(
    due: Sequence[DueAnswer], titles: Mapping[str, str], known: Mapping[str, str], page: int
) -> Block:
    lead = "These answers often do not help, or nobody has checked them for a long time."
    blocks = [kit.section(lead if due else "No answer needs rewriting.")]
    shown = Page(page, _PAGE, len(due))
    for answer in due[shown.rows]:
        why = f"It was last checked {span(time.time() - answer.looked_at)} ago."
        if answer.is_failing:
            why = (
                f"It did not help {count(answer.failed, 'person', 'people')}, "
                f"and helped {answer.helped:,}."
            )
        token = kit.token(answer.intent)
        buttons = kit.actions(
            kit.button("Rewrite", "answer_edit", [token, 0], "primary"),
            kit.button("Still right", "answer_checked", [token, kit.token(known[answer.intent])]),
        )
        blocks += [kit.DIVIDER, kit.section(widgets.short(titles[answer.intent]))]
        blocks += [kit.markup(as_mrkdwn(known[answer.intent])), kit.note(why), buttons]
    blocks += widgets.intent_links(answer.intent for answer in due[shown.rows])
    blocks += [*widgets.pager(shown, "rewrites"), kit.actions(BACK)]
    return kit.modal("Answers to rewrite", blocks)


def glimpse(typed: str) -> str:
    return kit.clip(as_plain(typed), 300)
