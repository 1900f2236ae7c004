"""The embedded NLU's replies."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.answering import questions
from bot.answering.policy import Guess, guess
from bot.jobs.isolation import each_that_works
from bot.slack.blocks import replies as wording
from bot.slack.notices import Notice
from bot.workspace import Workspace
from labeling.errors import InputError
from labeling.intents.labels import Label
from labeling.prediction import Prediction
from storage.db import Database, answers, examples, replies, training_data
from storage.db.predictions import Unparsed
from storage.db.values import key_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    notice: Notice
    awaits_choice: bool = False


def draft(
    workspace: Workspace, parsed: Sequence[tuple[Unparsed, Prediction]]
) -> dict[Unparsed, Draft]:
    """This runs the labeler, so it belongs outside any transaction."""
    db, config = workspace.db, workspace.config
    asked = {
        message: prediction
        for message, prediction in parsed
        if questions.is_addressed(message) or questions.is_overheard(config, message)
    }
    if config.rasa or not asked or not (known := answers.by_intent(db)):
        return {}
    names, labels = examples.renamed_intents(db), _labels(workspace, list(asked))
    shrug = _shrug(db, known)
    known.pop(examples.out_of_scope_intent(db) or "", None)

    drafts = {}
    for message, prediction in asked.items():
        nlu = replace(prediction, intent=names.get(prediction.intent or "", prediction.intent))
        if confirmed := _confirmed_intent(db, message.text):
            found = Guess(confirmed if confirmed in known else None)
        else:
            found = guess(nlu, labels.get(message), config.threshold, known)
        if found.intent:
            drafts[message] = Draft(wording.answer(found.intent, known[found.intent]))
        elif questions.is_addressed(message) and found.choices:
            drafts[message] = Draft(wording.did_you_mean(message.id, found.choices), True)
        elif questions.is_addressed(message):
            drafts[message] = Draft(shrug)
    return drafts


def send(db: Database, message: Unparsed, reply: Draft) -> None:
    with db.transaction():
        if replies.claim(db, message, awaits_choice=reply.awaits_choice):
            questions.send(db, message, reply.notice)


def after_choosing(db: Database, intent: str | None) -> Notice:
    known = answers.by_intent(db)
    return (
        wording.answer(intent, known[intent]) if intent in known and intent else _shrug(db, known)
    )


def _confirmed_intent(db: Database, text: str) -> str | None:
    """What a person said of these very words holds at once, before any retraining."""
    intents = {e.intent for e in training_data.with_key(db, key_of(text)) if e.read}
    return intents.pop() if len(intents) == 1 else None


def _shrug(db: Database, known: dict[str, str]) -> Notice:
    return wording.no_answer(known.get(examples.out_of_scope_intent(db) or ""))


def _labels(workspace: Workspace, messages: Sequence[Unparsed]) -> dict[Unparsed, Label]:
    # Imported here, since `serve` uses this module and must stay light.
    from bot import teacher

    try:
        labeler = teacher.current(workspace)
        return dict(each_that_works(workspace, messages, labeler.label)) if labeler else {}
    except InputError as error:
        logger.warning("Replying without the labeler: %s", error)
        return {}
