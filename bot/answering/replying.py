"""The embedded NLU's replies."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from bot.answering import follow_up, manners
from bot.answering import reply_views as wording
from bot.answering.deciding import Reply, decide, for_asker
from bot.answering.policy import Guess
from bot.config import Config
from bot.intake.small_talk import courtesy_in, seeks_help
from bot.slack.notices import Notice
from bot.slack.outbox import REPLY_WITHIN_SECONDS
from bot.workspace import Workspace
from labeling.examples import Prediction
from storage.db import Database, answers, examples, handovers, outbox, outcomes, replies
from storage.db.predictions import Unparsed


@dataclass(frozen=True)
class PreparedReply:
    notice: Notice
    guess: Guess | None = None
    """None for what is no question."""


def prepare(
    workspace: Workspace, parsed: Sequence[tuple[Unparsed, Prediction]]
) -> dict[Unparsed, PreparedReply]:
    db, config = workspace.db, workspace.config
    asked = [pair for pair in parsed if is_addressed(pair[0]) or is_overheard(config, pair[0])]
    if workspace.nlu.has_own_replies or not asked or not (known := answers.by_intent(db)):
        return {}
    decided = decide(workspace, ((message.text, said) for message, said in asked))
    told = ((m, for_asker(db, reply, m.user)) for (m, _), reply in zip(asked, decided, strict=True))
    return {
        message: prepared(workspace, reply, known, message.id, message.channel)
        for message, reply in told
        if is_addressed(message) or is_said_unasked(message.text, reply)
    }


def prepared(
    workspace: Workspace, reply: Reply, known: dict[str, str], message_id: int, channel: str | None
) -> PreparedReply:
    """`known` are the answers."""
    if reply.courtesy:
        return PreparedReply(manners.word_to(workspace.db, reply.courtesy))
    found, notice = reply.guess, _notice(workspace.db, reply, known, message_id)
    if reply.ground == "person" and workspace.config.handover_places:
        notice = Notice("I can pass this on to a person.")
    if not found.choices or reply.ground == "did_not_help":
        notice = follow_up.with_buttons(
            workspace.config, notice, message_id, channel, bool(found.intent)
        )
    return PreparedReply(notice, found)


def is_said_unasked(text: str, reply: Reply) -> bool:
    """In a help channel, only an answer to somebody who seeks help."""
    is_question = seeks_help(text) or (reply.ground == "example" and not courtesy_in(text))
    return bool(reply.guess.intent) and is_question


def _notice(db: Database, reply: Reply, known: dict[str, str], message_id: int) -> Notice:
    choices = reply.guess.choices
    if reply.ground == "did_not_help":
        return wording.no_better_answer(message_id, choices[0], answers.titles(db)[choices[0]])
    if choices:
        return wording.did_you_mean(message_id, choices, answers.titles(db))
    return answer_to(db, reply.guess.intent, known)


def send(workspace: Workspace, message: Unparsed, reply: PreparedReply) -> None:
    db, found = workspace.db, reply.guess
    with db.transaction():
        if not replies.claim(db, message, awaits_choice=bool(found and found.choices)):
            return
        if handovers.has_person_joined(db, message.channel, message.thread_ts or message.ts):
            _keep_out(db, message)
            return
        if found:
            outcomes.note(db, message.id, found.reply, found.intent)
        post_reply(db, message, reply.notice)


def _keep_out(db: Database, message: Unparsed) -> None:
    """Somebody who called the bot is told why, where nobody else sees it."""
    if is_addressed(message) and message.thread_ts not in (None, message.ts):
        place = {"channel": message.channel, "thread_ts": message.thread_ts, "user": message.user}
        said = wording.KEEPING_OUT.as_arguments()
        outbox.put(db, "chat_postEphemeral", reply_to=message.id, **place, **said)


def answer_to(db: Database, intent: str | None, known: dict[str, str]) -> Notice:
    """Or else the bot's word for having none."""
    if intent and intent in known:
        return wording.answer(answers.titles(db)[intent], known[intent])
    return wording.no_answer(known.get(examples.out_of_scope_intent(db) or ""))


def is_addressed(message: Unparsed) -> bool:
    """Just now, to the bot."""
    return message.kind in ("dm", "mention") and _is_recent(message)


def is_overheard(config: Config, message: Unparsed) -> bool:
    """Just now, at the top level of a channel that opted in. Maintainers' posts there are news."""
    return (
        message.kind == "channel"
        and message.channel in config.slack.answer_channels
        and message.thread_ts in (None, message.ts)
        and message.user not in config.slack.maintainers
        and _is_recent(message)
    )


def post_reply(db: Database, message: Unparsed, notice: Notice) -> None:
    thread = message.thread_ts or (None if message.kind == "dm" else message.ts)
    place = {"channel": message.channel} | ({"thread_ts": thread} if thread else {})
    outbox.put(db, "chat_postMessage", reply_to=message.id, **place, **notice.as_arguments())


def _is_recent(message: Unparsed) -> bool:
    return time.time() - message.sent_at < REPLY_WITHIN_SECONDS
