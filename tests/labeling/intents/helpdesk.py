"""A small, model-written helpdesk for the labeler's tests."""

from functools import cache

from labeling.encoder import load_encoder
from labeling.examples import Example, TrainingData
from labeling.intents import DEFAULT, Labeler

TEXTS = {
    "reset_password": [
        "I forgot my password",
        "how do I reset my password",
        "my password has expired",
        "need a new password for my account",
        "can you change my password",
        "password is not accepted any more",
        "locked out after too many wrong passwords",
        "the login page rejects my password",
        "please send a password reset link",
        "I cannot remember my login",
        "help, my account password stopped working",
        "where can I set a different password",
    ],
    "printer_help": [
        "the printer is jammed",
        "printer on floor two is out of toner",
        "how do I add the office printer",
        "my printer shows offline",
        "nothing comes out of the printer",
        "the printer keeps eating paper",
        "cannot print my slides",
        "which printer does colour",
        "print job is stuck in the queue",
        "paper tray of the printer is broken",
        "printing gives blank pages",
        "the printer needs more ink",
    ],
    "book_room": [
        "book a meeting room for three o'clock",
        "is any room free tomorrow",
        "reserve the big room for Friday",
        "I need a room for six people",
        "can I get a conference room this afternoon",
        "find me a room with a projector",
        "reserve a meeting space for Monday",
        "which room is available at noon",
        "hold a small room for an interview",
        "we need somewhere to meet at ten",
        "please book the board room",
        "get us a room for the weekly meeting",
    ],
}
STRANGERS = [
    "what is the capital of Peru",
    "recommend a good pasta recipe",
    "who won the football last night",
    "how tall do giraffes grow",
    "play some jazz",
    "will it snow on the mountains",
]


def data_of(texts):
    return TrainingData(
        tuple(Example(text, intent) for intent, same in texts.items() for text in same)
    )


DATA = data_of({intent: texts[:8] for intent, texts in TEXTS.items()})
TRUTH = {text: intent for intent, texts in TEXTS.items() for text in texts[8:]}
POOL = [*TRUTH, *STRANGERS]


def fit(data=DATA, pool=POOL, **options):
    return Labeler.fit(data, pool, load_encoder(), **options)


@cache
def fitted(recipe=DEFAULT):
    return fit(recipe=recipe)


def label(labeler, text):
    return labeler.label([text])[0]


def report(labeler, name):
    return next(each for each in labeler.functions + labeler.idle_functions if each.name == name)
