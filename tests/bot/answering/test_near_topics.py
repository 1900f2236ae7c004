"""Questions that lie beside a topic of the demo get no answer at once."""

from dataclasses import replace

import pytest
import yaml

from bot.answering.deciding import decide
from bot.answering.policy import Guess
from bot.helpdesk import sheet
from bot.sandbox.demo import SAMPLE
from bot.training.data import read_training
from labeling.examples import Example, TrainingData
from labeling.intents import Answer, Feedback, Rules, WordRule
from labeling.intents.frozen import FrozenLabeler
from storage.db import answers
from storage.formats.faq import Sheet
from storage.rasa.datasets import read_examples

BESIDE = [
    "the meeting room is too cold",
    "who cleans the meeting rooms",
    "my laptop was stolen",
    "how do I get a password manager",
    "where can I park my car",
    "are there showers for cyclists",
    "cancel my room booking",
    "please do not book a room",
]
WITHIN = {
    "how can I reset my password": "reset_password",
    "can I reserve a meeting room": "book_room",
    "where can I park my bicycle": "bike_storage",
}
STARTING = read_examples(SAMPLE / "nlu.yml").examples
WEEK = read_examples(SAMPLE / "queries.jsonl").examples
BIKES = [example for example in WEEK if example.intent == "bike_storage"]
ANSWERS = yaml.safe_load((SAMPLE / "answers.yml").read_bytes()) | {
    "bike_storage": "The bike store is behind the car park. Your badge opens it."
}


def desk_with(make_bot, examples):
    texts = {}
    for example in examples:
        texts.setdefault(example.intent, []).append(example.text)
    bot = make_bot(texts, connect=False, threshold=0.7)
    for intent in texts:
        answers.put(bot.db, intent, ANSWERS[intent], bot.maintainer.id)
    return bot


def answered(bot, model, texts):
    said = model.predict(texts, bot.workspace.encoder, "test")
    return [reply.guess.intent for reply in decide(bot.workspace, zip(texts, said, strict=True))]


@pytest.mark.parametrize(
    ("bikes", "pool"),
    [(BIKES, []), (BIKES, WEEK), ([Example("Where can I park my bike?", "bike_storage")], [])],
    ids=["first model", "with traffic", "one example"],
)
def test_only_questions_within_a_topic_are_answered(make_bot, bikes, pool):
    examples = [*STARTING, *bikes]
    bot = desk_with(make_bot, examples)
    described = [Example(answer, intent, read=False) for intent, answer in ANSWERS.items()]
    model = FrozenLabeler.fit(
        [*examples, *described], [e.text for e in pool], bot.workspace.encoder
    )
    for each in (model, replace(model, corrections=100)):
        assert answered(bot, each, BESIDE) == [None] * len(BESIDE)
        assert answered(bot, each, list(WITHIN)) == list(WITHIN.values())


def test_an_example_that_cancels_gets_the_answer_only_if_it_was_meant_for_that(make_bot):
    cancel = Example("cancel my room booking", "book_room")
    bot = desk_with(make_bot, [*STARTING, cancel])

    def guesses(*texts):
        parsed = zip(texts, bot.workspace.nlu.parse(texts), strict=True)
        return [reply.guess for reply in decide(bot.workspace, parsed)]

    assert guesses(cancel.text, "cancel the room booking") == [Guess(choices=("book_room",))] * 2
    paired = Example("cancel the boardroom for me", "book_room")
    read_training(bot.workspace)
    sheet.load(bot.workspace, Sheet(TrainingData((paired,))), "U1")
    assert guesses(paired.text) == [Guess("book_room")]
    answers.put(bot.db, "book_room", "Book or cancel in the calendar.", "U1")
    assert guesses(cancel.text) == [Guess("book_room")]


def test_corrections_lower_the_bar_and_a_persons_rule_vouches_for_an_unlike_text(encoder):
    week = [example for example in WEEK if example.intent in ANSWERS and example not in BIKES][:60]
    examples = [*STARTING, *week]

    def said(suggested, **options):
        feedback = Feedback(tuple(Answer(e.text, e.intent, suggested(e)) for e in week))
        model = FrozenLabeler.fit(examples, [], encoder, feedback=feedback, **options)
        return model.predict(["my laptop was stolen"], encoder, "test")[0]

    untouched = said(lambda example: example.intent)
    rules = Rules(pinned=(WordRule("laptop_trouble", words=("stolen",)),))
    corrected = said(lambda _: "vpn_help", rules=rules)
    assert corrected.answer_from < untouched.answer_from
    assert corrected.is_like_examples and not untouched.is_like_examples
