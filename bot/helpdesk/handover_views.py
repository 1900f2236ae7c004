"""A handed-over question as the team sees it, and their reply as its asker does."""

import time
from collections.abc import Sequence

from bot.answering.markup import as_mrkdwn, as_plain
from bot.helpdesk.figures import span
from bot.slack import kit, widgets
from bot.slack.client import Identity
from bot.slack.kit import Block, count
from bot.slack.notices import Notice
from storage.db.handovers import Handover

_PAGE = 10


def card(identity: Identity, handover: Handover, failed_title: str | None) -> Notice:
    blocks = [kit.markup(_who_asked(identity, handover)), kit.section(handover.question.text)]
    if failed_title:
        blocks.append(kit.note(f"The answer {widgets.quoted(failed_title)} did not help."))
    blocks += [kit.markup_note(_state(handover)), _buttons(handover)]
    return Notice("A question for the team", blocks)


def listing(identity: Identity, waiting: Sequence[Handover], page: int, remark: str = "") -> Block:
    blocks = widgets.remark(remark) if remark else []
    lead = f"{count(len(waiting), 'question waits', 'questions wait')} for a person, oldest first."
    blocks.append(kit.section(lead if waiting else "No question waits for a person."))
    shown = widgets.Page(page, _PAGE, len(waiting))
    for handover in waiting[shown.rows]:
        age = f"Open for {span(time.time() - handover.at)}"
        about = " · ".join([age, _who_asked(identity, handover), _state(handover)])
        text = kit.section(kit.clip(handover.question.text, 500))
        blocks += [kit.DIVIDER, text, kit.markup_note(about), _buttons(handover)]
    return kit.modal("Open questions", [*blocks, *widgets.pager(shown, "questions")], close="Done")


def reply_form(identity: Identity, handover: Handover, is_from_list: bool) -> Block:
    where = "their direct messages" if handover.question.is_direct else "the question's thread"
    hint = f"It goes to {where}, under your name. Maintainers may then make an answer of it."
    stays = {"type": "checkboxes", "options": [kit.option("Keep the question open", True)]}
    blocks = [
        kit.markup_note(_who_asked(identity, handover)),
        kit.section(handover.question.text),
        kit.field("Your reply", f"text#{handover.id}", kit.text_box(multiline=True), hint),
        kit.field("Afterwards", f"stays#{handover.id}", stays, optional=True),
    ]
    value = [handover.id, is_from_list]
    return kit.modal("Reply", blocks, submit=("Send", "handover_send"), value=value)


def persons_reply(identity: Identity, handover: Handover, user: str, typed: str) -> Notice:
    lead = f"<@{user}> replied to {_your_question(identity, handover)}:"
    blocks = [kit.markup(lead), kit.markup(as_mrkdwn(typed))]
    if handover.question.is_direct:
        blocks.append(kit.markup_note(f"To go on, write to <@{user}> directly."))
    return Notice(as_plain(typed) or "A reply", blocks)


def closed_unanswered(identity: Identity, handover: Handover, user: str) -> Notice:
    text = f"<@{user}> closed {_your_question(identity, handover)} without a reply here."
    return Notice("The team closed your question.", [kit.markup(text)])


def _your_question(identity: Identity, handover: Handover) -> str:
    asked = handover.question
    if asked.is_direct:
        return f"<{identity.link(asked.channel, asked.ts)}|your question>"
    return f"<@{asked.user}>'s question"


def _who_asked(identity: Identity, handover: Handover) -> str:
    asked = handover.question
    if asked.is_direct:
        return f"<@{asked.user}> asked in a direct message"
    return f"<@{asked.user}> asked <{identity.link(asked.channel, asked.ts)}|in a channel>"


def _state(handover: Handover) -> str:
    if handover.closed_by:
        closed = "Answered, and closed" if handover.is_replied_to else "Closed"
        return f"{closed} by <@{handover.closed_by}>"
    taken = f"Taken by <@{handover.taken_by}>" if handover.taken_by else "Nobody has taken it yet"
    return (
        f"{taken} · It has a reply, so close it if that settles it"
        if handover.is_replied_to
        else taken
    )


def _buttons(handover: Handover) -> Block:
    if handover.closed_by:
        reply = kit.button("Reply again", "handover_reply", handover.id)
        return kit.actions(reply, kit.button("Reopen", "handover_take", [handover.id, None]))
    take = kit.button(
        "Take over" if handover.taken_by else "Take it",
        "handover_take",
        [handover.id, handover.taken_by],
    )
    warning = None if handover.is_replied_to else "The asker is told that no reply is coming."
    return kit.actions(
        kit.button("Reply", "handover_reply", handover.id, "primary"),
        take,
        kit.button("Close", "handover_close", handover.id, confirm=warning),
    )
