"""Passing a question to the team, and the team's replies back to its asker."""

import time
from typing import Any

from bot import jobs
from bot.answering import markup
from bot.helpdesk import handover_views as views
from bot.slack import notices
from bot.slack.client import Identity
from bot.slack.events import Event
from bot.workspace import Workspace
from labeling.text import well_formed
from storage.db import answers, handovers, outbox, people_replies
from storage.db.handovers import Handover
from storage.db.messages import slack_origin

# A thread's replies often come in a burst.
_PROPOSE_WITHIN_SECONDS = 30
_WORDS_OF_AN_ANSWER = 4


def hand_over(workspace: Workspace, identity: Identity, message_id: int) -> None:
    db = workspace.db
    with db.transaction():
        handover = handovers.open_for(db, message_id)
        card = _card(workspace, identity, handover).as_arguments()
        for place in workspace.config.handover_places:
            outbox.put_card(db, handover.id, "chat_postMessage", channel=place, **card)


def take(workspace: Workspace, identity: Identity, handover: Handover, user: str) -> None:
    _change(workspace, identity, handover, user, None)


def close(workspace: Workspace, identity: Identity, handover: Handover, user: str) -> None:
    """Nobody is left waiting for a reply that will not come."""
    with workspace.db.transaction():
        if not handover.is_replied_to:
            _tell_asker(workspace, handover, views.closed_unanswered(identity, handover, user))
        _change(workspace, identity, handover, handover.taken_by, user)


def reply(
    workspace: Workspace, identity: Identity, handover: Handover, user: str, text: str, closes: bool
) -> None:
    db, now = workspace.db, time.time()
    with db.transaction():
        _tell_asker(workspace, handover, views.persons_reply(identity, handover, user, text))
        handovers.note_reply(db, handover.question, now)
        people_replies.keep(db, handover.question.message_id, user, text, now)
        jobs.Propose().request(db)
        _change(workspace, identity, handover, user, user if closes else None)


def follow_message(workspace: Workspace, identity: Identity, message: Event) -> None:
    """A card follows its question's edits, and a reply in a question's thread is a person's."""
    db, channel, thread_ts = workspace.db, message["channel"], message.get("thread_ts")
    origin = slack_origin(channel, message["ts"])
    if "edited" in message and (handover := handovers.of_origin(db, origin)):
        _show(workspace, identity, handover.id)
    if thread_ts in (None, message["ts"]) or f"<@{identity.user_id}" in message.get("text", ""):
        return
    asked = handovers.question_in_thread(db, channel, thread_ts, slack_origin(channel, thread_ts))
    user, sent_at = message["user"], float(message["ts"])
    if asked is None or asked.user == user:
        return
    with db.transaction():
        if handovers.question(db, asked.message_id) is None:
            return
        handovers.note_reply(db, asked, sent_at)
        handover = handovers.of_message(db, asked.message_id)
        if handover:
            _show(workspace, identity, handover.id)
        team = workspace.config.team
        is_helping = user in team or (handover is not None and handover.taken_by == user)
        if not is_helping or workspace.nlu.has_own_replies:
            return
        text = as_draft(message.get("text", ""))
        edited_at = float(message.get("edited", {}).get("ts", 0))
        # What the team posts at the top level is news, and no question.
        is_wanted = (handover or asked.user not in team) and (edited_at or could_answer(text))
        if is_wanted and people_replies.keep(
            db, asked.message_id, user, text, sent_at, origin, edited_at
        ):
            jobs.Propose().request(db, _PROPOSE_WITHIN_SECONDS)
        if handover and not (handover.taken_by or handover.closed_by):
            take(workspace, identity, handover, user)


def as_draft(slack_markup: str) -> str:
    return well_formed(markup.as_typed(slack_markup))


def could_answer(text: str) -> bool:
    """Unlike "On it" and "Which laptop?"."""
    is_long = len(text.split()) >= _WORDS_OF_AN_ANSWER or len(text.encode()) > 30
    asks_back = text.endswith(("?", "？")) and not any(stop in text for stop in (". ", "。", "\n"))
    return is_long and not asks_back


def _change(
    workspace: Workspace,
    identity: Identity,
    handover: Handover,
    taken_by: str | None,
    closed_by: str | None,
) -> None:
    with workspace.db.transaction():
        handovers.set_state(workspace.db, handover.id, taken_by, closed_by)
        _show(workspace, identity, handover.id)


def _show(workspace: Workspace, identity: Identity, handover_id: int) -> None:
    db = workspace.db
    with db.transaction():
        if handover := handovers.get(db, handover_id):
            card = _card(workspace, identity, handover).as_arguments()
            handovers.rewrite_waiting_cards(db, handover.id, card)
            for channel, ts in handovers.cards(db, handover.id):
                outbox.put_card(db, handover.id, "chat_update", channel=channel, ts=ts, **card)


def _card(workspace: Workspace, identity: Identity, handover: Handover) -> notices.Notice:
    failed = answers.titles(workspace.db).get(handover.failed_intent or "")
    return views.card(identity, handover, failed)


def _tell_asker(workspace: Workspace, handover: Handover, notice: notices.Notice) -> None:
    arguments: dict[str, Any] = notice.as_arguments() | handover.question.place
    outbox.put(workspace.db, "chat_postMessage", **arguments)
