"""What a member is told. Only the serving model, the answers and decisions on that text count."""

import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from bot.answering import particulars
from bot.answering.manners import calls_for_a_person
from bot.answering.policy import Guess, guess, is_sure
from bot.answering.repeats import keys_repeated_by
from bot.intake.small_talk import Courtesy, courtesy_in, own_intents
from bot.workspace import Workspace
from labeling.examples import Prediction
from labeling.intents.wording import negation
from storage.db import Database, answers, decisions, examples, outcomes, suspects, training_data
from storage.db.values import key_of

_REMEMBERED_SECONDS = 7 * 86_400

Ground = Literal[
    "model",
    "example",
    "no_intent",
    "unlike",
    "particulars",
    "thing",
    "taken_back",
    "person",
    "did_not_help",
    "assistant",
]


@dataclass(frozen=True, slots=True)
class Reply:
    said: Prediction
    """The serving model's, under the names that the intents have now."""
    guess: Guess
    ground: Ground
    """What decided: the model, a person's word on these words, one of four signs that the question
    is not the entry's, a call for a person, the asker's word on the answer, or an assistant."""
    example_of: str | None = None
    """The intent of the example that the text repeats."""
    courtesy: Courtesy | None = None
    """The text is only that, and gets a fitting word in place of an answer."""


def decide(workspace: Workspace, parsed: Iterable[tuple[str, Prediction]]) -> list[Reply]:
    """While no answer is written, it decides as if each intent had one."""
    db = workspace.db
    if workspace.nlu.has_own_replies:
        return [Reply(p, Guess(None if p.fallback else p.intent), "assistant") for _, p in parsed]
    known = set(answers.by_intent(db) or examples.intents(db)) - {examples.out_of_scope_intent(db)}
    names = examples.renamed_intents(db)
    return [
        _polite(db, text, _decide(workspace, text, _renamed(said, names), known))
        for text, said in parsed
    ]


def for_asker(db: Database, reply: Reply, user: str | None) -> Reply:
    """Nobody gets an answer again that did not help them, however they word the question."""
    offered = (reply.guess.intent,) if reply.guess.intent else reply.guess.choices
    since = time.time() - _REMEMBERED_SECONDS
    if user and len(offered) == 1 and outcomes.did_not_help(db, user, offered[0], since):
        return replace(reply, guess=Guess(choices=offered), ground="did_not_help")
    return reply


def _polite(db: Database, text: str, reply: Reply) -> Reply:
    """A courtesy is answered only by the project's own intent for it."""
    courtesy = courtesy_in(text)
    if courtesy is None or reply.guess.intent in own_intents(db, courtesy):
        return reply
    return replace(reply, guess=Guess(), courtesy=courtesy)


def _decide(workspace: Workspace, text: str, said: Prediction, known: Collection[str]) -> Reply:
    """What a person said of these very words holds at once, before any retraining."""
    db, threshold, key = workspace.db, workspace.config.threshold, key_of(text)
    decided = [d for d in decisions.about_query(db, key) if d.read and d.stands]
    # An approval may have masked the text.
    keys = {key, *(decision.text_key for decision in decided if decision.intent)}
    if intent := _sole_intent(db, keys):
        if intent not in known:
            return Reply(said, Guess(), "example", example_of=intent)
        return _to_a_repeat(db, text, said, intent, keys)
    if any(decision.action == decisions.NO_INTENT for decision in decided):
        return Reply(said, Guess(), "no_intent")
    rejected = {decision.suggested for decision in decided if decision.action == decisions.REJECT}
    allowed, repeated = {*known} - rejected, keys_repeated_by(db, text)
    if (intent := _sole_intent(db, repeated)) and intent in allowed:
        return _to_a_repeat(db, text, said, intent, repeated)
    found = guess(said, threshold, allowed)
    if not found.intent and calls_for_a_person(text):
        return Reply(said, Guess(), "person")
    if found.intent and (ground := _difference(workspace, text, found.intent)):
        return Reply(said, Guess(choices=(found.intent,)), ground)
    is_unlike = is_sure(said, threshold) and not said.is_like_examples
    return Reply(said, found, "unlike" if is_unlike else "model")


def _to_a_repeat(
    db: Database, text: str, said: Prediction, intent: str, keys: Collection[str]
) -> Reply:
    """A training file sorts texts by topic. Whoever wrote the answer may not have read them."""
    if _takes_back(db, text, intent) and not answers.was_given_to(db, intent, keys):
        return Reply(said, Guess(choices=(intent,)), "taken_back", example_of=intent)
    return Reply(said, Guess(intent), "example", example_of=intent)


def _difference(workspace: Workspace, text: str, intent: str) -> Ground | None:
    db = workspace.db
    if not particulars.may_differ(text):
        return None
    questions = _questions(db, intent)
    if particulars.differ(text, questions, answers.by_intent(db).get(intent, "")):
        return "particulars"
    if particulars.names_another_thing(text, questions, workspace.encoder):
        return "thing"
    return "taken_back" if _takes_back(db, text, intent) else None


def _takes_back(db: Database, text: str, intent: str) -> bool:
    answer = negation.undoes(text.lower()) and answers.by_intent(db).get(intent)
    if not answer:
        return False
    described = f"{answers.titles(db)[intent]}. {answer}"
    return particulars.takes_back(text, _questions(db, intent), described)


def _questions(db: Database, intent: str) -> list[str]:
    return [e.text for e in training_data.of_intent(db, intent).values() if e.read]


def _sole_intent(db: Database, keys: Iterable[str]) -> str | None:
    keys = [key for key in keys if not suspects.is_held_back(db, key)]
    intents = {e.intent for key in keys for e in training_data.with_key(db, key) if e.read}
    return intents.pop() if len(intents) == 1 else None


def _renamed(said: Prediction, names: Mapping[str, str]) -> Prediction:
    """Intents that were merged add up."""
    chances: dict[str, float] = {}
    for old, chance in said.likeliest:
        chances[names.get(old, old)] = chances.get(names.get(old, old), 0) + chance
    intent = names.get(said.intent or "", said.intent)
    return replace(said, intent=intent, likeliest=tuple(chances.items()))
