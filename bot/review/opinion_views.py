"""Asking another maintainer about a message, answering, and reading the answer."""

from collections.abc import Sequence

from bot.review.aids import Aids, said
from bot.slack import kit
from bot.slack.kit import Block
from bot.slack.notices import Notice
from storage.db.second_opinions import Opinion

TITLE = "Second opinion"
_LONGEST_NOTE = 500


def asking_blocks(text_id: int, text: str, others: Sequence[str]) -> list[Block]:
    who = {"type": "users_select", **({"initial_user": others[0]} if len(others) == 1 else {})}
    box = kit.text_box(multiline=True, max_length=_LONGEST_NOTE)
    return [
        kit.section(text),
        kit.field("Maintainer", f"adviser#{text_id}", who),
        kit.field("Note", f"note#{text_id}", box, optional=True),
        kit.note("The message is skipped for now, and autolf tells you when they have answered."),
    ]


def notice(user: str, what: str, button: str, opinion_id: int) -> Notice:
    """With no text or note: what Slack has stored cannot be erased."""
    line = kit.markup(f"<@{user}> {what}.", kit.button(button, "opinion", opinion_id, "primary"))
    return Notice(f"A maintainer {what}.", [line])


def answer_form(opinion: Opinion, aids: Aids) -> Block:
    box = kit.text_box(opinion.comment, multiline=True, max_length=_LONGEST_NOTE)
    intents = kit.search("opinion_intent", "Choose an intent…")
    blocks = [
        kit.markup_note(f"<@{opinion.asker}> asks what you make of this message:"),
        kit.section(opinion.text, *aids.buttons(opinion.text_id)),
        *_note(opinion, "Their note"),
        *([kit.markup_note(said(opinion, _LONGEST_NOTE))] if opinion.answered_at else []),
        kit.field("Intent", f"intent#{opinion.id}", intents, optional=True),
        kit.field("Comment", f"comment#{opinion.id}", box, optional=True),
        kit.note("Your answer is advice. It decides nothing by itself."),
    ]
    return kit.modal(TITLE, blocks, submit=("Send", "opinion_answer"), value=opinion.id)


def answer_view(opinion: Opinion, is_open: bool) -> Block:
    review = kit.actions(kit.button("Review it now", "opinion_review", opinion.id, "primary"))
    blocks = [
        kit.section(opinion.text),
        *_note(opinion, "Your note"),
        kit.DIVIDER,
        kit.markup(said(opinion, _LONGEST_NOTE)),
        review if is_open else kit.note("The message has been decided on since."),
    ]
    return kit.modal(TITLE, blocks)


def told(text: str) -> Block:
    return kit.modal(TITLE, [kit.section(text)])


def _note(opinion: Opinion, whose: str) -> list[Block]:
    return [kit.note(f"{whose}: “{opinion.note}”")] if opinion.note else []
