"""The embedded NLU's replies."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.answering import reply_views as wording
from bot.answering.policy import Guess, guess
from bot.config import Config
from bot.jobs.isolation import each_that_works
from bot.slack.notices import Notice
from bot.slack.outbox import REPLY_WITHIN_SECONDS
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.examples import Prediction
from labeling.intents.labels import Label
from storage.db import Database, answers, examples, outbox, replies, training_data
from storage.db.predictions import Unparsed
from storage.db.values import key_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PreparedReply:
    notice: Notice
    awaits_choice: bool = False


def prepare(
    workspace: Workspace, parsed: Sequence[tuple[Unparsed, Prediction]]
) -> dict[Unparsed, PreparedReply]:
    """This runs the labeler, so it belongs outside any transaction."""
    db, config = workspace.db, workspace.config
    asked = {
        message: prediction
        for message, prediction in parsed
        if is_addressed(message) or is_overheard(config, message)
    }
    if workspace.nlu.has_own_replies or not asked or not (known := answers.by_intent(db)):
        return {}
    names, labels = examples.renamed_intents(db), _labels(workspace, list(asked))
    shrug = _shrug(db, known)
    known.pop(examples.out_of_scope_intent(db) or "", None)

    drafts, titles = {}, answers.titles(db)
    for message, prediction in asked.items():
        nlu = replace(prediction, intent=names.get(prediction.intent or "", prediction.intent))
        if confirmed := _confirmed_intent(db, message.text):
            found = Guess(confirmed if confirmed in known else None)
        else:
            found = guess(nlu, labels.get(message), config.threshold, known)
        if found.intent:
            drafts[message] = PreparedReply(
                wording.answer(titles[found.intent], known[found.intent])
            )
        elif is_addressed(message) and found.choices:
            drafts[message] = PreparedReply(
                wording.did_you_mean(message.id, found.choices, titles), True
            )
        elif is_addressed(message):
            drafts[message] = PreparedReply(shrug)
    return drafts


def send(db: Database, message: Unparsed, reply: PreparedReply) -> None:
    with db.transaction():
        if replies.claim(db, message, awaits_choice=reply.awaits_choice):
            post_reply(db, message, reply.notice)


def after_choosing(db: Database, intent: str | None) -> Notice:
    known = answers.by_intent(db)
    return (
        wording.answer(answers.titles(db)[intent], known[intent])
        if intent in known and intent
        else _shrug(db, known)
    )


def _confirmed_intent(db: Database, text: str) -> str | None:
    """What a person said of these very words holds at once, before any retraining."""
    intents = {e.intent for e in training_data.with_key(db, key_of(text)) if e.read}
    return intents.pop() if len(intents) == 1 else None


def _shrug(db: Database, known: dict[str, str]) -> Notice:
    return wording.no_answer(known.get(examples.out_of_scope_intent(db) or ""))


def _labels(workspace: Workspace, messages: Sequence[Unparsed]) -> dict[Unparsed, Label]:
    # Imported here, since `serve` uses this module and must stay light.
    from bot.labeler import fitting

    try:
        labeler = fitting.current(workspace)
        return dict(each_that_works(workspace, messages, labeler.label)) if labeler else {}
    except InputError as error:
        logger.warning("Replying without the labeler: %s", error)
        return {}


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
