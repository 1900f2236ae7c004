"""What a member is told. Only the serving model, the answers and decisions on that text count."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from bot.answering import particulars
from bot.answering.manners import calls_for_a_person
from bot.answering.policy import Guess, guess
from bot.answering.repeats import keys_repeated_by
from bot.intake.small_talk import Courtesy, courtesy_in, own_intents
from bot.workspace import Workspace
from labeling.examples import Prediction
from storage.db import Database, answers, decisions, examples, suspects, training_data
from storage.db.values import key_of

Ground = Literal["model", "example", "no_intent", "particulars", "person", "assistant"]


@dataclass(frozen=True, slots=True)
class Reply:
    said: Prediction
    """The serving model's, under the names that the intents have now."""
    guess: Guess
    ground: Ground
    """What decided: the model, a person's word on these words, a day or a number that is not the
    entry's, a call for a person, or an assistant of its own."""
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
    names, threshold = examples.renamed_intents(db), workspace.config.threshold
    return [
        _polite(db, text, _decide(db, text, _renamed(said, names), threshold, known))
        for text, said in parsed
    ]


def _polite(db: Database, text: str, reply: Reply) -> Reply:
    """A courtesy is answered only by the project's own intent for it."""
    courtesy = courtesy_in(text)
    if courtesy is None or reply.guess.intent in own_intents(db, courtesy):
        return reply
    return replace(reply, guess=Guess(), courtesy=courtesy)


def _decide(
    db: Database, text: str, said: Prediction, threshold: float, known: Collection[str]
) -> Reply:
    """What a person said of these very words holds at once, before any retraining."""
    key = key_of(text)
    decided = [d for d in decisions.about_query(db, key) if d.read and d.stands]
    # An approval may have masked the text.
    keys = {key, *(decision.text_key for decision in decided if decision.intent)}
    if intent := _sole_intent(db, keys):
        return Reply(said, Guess(intent if intent in known else None), "example", example_of=intent)
    if any(decision.action == decisions.NO_INTENT for decision in decided):
        return Reply(said, Guess(), "no_intent")
    rejected = {decision.suggested for decision in decided if decision.action == decisions.REJECT}
    allowed = {*known} - rejected
    if (intent := _sole_intent(db, keys_repeated_by(db, text))) in allowed:
        return Reply(said, Guess(intent), "example", example_of=intent)
    found = guess(said, threshold, allowed)
    if not found.intent and calls_for_a_person(text):
        return Reply(said, Guess(), "person")
    if found.intent and _has_other_particulars(db, text, found.intent):
        return Reply(said, Guess(choices=(found.intent,)), "particulars")
    return Reply(said, found, "model")


def _has_other_particulars(db: Database, text: str, intent: str) -> bool:
    if not particulars.has_any(text):
        return False
    questions = [e.text for e in training_data.of_intent(db, intent).values() if e.read]
    return particulars.differ(text, questions, answers.by_intent(db).get(intent, ""))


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
